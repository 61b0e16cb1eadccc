"""Where PostgreSQL left to itself would differ from SQLite, and what a server adds: restarts and other machines."""

import json
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from sqlalchemy import create_engine, func, insert, select
from sqlalchemy.exc import DatabaseError

from crawler.model import Queued
from govharvest.errors import WorkspaceBusy, WorkspaceUnusable
from govharvest.pipeline.faults import translated
from govharvest.workspace import harvests, schema
from govharvest.workspace.database import Database
from govharvest.workspace.ledger import DatabaseLedger
from govharvest.workspace.postgresql import connecting, locks
from govharvest.workspace.schema import agency, loose_file, rule_set
from tests.support.commands import eventually
from tests.support.postgres import Server, execute

TEXTS = ["b", "B", "a b", "ab", "_a", "é", "Z", "", "a\0b", "a\0", "a\1", "a\1\1", "a\2", "a\\b", "100%", "\U0001d11e"]


@pytest.fixture
def database(database_url):
    with closing(Database(database_url)) as opened:
        yield opened


@pytest.fixture(scope="module")
def both(postgres, tmp_path_factory):
    file = tmp_path_factory.mktemp("both") / "workspace.sqlite"
    with closing(Database(file)) as local, closing(Database(postgres.new_database())) as served:
        local.migrate()
        for database in (local, served):
            with database.writing() as connection:
                rows = [{"path": each, "sha256": each[:1], "url": each[1:] or None} for each in TEXTS]
                connection.execute(insert(loose_file), rows)
                rows = [{"fingerprint": each, "signatures": {"z": each, "a": 1}} for each in TEXTS if "\0" not in each]
                connection.execute(insert(rule_set), rows)
        yield local, served


@pytest.fixture(scope="module")
def own_server():
    with Server() as server:
        yield server


def add_agency(database, name):
    with database.writing() as connection:
        return connection.scalar(insert(agency).values(name=name, named=True).returning(agency.c.id))


def names(database):
    return [row.name for row in database.glance(select(agency).order_by(agency.c.id), {})]


PATH, URL, IN_JSON = loose_file.c.path, loose_file.c.url, rule_set.c.signatures["z"].as_string()
QUERIES = {
    "order": select(PATH).order_by(PATH),
    "range": select(PATH).where(PATH > "a\0").order_by(PATH),
    "nulls": select(URL).order_by(URL),
    "nulls, descending": select(URL.label("it")).order_by(URL.desc()),
    "nulls, as asked": select(URL).order_by(URL.desc().nulls_first()),
    "order in JSON": select(IN_JSON).order_by(IN_JSON),
    "lower": select(func.lower(IN_JSON)).order_by(rule_set.c.fingerprint),
    "like": select(PATH).where(PATH.startswith("b") | PATH.like("É") | PATH.contains("\\")).order_by(PATH),
    "like, escaped": select(PATH).where(PATH.contains("%", autoescape=True)),
    "sum": select(func.sum(rule_set.c.signatures["a"].as_integer())),
    "keys of JSON": select(rule_set.c.signatures).order_by(rule_set.c.fingerprint),
    "parts of text": select(func.substr(IN_JSON, 1, func.instr(IN_JSON, " ") - 1)).where(IN_JSON.like("a %")),
}


@pytest.mark.parametrize("query", QUERIES.values(), ids=QUERIES)
def test_both_databases_answer_alike(both, query):
    local, served = (repr(database.glance(query, {})) for database in both)
    assert served == local != "[]"


def test_json_keeps_what_postgresql_would_choke_on(database):
    odd = {"nul\0": "a\0\1\1\2\3d800", "halves": "\udc80 \ud800", "whole": "\U0001d11e", "typed": r"\u0000\u0001\u0001"}
    value = odd | {"plain": "NaN", "most": float("inf"), "least": float("-inf")}
    with database.writing() as connection:
        connection.execute(insert(rule_set), {"fingerprint": "", "signatures": value})
    stored = rule_set.c.signatures
    (row,) = database.glance(select(stored, *(stored[name].as_string() for name in value if name in odd)), {})
    assert json.dumps(row[0]) == json.dumps(value)
    assert list(row[1:]) == list(odd.values())


def test_any_number_of_parameters_and_numbers_of_64_bits(both):
    with both[1].reading() as connection:
        assert connection.scalar(select(func.count()).where(PATH.in_([*TEXTS, *map(str, range(66_000))]))) == len(TEXTS)
    for database in both:
        assert database.glance(select(agency).where(agency.c.id == 2**63 - 1), {}) == []
        with pytest.raises(OverflowError):
            database.glance(select(agency).where(agency.c.id == 2**63), {})


def test_the_migrations_build_the_schema(database_url):
    engine = create_engine(database_url.replace("postgresql:", "postgresql+psycopg:"))
    with engine.connect() as connection:
        assert (
            compare_metadata(MigrationContext.configure(connection, opts={"compare_type": False}), schema.tables) == []
        )
    engine.dispose()
    columns = "SELECT DISTINCT data_type, collation_name FROM information_schema.columns WHERE table_name = ANY(%s)"
    kinds = execute(database_url, columns, [list(schema.tables.tables)])
    assert {each for each in kinds if each[0] in ("text", "integer", "bigint")} == {("text", "C"), ("bigint", None)}


def test_a_migration_that_fails_leaves_nothing(postgres):
    url = postgres.new_database(empty=True)
    execute(url, "CREATE VIEW crawler AS SELECT 1")  # the name of one of the last tables
    with closing(Database(url)) as database:
        with pytest.raises(DatabaseError, match="already exists"):
            database.migrate()
        assert database.format() == 0


def test_a_reader_has_one_view_and_writers_take_turns(database):
    waiting = "SELECT 1 FROM pg_stat_activity WHERE datname = current_database() AND wait_event = 'advisory'"
    with database.reading() as reader, ThreadPoolExecutor() as pool:
        assert reader.execute(select(agency)).all() == []
        before = database.version()
        with database.writing() as first:
            second = pool.submit(add_agency, database, "second")
            eventually(lambda: execute(database.address, waiting))
            first.execute(insert(agency).values(name="first", named=True))
        assert second.result() == 2
        assert reader.execute(select(agency)).all() == []
    assert names(database) == ["first", "second"]
    assert database.version() != before


def test_a_rollback_leaves_no_gap_in_the_numbers(database):
    add_agency(database, "first")
    with pytest.raises(DatabaseError):
        add_agency(database, "first")
    assert add_agency(database, "second") == 2


def test_the_planner_hears_of_a_growing_crawl(database):
    owner = add_agency(database, "HSB")
    execute(database.address, "SELECT setval('frontier_id_seq', 5000000000)")
    with database.writing() as connection:
        ledger = DatabaseLedger(database, harvests.begin(connection, owner, []))
    ledger.commit([], [Queued(url, url) for n in range(600) for url in [f"http://a.example/{n % 500}"]])
    assert execute(database.address, "SELECT reltuples FROM pg_class WHERE relname = 'frontier'") == [(500,)]


def test_a_lock_is_freed_when_its_holder_is_killed(database):
    holder = """
import sys
from govharvest.workspace.database import Database
with Database(sys.argv[1]).locks.holding("crawl", ""):
    print(flush=True)
    input()
"""
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-c", holder, database.address], **pipes) as process:
        process.stdout.readline()
        assert database.locks.is_held("crawl")
        assert not database.locks.is_held("another")
        with pytest.raises(WorkspaceBusy, match="Taken"), database.locks.holding("crawl", "Taken."):
            pass
        process.send_signal(signal.SIGKILL)
        with database.locks.waiting_for("crawl"):
            assert database.locks.is_held("crawl")
    assert not database.locks.is_held("crawl")


def test_a_restart_between_transactions_is_waited_out_and_locks_are_taken_again(own_server, monkeypatch):
    monkeypatch.setattr(locks, "_SECONDS_BETWEEN_LOOKS", 3600)
    with closing(Database(own_server.new_database())) as database, database.locks.holding("crawl", ""):
        add_agency(database, "before")
        own_server.stop()
        with ThreadPoolExecutor() as pool:
            added = pool.submit(add_agency, database, "after")
            own_server.start()
        assert added.result() == 2
        assert database.locks.is_held("crawl")


def test_nothing_is_written_in_a_cut_transaction_nor_under_a_lock_that_another_has_had(own_server, monkeypatch):
    monkeypatch.setattr(locks, "_SECONDS_BETWEEN_LOOKS", 3600)
    url = own_server.new_database()
    with closing(Database(url)) as database, closing(Database(url)) as other:
        with database.locks.holding("crawl", ""):
            with pytest.raises(DatabaseError) as cut, database.writing() as connection:
                connection.execute(insert(agency).values(name="cut", named=True))
                own_server.restart()
            with other.locks.holding("crawl", ""), pytest.raises(WorkspaceBusy, match="has since taken the lock"):
                add_agency(database, "while the other has it")
            with pytest.raises(WorkspaceBusy):
                add_agency(database, "after the other")
        add_agency(database, "with no lock")
        assert names(database) == ["with no lock"]
    failure = translated(cut.value)
    assert (failure.status, str(failure).partition(",")[0]) == (5, "The connection to the database was cut")


def test_a_lock_is_taken_again_though_its_holder_writes_nothing(database, monkeypatch):
    monkeypatch.setattr(locks, "_SECONDS_BETWEEN_LOOKS", 0.01)
    holders = """SELECT pid FROM pg_locks JOIN pg_stat_activity USING (pid)
        WHERE locktype = 'advisory' AND datname = current_database()"""
    with database.locks.holding("crawl", ""):
        ((first,),) = execute(database.address, holders)
        execute(database.address, "SELECT pg_terminate_backend(%s)", [first])
        eventually(lambda: execute(database.address, holders) not in ([], [(first,)]))
        assert add_agency(database, "HSB") == 1


def test_a_server_that_stays_away_is_given_up(monkeypatch, tmp_path):
    monkeypatch.setattr(connecting, "SECONDS_TO_WAIT_FOR_A_RESTART", 0.1)
    database = Database(f"postgresql:///x?host={tmp_path}", has_answered=True)
    with closing(database), pytest.raises(WorkspaceUnusable, match="no connection"):
        names(database)


def test_a_full_disk_is_told_in_one_sentence(database):
    refuse = "CREATE FUNCTION refuse() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN RAISE disk_full; END'"
    execute(database.address, f"{refuse}; CREATE TRIGGER no_room BEFORE INSERT ON agency EXECUTE FUNCTION refuse()")
    with pytest.raises(DatabaseError) as full:
        add_agency(database, "HSB")
    assert translated(full.value).status == 5
    assert "server is full" in str(translated(full.value))
