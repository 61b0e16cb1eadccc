import os
from datetime import UTC, datetime, timedelta

import pytest

from govharvest.pipeline.scheduling import claims
from govharvest.pipeline.scheduling.agenda import Agenda, Wishes
from govharvest.pipeline.scheduling.jobs import Result
from govharvest.pipeline.scheduling.sittings import Allowance
from govharvest.pipeline.scheduling.terms import Spent
from govharvest.pipeline.scheduling.timetable import standings
from govharvest.pipeline.scheduling.yields import falls
from govharvest.workspace import scheduled_runs
from govharvest.workspace.folder import open_workspace
from govharvest.workspace.scheduled_runs import Outcome, Task
from govharvest.workspace.settings_file import read_settings
from tests.support.shortcuts import quick_set_up

NOON = datetime(2020, 6, 1, 12, tzinfo=UTC)
HOUR, DAY = timedelta(hours=1), timedelta(days=1)


@pytest.fixture
def workspace(tmp_path):
    with quick_set_up(), open_workspace(tmp_path, create=True) as opened:
        yield opened


def configure(workspace, schedule="", **agencies):
    entries = (f'[[agency]]\nname = "{name}"\nseeds = "http://127.0.0.1/"\n{more}\n' for name, more in agencies.items())
    workspace.settings_path.write_text(
        f'[schedule]\ntime_zone = "UTC"\nreport = "none"\n{schedule}\n{"".join(entries)}'
    )
    os.utime(workspace.settings_path, (NOON.timestamp(), NOON.timestamp()))
    workspace.settings = read_settings(workspace.settings_path)


def ran(workspace, name, began, outcome=Outcome.COMPLETE, lasting=HOUR, **details):
    with workspace.database.writing() as connection:
        run_id = scheduled_runs.begin(connection, Task.CRAWL, name, began, details)
        scheduled_runs.end(connection, run_id, began + lasting, outcome, "Down.")


def seen(workspace, now):
    return {each.agency: (each.state, each.next_at) for each in standings(workspace, now)}


def jobs(workspace):
    now = datetime.now(UTC)
    return Agenda(workspace, Wishes(now), now).jobs()


def test_each_standing(workspace):
    configure(workspace, A="")
    assert seen(workspace, NOON) == {"A": ("off", None)}
    own = {"Off": 'every = "never"', "Night": 'hours = "22:00-06:00"', "Renamed": 'aliases = ["old"]'}
    configure(workspace, 'every = "10 days"', New="", Late="", Slow="", **own)
    ran(workspace, "Old", NOON - DAY)
    ran(workspace, "Late", NOON - 12 * DAY)
    ran(workspace, "Slow", NOON - 20 * DAY, lasting=20 * DAY)
    assert seen(workspace, NOON + HOUR) == {
        "New": ("due", NOON),
        "Late": ("overdue", NOON - 2 * DAY),
        "Slow": ("waiting", NOON + 2.5 * DAY),
        "Off": ("off", None),
        "Night": ("outside_hours", NOON + 10 * HOUR),
        "Renamed": ("waiting", NOON + 9 * DAY),
    }
    assert seen(workspace, NOON + 2 * DAY)["Night"] == ("overdue", NOON + 10 * HOUR)
    assert [job.name for job in jobs(workspace) if job.name != "Night"] == ["Late", "New", "Slow", "Renamed"]


def test_failures_back_off_up_to_a_day_until_one_run_works(workspace):
    configure(workspace, 'every = "weekly"\nretry_after = "4 hours"', A="")
    waits = []
    for _ in range(5):
        ran(workspace, "A", NOON - HOUR, Outcome.CRASHED, passing=True)
        (standing,) = standings(workspace, NOON)
        waits.append((standing.next_at - NOON) / HOUR)
    assert waits == [0, 8, 16, 24, 24]
    assert (standing.failures, standing.problem, standing.waits_for) == (5, "Down.", "retry")
    ran(workspace, "A", NOON - HOUR, Outcome.PAUSED)
    (standing,) = standings(workspace, NOON)
    assert (standing.state, standing.failures, standing.problem) == ("due", 0, None)


def test_a_spent_budget_waits_for_the_next_unless_it_is_raised(workspace):
    configure(workspace, 'every = "weekly"\nmax_pages = 100\nmax_hours = 2', A="", B="", More="max_pages = 0")
    for name, spent in {"A": Spent(NOON, 100), "B": Spent(NOON, 1, 7200), "More": Spent(NOON, 100)}.items():
        ran(workspace, name, NOON, Outcome.PAUSED, **spent.as_details)
    waiting = "waiting", NOON + DAY
    assert seen(workspace, NOON + HOUR) == {"A": waiting, "B": waiting, "More": ("due", NOON + HOUR)}
    sitting = Allowance.of(workspace.settings, workspace.settings.agency("A"), Spent(NOON, 70, 1800), forced=False)
    assert (sitting.pages, sitting.seconds, sitting.limited_by) == (30, 5400, "budget")


def test_a_sitting_ends_with_its_window(workspace):
    now = datetime.now(UTC).replace(second=0, microsecond=0)
    configure(workspace, f'hours = "{now - HOUR:%H:%M}-{now + HOUR:%H:%M}"', A="")
    sitting = Allowance.of(workspace.settings, workspace.settings.agency("A"), Spent(now), forced=False)
    assert (sitting.limited_by, sitting.closes_at) == ("hours", now + HOUR)
    assert 0 < sitting.options.max_hours <= 1


def test_a_job_is_claimed_once_and_only_with_a_free_slot(workspace):
    configure(workspace, 'every = "weekly"\nparallel = 2', A="", B="", C="")
    a, b, c = jobs(workspace)
    first = claims.claim(workspace, a)
    with first.locks:
        assert claims.claim(workspace, a) is None
        with claims.claim(workspace, b).locks, pytest.raises(claims.NoSlot):
            claims.claim(workspace, c)
        claims.end_the_abandoned(workspace, ())
        assert [(each.state, each.last_outcome) for each in standings(workspace, datetime.now(UTC))][:2] == [
            ("running", None),
            ("due", "interrupted"),
        ]
        claims.record(workspace, first, Result())
    assert claims.claim(workspace, a) is None


@pytest.mark.parametrize(
    ("now", "earlier", "percent", "warned"),
    [
        (50, [100], 50, True),
        (51, [100], 50, False),
        (70, [100], 25, True),
        (0, [100], 0, False),
        (0, [], 50, False),
        (1, [3], 50, False),
        (100, [100, 9000, 100], 50, False),
        (10, [100, 100, 10], 50, True),
    ],
)
def test_what_counts_as_a_fall(now, earlier, percent, warned):
    assert bool(list(falls({"files": now}, [{"files": each} for each in earlier], percent))) == warned
