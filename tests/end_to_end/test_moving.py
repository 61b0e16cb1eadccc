"""`move`, and backups from and to PostgreSQL."""

from contextlib import closing
from datetime import UTC, datetime

import pytest
from sqlalchemy import delete, func, insert, select, update
from sqlalchemy.exc import IntegrityError

from govharvest.pipeline.backups import moving
from govharvest.pipeline.backups.targets import without_password
from govharvest.pipeline.faults import translated
from govharvest.workspace import schema
from govharvest.workspace.copying import rows, sealing, tables
from govharvest.workspace.database import Database
from govharvest.workspace.folder import open_workspace
from govharvest.workspace.settings_file import read_settings
from tests.support.frozen import content_of, unpack

pytestmark = [pytest.mark.in_process, pytest.mark.sqlite]

ODD_TEXT = "nul \0, one \x01\x01, \N{GRINNING FACE}"
ODD_JSON = {"z": [ODD_TEXT, "\ud800", 1.0, 2**70, float("inf")], "a": None}


def move(govharvest, url):
    return govharvest.lines("move", "--to", url, "-w", govharvest.workspace, "--json")[0]


def add_odd_rows(connection):
    """Returns an id that has been given, and is no longer there."""
    first, last = connection.execute(select(func.min(ids := schema.publication.c.id), func.max(ids))).one()
    connection.execute(update(schema.publication).where(ids == first).values(merged_into=last, listed=False))
    audits = [{"drawn_at": datetime.now(UTC), "sample": each} for each in (None, ODD_JSON, 7, "7")]
    connection.execute(insert(schema.audit), audits)
    connection.exec_driver_sql("UPDATE harvest SET reach = CASE id WHEN 1 THEN 'null' END")
    connection.execute(update(schema.link).values(around=ODD_TEXT))
    highest = connection.scalar(select(func.max(schema.extraction.c.id)))
    connection.execute(delete(schema.extraction).where(schema.extraction.c.id == highest))
    return highest


def next_extraction(address):
    row = {"sha256": "", "extractor": "", "version": "", "provisional": False, "status": "", "seconds": 0}
    with closing(Database(address)) as database, database.writing() as connection:
        return connection.scalar(insert(schema.extraction).values(row).returning(schema.extraction.c.id))


def test_there_and_back_again_every_value_is_the_same(govharvest, postgres, database_url, monkeypatch):
    monkeypatch.setattr(rows, "_MOST_ROWS", 7)
    file = unpack(govharvest.workspace) / "workspace.sqlite"
    with open_workspace(govharvest.workspace) as workspace, workspace.database.writing() as connection:
        deleted = add_odd_rows(connection)
    before, settings = content_of(file), workspace.settings_path.read_text()

    moved = move(govharvest, f"{database_url}&password=hunter2")
    assert (moved["url"], moved["altered"]) == (database_url, {})
    assert moved["tables"] == {name: len(each) for name, each in before.items()}
    assert ("PGPASSWORD" in moved["warnings"][0], "hunter2" in str(moved)) == (True, False)
    assert set(workspace.settings_path.read_text().splitlines()) - {*settings.splitlines(), ""} == {
        "[database]",
        f'url = "{database_url}"',
    }
    assert (file.exists(), content_of(govharvest.folder / moved["set_aside"])) == (False, before)
    assert content_of(database_url) == before

    govharvest("backup", "saved", "-w", govharvest.workspace)
    govharvest("restore", "saved", "-w", "local")
    assert read_settings(govharvest.folder / "local/govharvest.toml").database.url == ""
    assert "already holds" in govharvest.error("restore", "saved", "-w", "new", "--database", database_url, status=2)
    assert not (govharvest.folder / "new").exists()
    govharvest("restore", "saved", "-w", "new", "--database", second := postgres.new_database())
    assert not (govharvest.folder / "new/workspace.sqlite").exists()
    for address in (database_url, govharvest.folder / "local/workspace.sqlite", second):
        assert content_of(address) == before
        assert next_extraction(address) == deleted + 1


def test_the_first_format_moves_to_a_database_without_tables_and_takes_decisions(govharvest, postgres):
    unpack(govharvest.workspace, 1)
    assert move(govharvest, postgres.new_database(empty=True))["tables"]["publication"] == 6
    govharvest("decide", govharvest.export()["silt.pdf"]["id"], "--as", "rejected", "-w", govharvest.workspace)
    assert set(govharvest.export("--review", "rejected")) == {"silt.pdf"}


@pytest.mark.parametrize(
    ("module", "step"),
    [(tables, "carry_counter"), (sealing, "seal"), (moving, "change_settings"), (moving, "_set_aside")],
)
def test_after_a_move_that_was_cut_off_no_decision_is_lost(govharvest, database_url, monkeypatch, module, step):
    def interrupt(*_):
        raise KeyboardInterrupt

    unpack(govharvest.workspace)
    with monkeypatch.context() as patch:
        patch.setattr(module, step, interrupt)
        govharvest("move", "--to", database_url, "-w", govharvest.workspace, status=130)
    with open_workspace(govharvest.workspace) as workspace, workspace.database.writing() as connection:
        connection.execute(update(schema.review).values(made_by="Bo"))
    assert move(govharvest, database_url)["set_aside"]
    assert "'Bo'" in str(content_of(database_url)["review"])


def test_what_postgresql_cannot_hold_is_told(govharvest, database_url):
    govharvest("init", "-w", govharvest.workspace)
    with open_workspace(govharvest.workspace) as workspace, workspace.database.writing() as connection:
        connection.execute(insert(schema.audit).values(drawn_at=datetime.now(UTC), sample=[float("nan"), "a nan, b"]))
    moved = move(govharvest, database_url)
    assert (moved["altered"], "1 value in the table audit" in moved["warnings"][0]) == ({"audit": 1}, True)


def test_a_program_that_has_the_file_open_is_refused_and_told_why(govharvest, database_url):
    with open_workspace(unpack(govharvest.workspace)) as earlier:
        assert earlier.agencies()
        move(govharvest, database_url)
        with pytest.raises(IntegrityError) as refusal, earlier.database.writing() as connection:
            connection.execute(update(schema.review).values(note="late"))
    assert str(translated(refusal.value)).startswith("The workspace has moved to PostgreSQL")


def test_refusals_change_nothing(govharvest, postgres, database_url):
    to = "move", "-w", unpack(govharvest.workspace), "--to"
    with open_workspace(govharvest.workspace) as workspace, workspace.working_on(1, "HSB"):
        assert "Another run is working" in govharvest.error(*to, database_url, status=6)
    next_extraction(used := postgres.new_database())
    assert "already holds" in govharvest.error(*to, used, status=2)
    assert "must be an address" in govharvest.error(*to, "other.sqlite", status=2)
    assert "hunter2" not in govharvest.error(*to, f"{postgres.url('absent')}&password=hunter2", status=5)
    assert not any(content_of(database_url).values())
    assert read_settings(workspace.settings_path).database.url == ""


@pytest.mark.parametrize(
    ("given", "kept"),
    [
        ("postgresql://ana:p%40ss@db.example:5432/gov", "postgresql://ana@db.example:5432/gov"),
        ("postgresql://db.example:5432/gov?user=a@b", "postgresql://db.example:5432/gov?user=a@b"),
        ("postgres:///gov?pass%77ord=a&host=/run&sslpassword=b", "postgres:///gov?host=/run"),
    ],
)
def test_a_password_is_left_out_of_an_address(given, kept):
    assert without_password(given) == kept
