"""Who gets a host, on both databases. Time is a clock that the test moves."""

import json
from contextlib import closing
from datetime import UTC, datetime, timedelta
from types import SimpleNamespace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from crawler.bounds import Bounds, Pattern
from crawler.model import unfetched
from crawler.plan import Plan
from crawler.recipes.loading import parse_recipes
from crawler.spelling import Spelling
from govharvest.pipeline.harvesting import leasing, orders
from govharvest.pipeline.harvesting.leasing import Leaseholder, LeaseTerms
from govharvest.workspace import agencies, fleet, harvests, leases
from govharvest.workspace.database import Database
from govharvest.workspace.ledger import DatabaseLedger, SittingEnded
from govharvest.workspace.schema import host_lease
from govharvest.workspace.settings import AgencySettings, Settings


class World:
    def __init__(self, database):
        self.database, self.seconds, self.notes = database, 0, []
        with database.writing() as connection:
            ids = (agencies.enrol(connection, AgencySettings(name), [], Settings()).id for name in ("Tides", "Lights"))
            self.harvests = [harvests.begin(connection, each, ["seed"]) for each in ids]

    def now(self, _connection=None):
        return datetime(2030, 1, 1, tzinfo=UTC) + timedelta(seconds=self.seconds)

    def holder(self, name, crawl=0, **terms):
        return Leaseholder(self.database, self.harvests[crawl], name, LeaseTerms(60, **terms), self.notes.append)

    def sitting(self, *crawlers):
        with self.database.writing() as connection:
            fleet.begin_sitting(connection, "token", self.harvests[0], {})
            for name in crawlers:
                fleet.report(connection, name, name, 1000)
        guests = (self.holder(f"guest {name}", token="token", crawler=name, has_budget=True) for name in crawlers)
        return self.holder("run", token="token", has_budget=True), *guests


@pytest.fixture(params=["sqlite", "postgresql"])
def world(request, tmp_path, monkeypatch):
    address = tmp_path / "tables" if request.param == "sqlite" else request.getfixturevalue("database_url")
    with closing(Database(address)) as database:
        if not database.is_current():
            database.migrate()
        with database.reading() as connection:
            assert abs(leases.clock(connection) - datetime.now(UTC)) < timedelta(minutes=10)
        made = World(database)
        monkeypatch.setattr(leases, "clock", made.now)
        monkeypatch.setattr(leasing, "time", SimpleNamespace(monotonic=lambda: made.seconds))
        yield made


def test_two_crawls_take_turns_at_a_host_and_let_it_rest_between(world):
    first, second = world.holder("first"), world.holder("second", crawl=1)
    assert first.share(["a"], 0).held == {"a", ""}
    waiting = second.share(["a", "b"], 0)
    assert (waiting.held, waiting.stays, waiting.has_guests) == ({"b", ""}, True, False)
    assert world.notes == ["Another crawl is asking a, so the two take turns."]
    world.seconds = 50
    assert first.share(["a"], 0).owed == set()
    second.share(["a"], 0)
    world.seconds = 61
    assert first.share(["a"], 0).owed == {"a"}
    first.release({"a": 5})
    assert "a" not in second.share(["a"], 0).held
    world.seconds = 67
    assert "a" not in first.share(["a"], 0).held
    assert "a" in second.share(["a"], 0).held


def test_a_lapsed_lease_passes_on_and_a_restarted_run_has_its_own_back_at_once(world):
    killed, other = world.holder("first"), world.holder("second", crawl=1)
    killed.share(["a", "b"], 0)
    assert world.holder("first").share(["a"], 0).held >= {"a"}
    world.seconds = 61
    assert "a" in other.share(["a"], 0).held
    assert killed.share(["a", "b"], 0).held == {"b", ""}


def test_guests_take_fair_shares_and_the_run_what_they_leave(world):
    run, north, south = world.sitting("north", "south")
    assert run.share(list("abcd"), 0).held == {""}
    assert north.share(list("abcd"), 3).held == {"a", "b"}
    assert south.share(list("abc"), 2).held == {"c"}
    world.seconds = 31
    share = run.share(list("abcd"), 1)
    assert (share.held, share.has_guests, share.spent_elsewhere) == ({"d", ""}, True, 5)
    assert not north.share(["a"], 3).is_over
    world.seconds = 92
    assert north.share(["a"], 3).is_over


def test_nothing_is_kept_from_a_guest_once_the_sitting_has_ended(world):
    world.sitting()
    ledger = DatabaseLedger(world.database, world.harvests[0], guest_of="token")
    ledger.commit([unfetched("http://a.example/1", "no")], [])
    with world.database.writing() as connection:
        fleet.end_sittings(connection, world.harvests[0].agency_id)
    with pytest.raises(SittingEnded):
        ledger.commit([unfetched("http://a.example/2", "no")], [])
    with world.database.reading() as connection:
        assert harvests.tally(connection, world.harvests[0]) == (1, 0)


@pytest.mark.parametrize("world", ["sqlite"], indirect=True)
def test_no_two_ever_hold_one_host(world):
    steps = st.tuples(st.integers(0, 2), st.sets(st.sampled_from("ab")), st.sampled_from([0, 1, 20, 70]))

    @settings(max_examples=15, derandomize=True, deadline=None, database=None)
    @given(st.lists(steps, min_size=6, max_size=12))
    def check(story):
        with world.database.writing() as connection:
            connection.execute(host_lease.delete())
        holders, believed = [world.holder(name, crawl) for name, crawl in zip("xyz", (0, 0, 1), strict=True)], {}
        for who, waiting, seconds in story:
            world.seconds += seconds
            share = holders[who].share(waiting, 0)
            holders[who].release(dict.fromkeys(share.owed, 0))
            believed[who] = share.held - share.owed - {""}, world.seconds
            live = [host for held, at in believed.values() if world.seconds - at < 55 for host in held]
            assert len(live) == len(set(live))

    check()


def test_a_plan_reaches_a_crawler_whole():
    recipe = '[[recipe]]\nname = "library"\nkind = "oai"\nurl = "https://hsb.example/oai"\n'
    paths = (Pattern.parse("/pubs/"),), (Pattern.parse("*.zip$"),)
    bounds = Bounds(("https://hsb.example/",), ("files.example",), True, *paths, 2)
    spelling = Spelling({"old.example": "hsb.example"}, frozenset({"cart"}), True)
    manners = {"delay": 3.5, "user_agent": "x/1", "timeout": 9, "patience": None}
    limits = {"max_file_bytes": 7, "max_depth": 4, "max_pages": 11}
    plan = Plan(bounds, spelling, parse_recipes(recipe, "x"), (recipe,), **manners, **limits)
    sent = orders.written(orders.Orders(orders.own_code(), "store", 60, True, False, orders.plain_plan(plan)))
    assert orders.plan_from(orders.read(json.loads(json.dumps(sent))).plan) == plan
    assert orders.read(sent | {"code": "other"}) is None
