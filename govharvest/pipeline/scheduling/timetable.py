"""Where each configured agency stands at a given moment."""

from dataclasses import dataclass
from datetime import UTC, datetime
from enum import StrEnum
from pathlib import Path

from sqlalchemy import Connection, select

from govharvest.pipeline.scheduling import task_locks
from govharvest.pipeline.scheduling.terms import Spent, Terms, retry_at, schedule_of, terms_of
from govharvest.workspace import scheduled_runs, schema
from govharvest.workspace.folder import Workspace
from govharvest.workspace.intervals import parse_length
from govharvest.workspace.scheduled_runs import FAILURES, History, Outcome, ScheduledRun, Task
from govharvest.workspace.settings import AgencySettings, Settings

AGENCY_TASKS = (Task.CRAWL, Task.REPORT, Task.BATCH, Task.ENTITIES, Task.DELIVERY)
_LEAST_REST = 0.25  # of the interval, so that a crawl that outlasts it does not run for ever
_LOOK_NAME = "due-last-run"
Histories = dict[tuple[str, str], History]


class State(StrEnum):
    OFF = "off"
    WAITING = "waiting"
    DUE = "due"
    OUTSIDE_HOURS = "outside_hours"
    RUNNING = "running"
    OVERDUE = "overdue"


@dataclass(frozen=True, slots=True)
class Standing:
    agency: str
    state: State
    every: str  # as the settings have it
    next_at: datetime | None  # when it may begin; in the past if it is due or overdue; None if it is off or running
    waits_for: str | None  # "interval", "budget", "retry" or "hours"
    running_since: datetime | None
    history: History

    @property
    def last_outcome(self) -> str | None:
        if self.history.latest and not self.history.latest.outcome and self.state != State.RUNNING:
            return Outcome.INTERRUPTED
        return last.outcome if (last := self.history.last_ended) else None

    @property
    def last_complete_at(self) -> datetime | None:
        return last.ended_at if (last := self.history.last_complete) else None

    @property
    def failures(self) -> int:
        return self.history.failures

    @property
    def problem(self) -> str | None:
        return last.problem if self.failures and (last := self.history.last_with(*FAILURES)) else None

    @property
    def warnings(self) -> list[str]:
        """They stand until the next complete crawl."""
        return last.details.get("warnings", []) if (last := self.history.last_complete) else []


def standings(workspace: Workspace, now: datetime, known: Histories | None = None) -> list[Standing]:
    """In the order of the settings."""
    settings, known = workspace.settings, histories(workspace) if known is None else known
    running, configured_at = _running(workspace, known), min(now, _changed_at(workspace.settings_path) or now)
    return [
        standing_of(
            settings, each, known.get((Task.CRAWL, each.name), History()), now, running.get(each.name), configured_at
        )
        for each in settings.agencies
    ]


def standing_of(
    settings: Settings,
    agency: AgencySettings,
    history: History,
    now: datetime,
    running_since: datetime | None = None,
    configured_at: datetime | None = None,
) -> Standing:
    """An agency that was never crawled has been due since `configured_at`."""
    terms, every = terms_of(settings.schedule, agency), schedule_of(settings.schedule, agency).every
    if running_since or not (terms.every and agency.seeds):
        return Standing(
            agency.name, State.RUNNING if running_since else State.OFF, every, None, None, running_since, history
        )
    due_at, waits_for = _due_at(settings, terms, history) or (configured_at or now, None)
    next_at = terms.hours.opening(due_at).opens_at
    if due_at > now:
        return Standing(agency.name, State.WAITING, every, next_at, waits_for, None, history)
    is_overdue = now - next_at > parse_length(settings.schedule.overdue_after).length
    if (opens_at := terms.hours.opening(now).opens_at) > now:
        state, next_at = (State.OVERDUE, next_at) if is_overdue else (State.OUTSIDE_HOURS, opens_at)
        return Standing(agency.name, state, every, next_at, "hours", None, history)
    return Standing(agency.name, State.OVERDUE if is_overdue else State.DUE, every, next_at, None, None, history)


def histories(workspace: Workspace) -> Histories:
    """By task and agency. What was run under an alias counts for the agency's present name."""
    with workspace.database.reading() as connection:
        stored = scheduled_runs.histories(connection)
    found: Histories = {}
    for (task, name), history in stored.items():
        agency = workspace.settings.agency(name) if task in AGENCY_TASKS else None
        key = task, agency.name if agency else name
        runs = sorted((*found.get(key, History()).runs, *history.runs), key=lambda run: run.id)
        found[key] = History(tuple(runs))
    return found


def note_a_look(workspace: Workspace) -> None:
    """So that a timer that has stopped can be told from one with nothing to do."""
    (path := workspace.root / "locks" / _LOOK_NAME).parent.mkdir(exist_ok=True)
    path.touch()


def last_look(workspace: Workspace) -> datetime | None:
    return _changed_at(workspace.root / "locks" / _LOOK_NAME)


def is_running(workspace: Workspace, run: ScheduledRun) -> bool:
    return run.ended_at is None and task_locks.is_held(workspace, run.task, run.agency)


def _due_at(settings: Settings, terms: Terms, history: History) -> tuple[datetime, str] | None:
    if (last := history.latest) is None or terms.every is None:
        return None
    if retry := retry_at(history, settings.schedule):
        times = [(retry, "retry")]
    else:
        began = datetime.fromisoformat(last.details["began"]) if "began" in last.details else last.started_at
        rested = (last.ended_at or began) + terms.every.length * _LEAST_REST
        times = [(max(terms.every.after(began, terms.hours.zone), rested), "interval")]
    if (spent := Spent.of(last.details)) and terms.is_used_up(spent):
        times.append((terms.renewal(spent), "budget"))
    return max(times)


def _running(workspace: Workspace, known: Histories) -> dict[str, datetime]:
    """With crawls that were started by hand. Only the locks of what is unfinished are tried."""
    running = {
        name: history.latest.started_at
        for (task, name), history in known.items()
        if task == Task.CRAWL and history.latest and is_running(workspace, history.latest)
    }
    with workspace.database.reading() as connection:
        unfinished = _unfinished(connection)
    for agency_id, name, started_at in unfinished:
        if (agency := workspace.settings.agency(name)) and workspace.is_worked_on(agency_id):
            running.setdefault(agency.name, started_at)
    return running


def _unfinished(connection: Connection) -> list[tuple[int, str, datetime]]:
    harvest, agency = schema.harvest.c, schema.agency.c
    query = select(agency.id, agency.name, harvest.started_at).join_from(schema.agency, schema.harvest)
    query = query.where(harvest.finished_at.is_(None), harvest.ending.is_(None)).order_by(harvest.id.desc())
    return [(row.id, row.name, row.started_at) for row in connection.execute(query)]


def _changed_at(path: Path) -> datetime | None:
    return datetime.fromtimestamp(path.stat().st_mtime, UTC) if path.exists() else None
