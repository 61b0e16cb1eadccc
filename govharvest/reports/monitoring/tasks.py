"""How the tasks of `due` other than crawls stand."""

from collections.abc import Collection
from dataclasses import dataclass
from datetime import datetime

from govharvest.pipeline.scheduling.catalog_updates import source_name
from govharvest.pipeline.scheduling.timetable import AGENCY_TASKS, Histories, is_running
from govharvest.workspace.folder import Workspace
from govharvest.workspace.intervals import parse_interval
from govharvest.workspace.schedule_settings import NONE
from govharvest.workspace.scheduled_runs import FAILURES, History, Outcome, Task
from govharvest.workspace.settings import Settings


@dataclass(frozen=True, slots=True)
class TaskStatus:
    """The fields are keys of `status --json`."""

    task: str
    subject: str  # an agency, a catalog's source, a digest's channel, or nothing
    running_since: datetime | None
    last_outcome: str | None
    last_complete_at: datetime | None
    failures: int
    problem: str | None


def task_statuses(
    workspace: Workspace, known: Histories, agencies: Collection[str], *, shared: bool
) -> list[TaskStatus]:
    """Those of these agencies, and perhaps those of no agency. What the settings no longer ask for is left out."""
    return [
        _status(workspace, task, subject, history)
        for (task, subject), history in sorted(known.items())
        if task not in (Task.CRAWL, Task.DELIVERY)
        and (subject in agencies if task in AGENCY_TASKS else shared)
        and _is_asked_for(workspace.settings, task, subject)
    ]


def _is_asked_for(settings: Settings, task: str, subject: str) -> bool:
    schedule = settings.schedule
    if task == Task.CATALOG:
        sources = (each for each in settings.catalog_sources if parse_interval(each.every or schedule.every))
        return subject in map(source_name, sources)
    asked: dict[str, bool] = {
        Task.DIGEST: subject in settings.digest.channels,
        Task.RULES: parse_interval(schedule.rules_every) is not None,
        Task.REPORT: schedule.report != NONE,
        Task.BATCH: schedule.batch != NONE,
        Task.ENTITIES: settings.entities.after_run,
    }
    return asked.get(task, True)


def _status(workspace: Workspace, task: str, subject: str, history: History) -> TaskStatus:
    latest, complete, failed = history.latest, history.last_complete, history.last_with(*FAILURES)
    since = latest.started_at if latest and is_running(workspace, latest) else None
    last = history.last_ended if since else latest
    return TaskStatus(
        task=task,
        subject=subject,
        running_since=since,
        last_outcome=(last.outcome or Outcome.INTERRUPTED) if last else None,
        last_complete_at=complete.ended_at if complete else None,
        failures=history.failures,
        problem=failed.problem if failed and history.failures else None,
    )
