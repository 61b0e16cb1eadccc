"""`status` and `metrics`."""

import re
import shutil
import signal
import socket
import subprocess
from datetime import UTC, datetime, timedelta
from pathlib import Path
from urllib.request import ProxyHandler, build_opener

import pytest
from prometheus_client.parser import text_string_to_metric_families

from crawler.model import Ending, Queued
from govharvest.demo.typesetting import typeset
from govharvest.pipeline.scheduling import task_locks
from govharvest.workspace import agencies, fleet, harvests, scheduled_runs
from govharvest.workspace.folder import open_workspace
from govharvest.workspace.frontier import Frontier
from govharvest.workspace.scheduled_runs import Outcome, Task
from tests.support.commands import AGENCY, Govharvest, InProcess, write_files

pytestmark = pytest.mark.in_process
ROOT = Path(__file__).resolve().parents[2]
ODD = 'Bureau of "Odd" \\ Names'
NAMES = ("Waiting", "Due", "Overdue", "Failing", "Running", "Paused", "By Hand", ODD)
SETTINGS = '[schedule]\nevery = "30 days"\n[digest]\nto = ["docs@library.example"]\n' + "".join(
    f"[[agency]]\nname = '{name}'\naliases = ['A{n}']\nseeds = ['https://a{n}.example/']\n"
    for n, name in enumerate(NAMES)
)


def record(connection, task, name, days_ago, outcome=None, problem=None, **details):
    at = datetime.now(UTC) - timedelta(days=days_ago)
    run = scheduled_runs.begin(connection, task, name, at)
    if outcome:
        scheduled_runs.end(connection, run, at, outcome, problem, details)


def leave_unfinished(workspace, connection, name, ending):
    agency = agencies.enrol(connection, workspace.settings.agency(name), (), workspace.settings)
    harvest = harvests.begin(connection, agency.id, [f"https://{agency.id}.example/"])
    Frontier(harvest.id).add(connection, [Queued(url, url) for url in ("https://a.example/1", "https://a.example/2")])
    harvests.note_ending(connection, harvest, ending)
    return agency


@pytest.fixture(scope="module")
def busy(tmp_path_factory):
    """An agency in every state."""
    govharvest = InProcess(tmp_path_factory.mktemp("busy"))
    govharvest.configure(SETTINGS)
    govharvest("init", "-w", govharvest.workspace)
    with open_workspace(govharvest.workspace) as workspace:
        with workspace.database.writing() as connection:
            record(connection, Task.CRAWL, "Waiting", 1, Outcome.COMPLETE, warnings=["The yield fell."])
            record(connection, Task.CRAWL, "Overdue", 40, Outcome.COMPLETE)
            for _ in range(2):
                record(connection, Task.CRAWL, "Failing", 0, Outcome.FAILED, "No \x1b[2Janswer.")
            record(connection, Task.CRAWL, "Running", 2)
            record(connection, Task.DIGEST, "mail", 0, Outcome.FAILED, "Refused.")
            record(connection, Task.DIGEST, "webhook", 0, Outcome.FAILED, "No longer in the settings.")
            record(connection, Task.REPORT, "Gone", 0, Outcome.FAILED, "No longer in the settings.")
            leave_unfinished(workspace, connection, "Running", None)
            leave_unfinished(workspace, connection, "Paused", Ending.OUTAGE)
            by_hand = leave_unfinished(workspace, connection, "By Hand", Ending.COMPLETE)
            fleet.report(connection, "lively", "east", 3600)
            fleet.report(connection, "mute", "west", 0)
        with task_locks.holding(workspace, Task.CRAWL, "Running"), workspace.working_on(by_hand.id, "By Hand"):
            yield govharvest


def status(govharvest, *options, status=0):
    (found,) = govharvest.lines("status", "-w", govharvest.workspace, "--json", *options, status=status)
    return found


def samples(text):
    families = text_string_to_metric_families(text)
    return {
        (each.name.removeprefix("govharvest_"), *each.labels.values()): each.value
        for family in families
        for each in family.samples
    }


def test_each_agency_stands_where_its_runs_left_it(busy):
    found = status(busy)
    by_name = {each["name"]: each for each in found["agencies"]}
    states = ["waiting", "due", "overdue", "waiting", "running", "due", "running", "due"]
    assert [by_name[name]["state"] for name in NAMES] == states
    assert {name: each["paused_by"] for name, each in by_name.items() if each["paused_by"]} == {"Paused": "outage"}
    assert (by_name["Running"]["captured"], by_name["Running"]["queued"], by_name["Due"]["queued"]) == (0, 2, None)
    assert (by_name["Failing"]["failures"], by_name["Failing"]["waits_for"]) == (2, "retry")
    assert by_name["Waiting"]["warnings"] == ["The yield fell."]
    assert [(each["task"], each["subject"], each["problem"]) for each in found["tasks"]] == [
        ("digest", "mail", "Refused.")
    ]
    assert [(each["name"], each["is_alive"]) for each in found["crawlers"]] == [("lively", True), ("mute", False)]
    assert found["warnings"] == ["The crawler mute on west has fallen silent."]


def test_a_check_fails_with_what_is_wrong(busy):
    done = busy("status", "-w", busy.workspace, "--check", status=13)
    assert done.stderr == "govharvest: Overdue: Overdue. Failing: Failing; The digest by mail.\n"
    assert done.stdout.startswith("8 agencies: 2 waiting, 3 due, 2 running, 1 overdue.\n`due` has never been run")
    assert "Paused: a host is down; 0 addresses done, 2 queued" in done.stdout
    assert "Failing, 2 times in a row: No  [2Janswer." in done.stdout


def test_one_agency_is_checked_by_itself(busy):
    assert [each["name"] for each in status(busy, "--agency", "a0", "--check")["agencies"]] == ["Waiting"]
    assert not status(busy, "--agency", "overdue", "--check", status=13)["healthy"]
    assert "agencies list" in busy.error("status", "-w", busy.workspace, "--agency", "Nobody", status=2)


@pytest.mark.postgresql
def test_with_no_schedule_it_counts_what_the_queue_shows(govharvest, tmp_path):
    cover = [(AGENCY, 14), ("Technical Report 12, March 2019", 11)]
    reports = {
        f"{name}.pdf": typeset([[(f"Report on the {name} of the Coast", 24), *cover]]) for name in ("Tides", "Reefs")
    }
    summary = govharvest.run(write_files(tmp_path / "files", reports))
    (agency,) = status(govharvest, "--check")["agencies"]
    assert (agency["state"], agency["last_outcome"], agency["files_assessed"]) == ("off", "complete", 2)
    assert agency["awaiting_review"] == summary["candidates"] == 2
    first = govharvest.export()["Tides.pdf"]["id"]
    for decision, awaiting in (("accepted", 1), ("unreviewed", 2)):
        govharvest("decide", first, "--as", decision, "-w", govharvest.workspace)
        assert status(govharvest)["counts"]["awaiting_review"] == awaiting


def test_a_damaged_catalog_is_a_warning(govharvest):
    govharvest("init", "-w", govharvest.workspace)
    (govharvest.workspace / "catalog.sqlite").write_text("not a database, " * 100)
    found = status(govharvest, "--check")
    assert found["warnings"] == [found["catalogs"][0]["problem"]]


def test_metrics_tell_the_same(busy):
    found = samples(busy("metrics", "-w", busy.workspace).stdout)
    assert (found["workspace_up",], found["healthy",], found["agencies", "due"]) == (1, 0, 3)
    assert (found["agency_overdue", "Overdue"], found["agency_overdue", ODD]) == (1, 0)
    assert (found["agency_consecutive_failures", "Failing"], found["agency_paused", "Paused", "outage"]) == (2, 1)
    assert (found["task_consecutive_failures", "mail", "digest"], found["crawler_up", "mute", "west"]) == (1, 0)
    assert ("agency_last_success_timestamp_seconds", "Due") not in found


def test_every_metric_is_documented_and_every_alert_has_its_metric(busy):
    text = busy("metrics", "-w", busy.workspace).stdout
    names = {family.name for family in text_string_to_metric_families(text)}
    assert set(re.findall(r"govharvest_\w+", (ROOT / "deploy/prometheus-alerts.yml").read_text())) <= names
    page = (ROOT / "docs/monitoring.md").read_text("utf-8")
    assert [name for name in names if f"`{name.removeprefix('govharvest_')}`" not in page] == []
    if promtool := shutil.which("promtool"):
        subprocess.run([promtool, "check", "metrics"], input=text, text=True, check=True)


def test_a_file_of_metrics_says_when_the_workspace_is_lost(busy, govharvest, tmp_path):
    output = tmp_path / "govharvest.prom"
    busy("metrics", "-w", busy.workspace, "--output", output)
    assert samples(output.read_text())["workspace_up",] == 1
    assert "no workspace" in govharvest.error("metrics", "-w", "lost", "--output", output, status=5)
    assert samples(output.read_text())["workspace_up",] == 0
    assert list(tmp_path.iterdir()) == [output]


@pytest.mark.sqlite
def test_wrong_calls_for_metrics(busy):
    settings, call = busy.workspace / "govharvest.toml", ("metrics", "-w", busy.workspace)
    assert "something other" in busy.error(*call, "--output", settings, status=2)
    assert settings.read_text() == SETTINGS
    assert "either" in busy.error(*call, "--output", "x", "--port", 0, status=2)
    assert "--port" in busy.error(*call, "--host", "127.0.0.1", status=2)
    with socket.create_server(("127.0.0.1", 0)) as taken:
        assert "cannot be used" in busy.error(*call, "--port", taken.getsockname()[1], status=2)


@pytest.mark.sqlite
def test_served_metrics_follow_the_workspace(govharvest):
    govharvest("init", "-w", govharvest.workspace)
    opener = build_opener(ProxyHandler({}))
    with Govharvest(govharvest.folder).start("metrics", "-w", govharvest.workspace, "--port", 0) as server:
        try:
            address = server.stderr.readline().split()[-1]
            assert address.startswith("http://127.0.0.1:")
            for settings, is_up in (("[broken", 0), (SETTINGS, 1)):
                govharvest.configure(settings)
                with opener.open(address) as answer:
                    assert samples(answer.read().decode())["workspace_up",] == is_up
        finally:
            server.send_signal(signal.SIGTERM)
        assert "not valid TOML" in server.stderr.read()
