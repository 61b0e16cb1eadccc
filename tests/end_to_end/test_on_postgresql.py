"""A workspace whose settings name a PostgreSQL database."""

import base64
import random
import re
import shutil
import sys
from pathlib import Path

import pytest

from crawler.urls import canonical
from tests.support.commands import InProcess
from tests.support.damaging import sql
from tests.support.pdfs import make_report
from tests.support.postgres import execute
from tests.support.sites import moved, page, serving

pytestmark = [pytest.mark.in_process, pytest.mark.sqlite]
TOKEN = base64.b32encode(random.Random(0).randbytes(4000)).decode()  # so that it cannot be compressed into an index
_VARIES = re.compile(r"\w+_seen|(\w+_)?at|warc|offset")


def without_times(value):
    if isinstance(value, dict):
        return [(name, without_times(each)) for name, each in value.items() if not _VARIES.fullmatch(name)]
    return list(map(without_times, value)) if isinstance(value, list) else value


def test_one_site_gives_the_same_on_both(govharvest, postgres):
    reports = {
        f"/{name}.pdf": make_report(title, number=f"HSB-TR-2020-{number}")
        for number, (name, title) in enumerate(
            {"Zinc": "Zinc in Harbor Silt", "a_b": "Tides of the Bay", "ab": "Eelgrass Beds of the Sound"}.items()
        )
    }
    links = dict.fromkeys(reports, "Report&#0;\0 \1") | {f"/long?{TOKEN}": "Long", "/old": "Old", "/dead": "Dead"}
    pages = reports | {"/": page("Reports\0", links=links), "/old": moved(f"/new?{TOKEN}", 301)}
    served = InProcess(govharvest.folder / "served", postgres.new_database(empty=True))
    results = []
    with serving(pages) as site:
        for each in (govharvest, served):
            each.run(site.url)
            first = each.export()["ab.pdf"]["id"]
            each("decide", "-w", each.workspace, first, "--as", "accepted", "--note", "Typed \0 \1 note")
            results.append(without_times([list(each.export().values()), list(each.files().values())]))
    assert results[0] == results[1]
    assert len(results[0][0]) == len(reports)
    assert not (served.workspace / "workspace.sqlite").exists()
    served("verify", "-w", served.workspace)


def test_long_addresses_of_an_earlier_format_can_be_moved(govharvest, database_url):
    shutil.unpack_archive(Path(__file__).parent / "workspaces/format-7.zip", govharvest.workspace)
    url = f"https://hsb.example/{TOKEN}"
    sql(govharvest.workspace, "UPDATE link SET key = ?, url = ? WHERE rowid = 1", url, url)
    govharvest("move", "--to", database_url, "-w", "workspace")
    assert execute(database_url, "SELECT key FROM link WHERE url = %s", [url]) == [(canonical(url),)]


def test_only_init_and_run_make_the_tables(tmp_path, postgres):
    govharvest = InProcess(tmp_path, postgres.new_database(empty=True).replace("postgresql:", "postgres:"))
    for command in ("files", "verify"):
        assert "no workspace in the PostgreSQL database" in govharvest.error(command, "-w", "workspace", status=5)
    govharvest("init", "-w", "workspace")
    assert govharvest.files() == {}


def test_a_url_that_is_set_before_the_data_has_moved_is_refused(govharvest, database_url):
    govharvest("init", "-w", "workspace")
    served = InProcess(govharvest.folder, database_url)
    assert served.files() == {}
    govharvest.configure("")
    with serving({"/": page("Reports")}) as site:
        govharvest.run(site.url)
    served.configure("")
    for command in ("files", "init", "verify"):
        assert "`govharvest move`" in served.error(command, "-w", "workspace", status=5)


@pytest.mark.parametrize(
    ("change", "complaint"),
    [
        ("UPDATE workspace SET format_version = 99", "newer version"),
        ("DROP TABLE workspace", "not govharvest's"),
        ("ALTER TABLE workspace RENAME format_version TO name", "not govharvest's"),
    ],
)
def test_a_newer_or_foreign_database_is_refused(tmp_path, database_url, change, complaint):
    execute(database_url, change)
    assert complaint in InProcess(tmp_path, database_url).error("init", "-w", "workspace", status=5)


def test_a_database_that_is_not_in_utf8_is_refused(tmp_path, postgres):
    url = postgres.new_database(empty=True, options="ENCODING 'LATIN1'")
    assert "LATIN1" in InProcess(tmp_path, url).error("init", "-w", "workspace", status=5)


@pytest.mark.parametrize(
    ("url", "status"),
    [
        ("postgresql://test:secret@/missing?host={socket}", 5),
        ("postgresql://test@/x?host={socket}/gone&password=secret", 5),
        ("postgresql://test:a@secret@/x?host={socket}", 3),
        ("postgresql://test:secret/a@/x?host={socket}", 3),
        ("postgresql://test:secret%zz@/x?host={socket}", 3),
        ("mysql://test:secret@/x?host={socket}", 3),
    ],
)
def test_a_url_that_fails_gives_one_sentence_and_no_password(tmp_path, postgres, url, status):
    told = InProcess(tmp_path, url.format(socket=postgres.folder))("init", "-w", "workspace", status=status).stderr
    assert len(told.splitlines()) == 1
    assert "secret" not in told


def test_the_extra_is_named_where_psycopg_is_missing(tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "govharvest.workspace.postgresql.backend", None)
    complaint = InProcess(tmp_path, f"postgresql:///x?host={tmp_path}").error("init", "-w", "workspace", status=5)
    assert "govharvest[postgresql]" in complaint
