"""A workspace written by any earlier version opens whole. Its site is long gone, so nothing here may crawl."""

import json
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from govharvest.workspace.database import FORMAT_VERSION
from govharvest.workspace.passwords import is_password_of
from govharvest.workspace.users import Users
from tests.end_to_end.workspaces.freeze import PASSWORD

pytestmark = pytest.mark.in_process

LASTING = ("id", "agency", "head", "files", "change", "first_seen", "verdict", "records")


def holds(now, then):
    """Keys may have been added."""
    if isinstance(then, dict):
        return all(key in now and holds(now[key], value) for key, value in then.items())
    if isinstance(then, list):
        return len(now) == len(then) and all(map(holds, now, then))
    return now == then


@pytest.mark.parametrize("version", range(1, FORMAT_VERSION + 1))
@pytest.mark.sqlite
def test_it_opens_with_all_its_publications_and_they_keep_their_ids(govharvest, version):
    shutil.unpack_archive(Path(__file__).parent / "workspaces" / f"format-{version}.zip", govharvest.workspace)
    then = json.loads((govharvest.workspace / "exported.json").read_text())
    lasting = {name: {key: line[key] for key in LASTING} for name, line in then.items()}
    assert {line["change"] for line in then.values()} == {"same", "vanished"}

    now = govharvest.export()
    assert holds(now, lasting)
    assert all(set(line) <= set(now[name]) and line["title"] == now[name]["title"] for name, line in then.items())
    with closing(sqlite3.connect(govharvest.workspace / "workspace.sqlite")) as connection, connection:
        assert connection.execute("SELECT count(*) FROM frontier WHERE NOT done").fetchone()[0] > 0
        connection.execute("UPDATE reading SET reader_version = NULL")  # as after an upgrade of the reader

    assert govharvest.run("--no-fetch")["documents_read"] > 10
    assert holds(govharvest.export(), lasting)


@pytest.mark.parametrize("version", range(2, FORMAT_VERSION + 1))
def test_its_decisions_labels_baseline_and_audits_are_still_there(govharvest, version):
    shutil.unpack_archive(Path(__file__).parent / "workspaces" / f"format-{version}.zip", govharvest.workspace)
    place = "--workspace", govharvest.workspace, "--json"
    labels = govharvest.lines("rules", "labels", *place)
    assert [(each["scope"], each["origin"]) for each in labels] == [
        ("in", "overrule"),
        *[("in", "review")] * (version >= 6),
        ("out", "import"),
    ]
    (tested,) = govharvest.lines("rules", "test", *place)
    assert (tested["documents"], tested["baseline"]["by"]) == (len(labels), "Ana")
    assert not any(each["error"] for each in tested["wrong"])
    (audit,) = govharvest.lines("audit", "report", *place)
    assert (audit["seed"], audit["population"]["decided"]) == (1, len(labels) - 1)


@pytest.mark.parametrize("version", range(3, FORMAT_VERSION + 1))
def test_its_reviews_and_batches_are_still_there(govharvest, version):
    shutil.unpack_archive(Path(__file__).parent / "workspaces" / f"format-{version}.zip", govharvest.workspace)
    place = "--workspace", govharvest.workspace
    (rejected,) = govharvest.export("--review", "rejected").values()
    assert rejected["decision"]["by"] == "Ana"
    queued = govharvest.lines("queue", "--view", "rejected", "--json", *place)
    assert [line["id"] for line in queued] == [rejected["id"]]
    batch = "--format", "marc", "--batch", "First", "--verdict", "unreported"
    govharvest("export", *batch, "--output", "again.mrc", *place)
    assert (govharvest.folder / "again.mrc").read_bytes() == (govharvest.workspace / "first.mrc").read_bytes()
    sent = govharvest.lines("batches", "show", "First", "--json", *place)
    assert "vanished" in [each["event"] for line in sent for each in line["since"]]
    for form in ("mrk", "csv"):
        again = govharvest("batches", "get", "First", "--format", form, *place).stdout
        assert all(line["id"] in again for line in sent)


@pytest.mark.parametrize("version", range(5, FORMAT_VERSION + 1))
def test_its_merges_flags_and_withdrawn_parts_are_still_there(govharvest, version):
    shutil.unpack_archive(Path(__file__).parent / "workspaces" / f"format-{version}.zip", govharvest.workspace)
    govharvest.run("--no-fetch")
    decisions = govharvest.lines("groups", "decisions", "--json", "--workspace", govharvest.workspace)
    assert [(each["action"], each["undone"]) for each in decisions] == [
        ("merge", False),
        ("split", True),
        ("undo", False),
    ]
    listed = govharvest.export()
    assert len(listed["gauges.pdf"]["files"]) == 2
    assert [each["suspicious"] for each in listed["cover.pdf"]["integrity"]] == [True]
    assert [(each["label"], bool(each["sha256"])) for each in listed["cover.pdf"]["missing"]] == [("Chapter 3", True)]


@pytest.mark.parametrize("version", range(6, FORMAT_VERSION + 1))
def test_its_corrections_and_serials_are_still_there_and_can_be_undone(govharvest, version):
    shutil.unpack_archive(Path(__file__).parent / "workspaces" / f"format-{version}.zip", govharvest.workspace)
    assert [each["title"] for each in govharvest.export("--review", "accepted").values()] == ["Reading a Harbor Chart"]
    assert sorted(govharvest.export("--review", "covered")) == ["2025-02.pdf", "2025-03.pdf"]
    govharvest("decisions", "undo", "--by", "Ana", "--workspace", govharvest.workspace)
    assert govharvest.export("--review", "covered") == {}


@pytest.mark.parametrize("version", range(6, FORMAT_VERSION + 1))
def test_its_users_and_the_versions_of_its_rules_are_still_there(govharvest, version):
    shutil.unpack_archive(Path(__file__).parent / "workspaces" / f"format-{version}.zip", govharvest.workspace)
    place = "--workspace", govharvest.workspace, "--json"
    assert [each["by"] for each in govharvest.lines("rules", "history", *place)] == ["Ana", None]
    assert is_password_of(Users(govharvest.workspace).find("ana").password_hash, PASSWORD)


@pytest.mark.parametrize("version", range(7, FORMAT_VERSION + 1))
def test_its_entities_and_loose_files_are_still_searched(govharvest, version):
    shutil.unpack_archive(Path(__file__).parent / "workspaces" / f"format-{version}.zip", govharvest.workspace)
    place = "--workspace", govharvest.workspace, "--json"
    (figure,) = govharvest.lines("search", "settlement", "--in", "figures", *place)
    assert (figure["label"], "loose.pdf" in json.dumps(figure)) == ("Figure 1", True)
    assert govharvest.lines("search", "silt", "--in", "header", *place)
    assert len(govharvest.lines("leads", *place)) == 1
