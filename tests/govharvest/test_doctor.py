"""`doctor`. Most cases leave out the checks of the installation, which start programs."""

import os
import socket
import sqlite3
from collections import defaultdict
from contextlib import closing

import pytest

from govharvest.reports.monitoring import doctor
from govharvest.reports.monitoring.doctor import installation
from govharvest.reports.monitoring.doctor.findings import Patient, findings_of
from govharvest.workspace.settings import AgencySettings, Cluster, Crawl, Reading, Settings
from tests.support.commands import write_files

pytestmark = [pytest.mark.in_process, pytest.mark.sqlite]
SECRET = "hunter2secret"


@pytest.fixture
def examine(govharvest, monkeypatch):
    monkeypatch.setattr(doctor, "_OF_THE_INSTALLATION", {"python": installation.python})

    def findings(settings=None, *, status=13):
        if settings is not None:
            govharvest.configure(settings)
        found = defaultdict(list)
        for line in govharvest.lines("doctor", "-w", govharvest.workspace, "--json", status=status):
            assert (line["remedy"] is None) == (line["result"] == "ok")
            assert SECRET not in str(line)
            found[line["check"]].append(f"{line['result']}: {line['message']} {line['remedy']}")
        return {check: "\n".join(lines) for check, lines in found.items()}

    return findings


def contents(folder):
    return {path: path.is_file() and path.read_bytes() for path in folder.rglob("*")}


def test_a_new_workspace_is_fit_and_is_left_as_it_was(govharvest):
    govharvest.configure("[crawl]\nmin_free_mb = 0\n")
    govharvest("init", "-w", govharvest.workspace)
    before = contents(govharvest.workspace)
    printed = govharvest("doctor", "-w", govharvest.workspace).stdout
    assert "ok       worker      A worker read a PDF within its cap of 2,048 MB.\n" in printed
    assert "warning  contact " in printed and "warning  catalogs " in printed
    assert contents(govharvest.workspace) == before


def test_no_workspace_is_made(examine, govharvest):
    assert list(examine()) == ["settings", "python"]
    assert examine("", status=0)["database"].startswith("warning: There is no ")
    assert [path.name for path in govharvest.workspace.iterdir()] == ["govharvest.toml"]


def test_faulty_settings_do_not_hide_the_installation(examine):
    found = examine("[crawl]\ndelya = 1\n")
    assert found["settings"].startswith("missing") and "Use delay" in found["settings"]
    assert found["python"].startswith("ok")


def test_each_fault_is_found_beside_the_others(examine, govharvest, monkeypatch):
    monkeypatch.delenv("NO_SUCH_VARIABLE", raising=False)
    broken = ("rules.toml", "groups.toml", "recipes.toml", "catalog.sqlite", "workspace.sqlite", "outbox")
    write_files(govharvest.workspace, dict.fromkeys(broken, "[broken " * 100))
    found = examine(f"""
        crawl = {{ min_free_mb = 100_000_000, contact = "docs@library.example" }}
        scope.rules = ["rules.toml"]
        grouping.rules = ["groups.toml"]
        storage.url = "unmounted"
        digest.to = "a@library.example"
        digest.smtp_user = "a"
        digest.smtp_password_env = "NO_SUCH_VARIABLE"
        digest.webhook = "https://chat.example/{SECRET}"
        catalog_source = [{{ kind = "load", url = "lost.mrc" }}, {{ kind = "oai", url = "https://" }}]
        agency = [
            {{ name = "A", seeds = ["https://a.example/"], recipes = ["recipes.toml"] }},
            {{ name = "B", seeds = ["b.example"] }},
        ]
    """)
    failed = {check for check, text in found.items() if text.startswith("missing")}
    assert found["sources"].count("missing: ") == 2
    assert failed - {"sources"} == {
        "agencies",
        "rules",
        "grouping",
        "digest",
        "database",
        "store",
        "disk",
        "catalogs",
        "outbox",
    }
    assert [line.split(":")[:2] for line in found["agencies"].splitlines()] == [["missing", " A"], ["missing", " B"]]
    assert "\nok: The settings for the webhook" in found["digest"]
    assert "Unexpected" not in str(found)


@pytest.mark.parametrize(("format", "result", "status"), [(7, "warning", 0), (99, "missing", 13)])
def test_another_format_is_told_and_not_changed(examine, govharvest, format, result, status):
    govharvest.workspace.mkdir()
    with closing(sqlite3.connect(govharvest.workspace / "workspace.sqlite")) as database:
        database.executescript(f"CREATE TABLE workspace (format_version); INSERT INTO workspace VALUES ({format})")
    before = contents(govharvest.workspace)
    found = examine(status=status)["database"]
    assert found.startswith(result) and f"format {format}" in found
    assert contents(govharvest.workspace) == before


def test_a_server_that_answers_and_one_that_does_not(examine, database_url):
    assert examine(f"database.url = '{database_url}'", status=0)["database"].startswith("ok")
    with socket.socket() as unheard:
        unheard.bind(("127.0.0.1", 0))
        found = examine(f"database.url = 'postgresql://me:{SECRET}@127.0.0.1:{unheard.getsockname()[1]}/db'")
    assert found["database"].startswith("missing") and found["store"].startswith("ok")


def test_a_schedule_that_nothing_runs(examine, govharvest):
    settings = '[[agency]]\nname = "A"\nseeds = ["https://a.example/"]\nevery = "{}"\n'
    assert "never been run" in examine(settings.format("weekly"), status=0)["schedule"]
    govharvest.configure(settings.format("never"))
    govharvest("due", "-w", govharvest.workspace)
    assert examine(settings.format("weekly"), status=0)["schedule"].startswith("ok: `due` last looked")
    os.utime(govharvest.workspace / "locks/due-last-run", (1e9, 1e9))
    assert examine()["schedule"].startswith("missing: `due` last looked for work at 2001-")


@pytest.mark.parametrize(
    ("check", "settings", "words"),
    [
        (installation.tesseract, Settings(reading=Reading(tesseract="no-such-program")), "apt install"),
        (installation.browser, Settings(Crawl(browser="none"), agencies=(AgencySettings(javascript=True),)), "nstall"),
        (installation.extras, Settings(cluster=Cluster("tcp://127.0.0.1:1")), "govharvest[cluster]"),
    ],
)
def test_what_the_settings_need_and_is_not_installed(check, settings, words, tmp_path, monkeypatch):
    monkeypatch.setattr(installation, "find_spec", lambda _: None)
    (found,) = findings_of("", check, Patient(tmp_path, settings))
    assert found.result == "missing" and words in f"{found.message} {found.remedy}"
