"""`status` for people: what needs attention comes first, and long lists are cut short."""

import textwrap
from collections.abc import Sequence
from datetime import UTC, datetime

from govharvest.cli.printing import say
from govharvest.pipeline.scheduling.jobs import title_of
from govharvest.pipeline.scheduling.timetable import State
from govharvest.reports.monitoring.agencies import AgencyStatus
from govharvest.reports.monitoring.catalogs import CatalogAge
from govharvest.reports.monitoring.status import Status
from govharvest.reports.monitoring.tasks import TaskStatus
from govharvest.reports.plurals import counted
from govharvest.workspace.fleet import Crawler

_MOST_LINES = 10
_MOST_OF_A_CAUSE = 400
_PAUSES = {
    "pages": "its budget of pages is spent",
    "time": "its time is up",
    "disk": "the disk is too full",
    "outage": "a host is down",
    "interrupted": "it was interrupted",
}
_WAITS = {"budget": ", with its next budget", "retry": ", to try again or go on", "hours": ", when its hours begin"}
_STATES = {"outside_hours": "outside their hours", "off": "not scheduled"}


def print_status(status: Status) -> None:
    say(_headline(status))
    if status.due_last_run_at:
        say(f"`due` last looked for work at {_time(status.due_last_run_at)}.")
    elif any(each.every for each in status.agencies):
        say("`due` has never been run on this folder.")
    at_work = [_task_at_work(each) for each in status.tasks if each.running_since]
    _section("Failing", [*map(_failing_task, status.failing_tasks), *map(_failing, status.failing)])
    _section("Overdue", [f"{each.name}: since {_time(each.next_at)}" for each in _in_turn(status, State.OVERDUE)])
    _section("Running", [*map(_running, status.in_state(State.RUNNING)), *at_work])
    _section("Paused", list(map(_paused, status.paused)))
    _section("Due", [each.name for each in _in_turn(status, State.DUE)])
    _section("Next", list(map(_next, _in_turn(status, State.WAITING, State.OUTSIDE_HOURS))))
    own = (f"{each.name}: {warning}" for each in status.agencies for warning in each.warnings)
    _section("Warnings", [*status.warnings, *own])
    _section("Last complete", list(map(_complete, _latest_first(status.agencies))))
    most_first = sorted(status.agencies, key=lambda each: -each.awaiting_review)
    awaiting = [f"{each.name}: {each.awaiting_review:,}" for each in most_first if each.awaiting_review]
    _section(f"Candidates awaiting review: {status.counts['awaiting_review']:,}", awaiting)
    _section("Catalogs", [_catalog(each) for each in status.catalogs] or ["None is loaded."])
    _section("Crawlers", list(map(_crawler, status.crawlers)))


def trouble(status: Status) -> str:
    """The sentence that `--check` ends with."""
    tasks = [_task(each) for each in status.failing_tasks]
    groups = {
        "Overdue": [each.name for each in status.in_state(State.OVERDUE)],
        "Failing": [*(each.name for each in status.failing), *tasks],
    }
    return " ".join(f"{name}: {_some(names)}." for name, names in groups.items() if names)


def _headline(status: Status) -> str:
    counts = status.counts
    if not status.agencies:
        return "There are no agencies; `agencies import FILE` adds many, and `run URL --agency NAME` one."
    states = ", ".join(f"{counts[state]:,} {_STATES.get(state, state)}" for state in State if counts[state])
    return f"{counted(counts['agencies'], 'agency', 'agencies')}: {states}."


def _section(title: str, lines: Sequence[str]) -> None:
    if lines:
        say()
        say(title)
        for line in lines[:_MOST_LINES]:
            say(f"  {line}")
    if len(lines) > _MOST_LINES:
        say(f"  and {len(lines) - _MOST_LINES:,} more, which --json lists")


def _in_turn(status: Status, *states: State) -> list[AgencyStatus]:
    return sorted(status.in_state(*states), key=lambda each: each.next_at or status.at)


def _latest_first(agencies: Sequence[AgencyStatus]) -> list[AgencyStatus]:
    complete = (each for each in agencies if each.last_complete_at)
    return sorted(complete, key=lambda each: each.last_complete_at or datetime.min.replace(tzinfo=UTC), reverse=True)


def _failing(each: AgencyStatus) -> str:
    return f"{each.name}, {_in_a_row(each.failures)}: {_cause(each.problem)}"


def _failing_task(each: TaskStatus) -> str:
    return f"{_task(each)}, {_in_a_row(each.failures)}: {_cause(each.problem)}"


def _cause(problem: str | None) -> str:
    """An agency with a hundred seeds has a sentence for each."""
    return textwrap.shorten(problem or "no cause is known", _MOST_OF_A_CAUSE, placeholder=" ...")


def _in_a_row(failures: int) -> str:
    return "once" if failures == 1 else f"{failures:,} times in a row"


def _task(each: TaskStatus) -> str:
    return title_of(each.task, each.subject)


def _task_at_work(each: TaskStatus) -> str:
    return f"{_task(each)}: since {_time(each.running_since)}"


def _running(each: AgencyStatus) -> str:
    return f"{each.name}: since {_time(each.running_since)}{_how_far(each)}"


def _paused(each: AgencyStatus) -> str:
    return f"{each.name}: {_PAUSES.get(each.paused_by or '', each.paused_by)}{_how_far(each)}"


def _how_far(each: AgencyStatus) -> str:
    return (
        ""
        if each.captured is None
        else f"; {counted(each.captured, 'address', 'addresses')} done, {each.queued:,} queued"
    )


def _next(each: AgencyStatus) -> str:
    return f"{each.name}: {_time(each.next_at)}{_WAITS.get(each.waits_for or '', '')}"


def _complete(each: AgencyStatus) -> str:
    return f"{each.name}: {_time(each.last_complete_at)}; {counted(each.files_assessed, 'file')} assessed"


def _catalog(each: CatalogAge) -> str:
    if each.problem:
        return f"{each.name}: it cannot be read"
    age = "" if each.age_days is None else f", the newest of {each.newest} ({counted(each.age_days, 'day')} ago)"
    return f"{each.name}: {counted(each.records, 'record')}{age}"


def _crawler(each: Crawler) -> str:
    doing = (_some(each.hosts) or "idle") if each.is_alive else f"silent since {_time(each.seen_at)}"
    return f"{each.name} on {each.machine}: {doing}"


def _some(names: Sequence[str]) -> str:
    return "; ".join(names[:3]) + (f"; and {len(names) - 3:,} more" if len(names) > 3 else "")


def _time(moment: datetime | None) -> str:
    return f"{moment.astimezone():%Y-%m-%d %H:%M %Z}" if moment else "an unknown time"
