"""Claiming a job so that no other `due` runs it, and recording how it ended."""

from collections.abc import Collection
from contextlib import ExitStack, suppress
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from typing import Any

from filelock import FileLock, Timeout
from sqlalchemy import Connection, func, select

from govharvest.errors import WorkspaceBusy
from govharvest.pipeline.scheduling import task_locks
from govharvest.pipeline.scheduling.jobs import Job, Result, title_of
from govharvest.pipeline.scheduling.terms import Spent, terms_of
from govharvest.workspace import scheduled_runs
from govharvest.workspace.folder import Workspace
from govharvest.workspace.scheduled_runs import FAILURES, Outcome, ScheduledRun, Task
from govharvest.workspace.schema import agency, capture, harvest

_ONE_AT_A_TIME = (Task.CATALOG, Task.ENTITIES)
_FAILURES_BETWEEN_REMINDERS = 7


class NoSlot(Exception):
    pass


@dataclass(frozen=True, slots=True)
class Claim:
    job: Job
    run: ScheduledRun
    locks: ExitStack


def claim(workspace: Workspace, job: Job) -> Claim | None:
    """None if another `due` has it, or has had it since the job was found to be due."""
    with suppress(WorkspaceBusy), ExitStack() as locks:
        locks.enter_context(_slot(workspace, job.task))
        locks.enter_context(task_locks.holding(workspace, *job.key))
        seen, now = job.history.latest, datetime.now(UTC)
        with workspace.database.writing() as connection:
            if (seen and not seen.ended_at) or scheduled_runs.latest_id(connection, *job.key) > (
                seen.id if seen else 0
            ):
                return None
            run_id = scheduled_runs.begin(connection, job.task, job.name, now, _first_details(workspace, job, now))
            run = scheduled_runs.by_id(connection, run_id)
        return Claim(job, run, locks.pop_all())
    return None


def record(workspace: Workspace, claimed: Claim, result: Result) -> ScheduledRun:
    now, details = datetime.now(UTC), result.details | _to_tell(claimed.job, result)
    with workspace.database.writing() as connection:
        if claimed.job.task == Task.CRAWL:
            details |= _spending(connection, claimed.run, now, result.details.get("allowed", {}))
        return scheduled_runs.end(connection, claimed.run.id, now, result.outcome, result.problem, details)


def end_the_abandoned(workspace: Workspace, in_hand: Collection[int]) -> None:
    """Those of a `due` that was killed. What they fetched still counts against the budget."""
    with workspace.database.reading() as connection:
        unended = [run for run in scheduled_runs.unended(connection) if run.id not in in_hand]
    for run in unended:
        lock = task_locks.holding(workspace, run.task, run.agency)
        with suppress(WorkspaceBusy), lock, workspace.database.writing() as connection:
            if scheduled_runs.by_id(connection, run.id).ended_at is None:
                is_crawl = run.task == Task.CRAWL
                ended_at = (_captured(connection, run)[1] if is_crawl else None) or run.started_at
                details = _spending(connection, run, ended_at, {}) if is_crawl else {}
                scheduled_runs.end(connection, run.id, ended_at, Outcome.INTERRUPTED, details=details)


def _slot(workspace: Workspace, task: Task) -> ExitStack:
    """Each kind of task has its own, so that long crawls hold up no report or digest. They are this machine's."""
    folder, held = workspace.root / "locks", ExitStack()
    folder.mkdir(exist_ok=True)
    for number in range(1 if task in _ONE_AT_A_TIME else workspace.settings.schedule.parallel):
        with suppress(Timeout):
            held.enter_context(FileLock(folder / f"slot-{task}-{number}.lock").acquire(blocking=False))
            return held
    raise NoSlot


def _first_details(workspace: Workspace, job: Job, now: datetime) -> dict[str, Any]:
    if job.task != Task.CRAWL or not (settings := workspace.settings.agency(job.name)):
        return {"mark": job.mark}
    terms = terms_of(workspace.settings.schedule, settings)
    return (Spent(now) if job.forced else terms.spent(job.history, now)).as_details


def _spending(connection: Connection, run: ScheduledRun, until: datetime, allowed: dict[str, Any]) -> dict[str, Any]:
    """`allowed` is the limit that stopped it, which is spent even where some requests left no capture."""
    before, (pages, _) = Spent.of(run.details) or Spent(run.started_at), _captured(connection, run)
    seconds = max((until - run.started_at).total_seconds(), allowed.get("seconds", 0))
    spent = replace(before, pages=before.pages + max(pages, allowed.get("pages", 0)), seconds=before.seconds + seconds)
    return {"pages": pages} | spent.as_details


def _captured(connection: Connection, run: ScheduledRun) -> tuple[int, datetime | None]:
    """How many addresses since it began, and when the last."""
    open_since = harvest.c.finished_at.is_(None) | (harvest.c.finished_at >= run.started_at)
    harvests = select(harvest.c.id).join(agency).where(agency.c.name == run.agency, open_since)
    within = capture.c.harvest_id.in_(harvests), capture.c.captured_at >= run.started_at
    count, last = connection.execute(select(func.count(), func.max(capture.c.captured_at)).where(*within)).one()
    return count, last


def _to_tell(job: Job, result: Result) -> dict[str, Any]:
    """Of a run of failures, the first, every seventh after it, and its end."""
    title, before = title_of(*job.key), job.history.failures
    if result.outcome in FAILURES and not before % _FAILURES_BETWEEN_REMINDERS:
        failed = f"has failed {before + 1} times in a row" if before else "failed"
        return {"attention": [f"{title} {failed}: {result.problem}"]}
    if before and result.outcome in (Outcome.COMPLETE, Outcome.PAUSED) and job.task != Task.DIGEST:
        return {"news": [f"{title} works again.", *result.details.get("news", ())]}
    return {}
