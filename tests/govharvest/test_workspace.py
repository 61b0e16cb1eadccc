import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from dataclasses import replace
from datetime import UTC, datetime, timedelta

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from sqlalchemy.exc import IntegrityError

from crawler.model import Capture, Link, Location, Payload, Queued, Role, unfetched
from crawler.obstacles import Obstacle
from engine.context import Context, Mention
from govharvest.errors import WorkspaceUnusable, WrongCall
from govharvest.workspace import agencies, examples, files, harvests, labels, schema
from govharvest.workspace.database import FORMAT_VERSION
from govharvest.workspace.folder import open_workspace
from govharvest.workspace.ledger import DatabaseLedger
from govharvest.workspace.links import Links
from govharvest.workspace.settings import AgencySettings, Settings
from govharvest.workspace.upserts import upsert

NOW = datetime(2025, 3, 1, tzinfo=UTC)


@pytest.fixture
def workspace(tmp_path):
    with open_workspace(tmp_path / "odd ?#% name", create=True) as opened:
        yield opened


def begin(workspace):
    with workspace.database.writing() as connection:
        return harvests.begin(
            connection, agencies.enrol(connection, AgencySettings("HSB"), [], Settings()).id, ["seed"]
        )


def fetched(key, content="1", links=(), when=NOW):
    place = Location("one.warc.gz", 0, 10)
    return Capture(key, key, when, 200, record=place, payload=Payload(content, 1, place, key, when), links=links)


@pytest.mark.sqlite
def test_the_migrations_build_the_schema_and_end_at_the_format_version(workspace):
    with workspace.database.reading() as connection:
        context = MigrationContext.configure(connection)
        assert compare_metadata(context, schema.tables) == []
        assert context.get_current_revision() == str(FORMAT_VERSION)


@pytest.mark.sqlite
def test_a_newer_workspace_is_refused_and_left_as_it_is(tmp_path):
    with open_workspace(tmp_path, create=True) as opened:
        path = opened.database.address
    with closing(sqlite3.connect(path)) as connection, connection:
        connection.execute("UPDATE workspace SET format_version = format_version + 1")
    (tmp_path / "govharvest.toml").write_text("[a_section_from_the_future]")
    before = path.read_bytes()
    with pytest.raises(WorkspaceUnusable, match="newer version"), open_workspace(tmp_path, create=True):
        pass
    assert path.read_bytes() == before


def test_several_runs_can_create_one_workspace_at_once(tmp_path):
    def create(name):
        with open_workspace(tmp_path, create=True) as opened:
            opened.remember(AgencySettings(name))

    with ThreadPoolExecutor(4) as pool:
        list(pool.map(create, "ABCA"))
    with open_workspace(tmp_path) as opened:
        assert sorted(each.name for each in opened.settings.agencies) == ["A", "B", "C"]


def test_labelling_again_does_not_hide_that_the_rules_were_right(workspace):
    with workspace.database.writing() as connection:
        example = examples.enter(connection, examples.Specimen("a", "1", "", Context()))
        for note, said in (("first", "in"), ("first", "out"), ("second", "out")):
            labels.add(connection, example, labels.Label("in", "import", "Ana", note=note, rules_said=said))
        assert [(each.note, each.rules_said) for each in labels.history(connection)] == [
            ("first", "in"),
            ("second", "in"),
        ]


def test_the_frontier_hands_out_again_only_what_was_in_flight(workspace):
    harvest = begin(workspace)
    ledger = DatabaseLedger(workspace.database, harvest)
    ledger.commit([], [Queued(key, key) for key in "aba"])
    assert [each.key for each in ledger.take("", 10)] == ["a", "b"]
    ledger.commit([fetched("a")], [Queued("a", "a"), Queued("c", "c", 1, 2, 3)])
    assert ledger.take("", 10) == [Queued("c", "c", 1, 2, 3)]
    assert [each.key for each in DatabaseLedger(workspace.database, harvest).take("", 10)] == ["b", "c"]
    assert ledger.stored("1") == fetched("a").payload


def test_a_commit_is_all_or_nothing(workspace):
    ledger = DatabaseLedger(workspace.database, begin(workspace))
    with pytest.raises(IntegrityError):
        ledger.commit([replace(fetched("a"), title=None)], [Queued("b", "b")])
    assert (ledger.take("", 10), ledger.stored("1")) == ([], None)


@pytest.mark.parametrize(
    ("later", "still_there"),
    [
        (Capture("a", "a", NOW, 503, problem="the server is down"), True),
        (Capture("a", "a", NOW, problem="robots.txt forbids it"), True),
        (Capture("a", "a", NOW - timedelta(days=1), 404, problem="an older archive lacks it"), True),
        (Capture("a", "a", NOW, 404, problem="it is not found"), False),
        (Capture("a", "a", NOW, 302, redirect=Link("maintenance", "maintenance")), True),
        (Capture("a", "a", NOW, 301, redirect=Link("b", "b")), False),
    ],
)
def test_only_the_sites_own_word_removes_a_file(workspace, later, still_there):
    for taken in (fetched("a"), later):
        harvest = begin(workspace)
        DatabaseLedger(workspace.database, harvest).commit([taken], [])
        with workspace.database.writing() as connection:
            connection.execute(schema.file.update().values(outcome="in"))
    with workspace.database.reading() as connection:
        assert bool(files.last_sight(connection, harvest.agency_id, "a")) == still_there


def test_links_are_seen_through_redirects_and_replaced_with_their_page(workspace):
    harvest = begin(workspace)
    ledger = DatabaseLedger(workspace.database, harvest)
    links = Link("old", "old", "Silt report", "Read the Silt report"), Link("new", "new", "Menu", navigation=True)
    ledger.commit([fetched("page", "1", [Link("new", "new", "Stale words")])], [])
    ledger.commit([fetched("page", "2", links), Capture("old", "old", NOW, 301, redirect=Link("new", "new"))], [])
    with workspace.database.reading() as connection:
        seen = Links(connection, harvest.agency_id)
        assert seen.to(connection, "new")[0] == (Mention("Silt report", "Read the Silt report"),)
        assert [each.key for each in seen.references(connection, "page")] == ["new", "new"]


def test_an_older_archive_supplies_what_the_site_has_lost_and_displaces_nothing(workspace):
    lost = Capture("lost", "lost", NOW, 404, problem="it is not found")
    DatabaseLedger(workspace.database, begin(workspace)).commit([fetched("kept"), lost], [])
    harvest, then = begin(workspace), NOW - timedelta(days=400)
    DatabaseLedger(workspace.database, harvest).commit([fetched(key, "old", when=then) for key in ("kept", "lost")], [])
    with workspace.database.reading() as connection:
        assert [files.last_sight(connection, harvest.agency_id, key)[0] for key in ("kept", "lost")] == [NOW, then]
        assert files.count_passed_over(connection, harvest) == 1


def test_only_files_that_a_folder_was_seen_to_lack_are_forgotten(workspace):
    keys = ["file:///r/gone", "file:///r/locked/a", "file:///R/other", "file:///r2/other"]
    DatabaseLedger(workspace.database, begin(workspace)).commit(list(map(fetched, keys)), [])
    harvest = begin(workspace)
    locked = Capture("file:///r/locked", "file:///r/locked", NOW, problem="it cannot be read")
    DatabaseLedger(workspace.database, harvest).commit([locked], [])
    with workspace.database.writing() as connection:
        files.forget_missing(connection, harvest, "file:///r")
        assert [key for key in keys if not files.last_sight(connection, harvest.agency_id, key)] == ["file:///r/gone"]


def test_a_source_with_no_agency_goes_to_the_one_it_was_harvested_for(workspace):
    def enrol(name, source):
        with workspace.database.writing() as connection:
            agency = agencies.enrol(connection, name and AgencySettings(name), [source], Settings())
            harvests.begin(connection, agency.id, [source])
            return agency

    hsb, unnamed = enrol("HSB", "file:///HSB"), enrol(None, "file:///x/pdfs")
    assert enrol(None, "file:///HSB") == hsb
    assert enrol("Other", "file:///y/pdfs").id != unnamed.id
    assert enrol("Named at last", "file:///x/pdfs").id == unnamed.id
    enrol("Other", "file:///HSB")
    with pytest.raises(WrongCall, match="HSB and Other"):
        enrol(None, "file:///HSB")


@pytest.mark.parametrize("table", [schema.payload, schema.publication, schema.reading, schema.archive])
@pytest.mark.sqlite
def test_replacing_a_row_searches_no_other_table(workspace, table):
    with workspace.database.reading() as connection:
        statement = upsert(table).compile(connection)
        plan = connection.exec_driver_sql(f"EXPLAIN QUERY PLAN {statement}", (None,) * len(table.columns))
        assert [step.detail for step in plan if "SCAN" in step.detail] == []


def test_foreign_keys_hold_again_after_a_migration(workspace):
    with pytest.raises(IntegrityError), workspace.database.writing() as connection:
        harvests.begin(connection, 99, [])


@pytest.mark.parametrize(
    ("name", "is_a_slip"),
    [
        ("Harbor Survey Buraeu", True),
        ("HSB", True),
        ("U.S. Harbor Survey Bureau", True),
        ("Harbor Safety Bureau", False),
    ],
)
def test_a_slip_in_an_agencys_name_does_not_double_its_publications(workspace, name, is_a_slip):
    known, new = AgencySettings("Harbor Survey Bureau"), AgencySettings(name)
    with workspace.database.writing() as connection:
        first = agencies.enrol(connection, known, ["file:///a"], Settings())
        harvests.begin(connection, first.id, ["file:///a"])
        if is_a_slip:
            with pytest.raises(WrongCall, match="listed twice"):
                agencies.enrol(connection, new, ["file:///a"], Settings(agencies=(known,)))
        respelled = agencies.enrol(connection, new, ["file:///a"], Settings(agencies=(new,)))
    assert (respelled.id == first.id, respelled.name) == (is_a_slip, name)


def test_a_resumed_crawl_tries_passing_failures_once_more_and_last(workspace):
    harvest = begin(workspace)
    failures = [unfetched("refused", "refused"), replace(unfetched("dead", "404", Obstacle.DEAD), status=404)]
    DatabaseLedger(workspace.database, harvest).commit(
        failures, [Queued(key, key) for key in ("refused", "dead", "new")]
    )
    for expected in (["new", "refused"], ["new"]):
        with workspace.database.writing() as connection:
            harvests.queue_failures_again(connection, harvest)
        ledger = DatabaseLedger(workspace.database, harvest)
        assert [each.key for each in ledger.take("", 10)] == expected
        ledger.commit(failures, [])


def test_the_frontier_goes_by_host_and_priority_and_a_link_displaces_what_is_less(workspace):
    ledger = DatabaseLedger(workspace.database, begin(workspace))

    def entry(name, priority, role=Role.LINK, host="a.example"):
        return Queued(f"http://{host}/{name}", f"http://{host}/{name}", priority=priority, role=role)

    first = [entry("late", 3), entry("raised", 4), entry("guess", 1, Role.GUESS), entry("map", 2, Role.REQUISITE)]
    ledger.commit([], [*first, entry("other", 0, host="www.b.example")])
    ledger.commit([replace(fetched("http://a.example/map"), role=Role.REQUISITE)], [])
    ledger.commit([], [entry("raised", 1), entry("guess", 2), entry("map", 4), entry("late", 0, Role.REQUISITE)])
    assert ledger.hosts() == ["a.example", "b.example"]
    assert ledger.take("a.example", 9) == [entry("raised", 1), entry("guess", 2), entry("late", 3), entry("map", 4)]
