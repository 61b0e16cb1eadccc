"""All that `status` and `metrics` tell, at one moment."""

from dataclasses import dataclass, fields, is_dataclass
from datetime import date, datetime
from typing import Any

from govharvest.pipeline.scheduling.timetable import State, histories, last_look
from govharvest.reports import cautions
from govharvest.reports.monitoring.agencies import AgencyStatus, agency_statuses
from govharvest.reports.monitoring.catalogs import CatalogAge, catalog_ages
from govharvest.reports.monitoring.tasks import TaskStatus, task_statuses
from govharvest.reports.values import Json
from govharvest.workspace import fleet
from govharvest.workspace.folder import Workspace


@dataclass(frozen=True)
class Status:
    at: datetime
    due_last_run_at: datetime | None
    agencies: list[AgencyStatus]
    tasks: list[TaskStatus]
    catalogs: list[CatalogAge]
    crawlers: list[fleet.Crawler]
    warnings: list[str]  # about no one agency

    def in_state(self, *states: State) -> list[AgencyStatus]:
        return [each for each in self.agencies if each.state in states]

    @property
    def failing(self) -> list[AgencyStatus]:
        return [each for each in self.agencies if each.failures]

    @property
    def failing_tasks(self) -> list[TaskStatus]:
        return [each for each in self.tasks if each.failures]

    @property
    def paused(self) -> list[AgencyStatus]:
        return [each for each in self.agencies if each.paused_by]

    @property
    def is_healthy(self) -> bool:
        return not (self.in_state(State.OVERDUE) or self.failing or self.failing_tasks)

    @property
    def counts(self) -> dict[str, int]:
        return {
            "agencies": len(self.agencies),
            **{state.value: len(self.in_state(state)) for state in State},
            "paused": len(self.paused),
            "failing": len(self.failing),
            "failing_tasks": len(self.failing_tasks),
            "awaiting_review": sum(each.awaiting_review for each in self.agencies),
        }


def status_of(workspace: Workspace, now: datetime, agency: str | None = None) -> Status:
    known = histories(workspace)
    agencies = agency_statuses(workspace, now, known, agency)
    tasks = task_statuses(workspace, known, {each.name for each in agencies if each.every}, shared=agency is None)
    catalogs = catalog_ages(workspace, now.date())
    with workspace.database.reading() as connection:
        crawlers = fleet.crawlers(connection)
    warnings = [
        *cautions.missing_catalog(workspace),
        *filter(None, (each.trouble for each in catalogs)),
        *(f"The crawler {each.name} on {each.machine} has fallen silent." for each in crawlers if not each.is_alive),
    ]
    return Status(now, last_look(workspace), agencies, tasks, catalogs, crawlers, warnings)


def status_value(status: Status) -> Json:
    return {"healthy": status.is_healthy, "counts": status.counts, **_plain(status)}


def _plain(value: Any) -> Any:
    if is_dataclass(value):
        return {each.name: _plain(getattr(value, each.name)) for each in fields(value)}
    if isinstance(value, date):
        return value.isoformat(timespec="seconds") if isinstance(value, datetime) else value.isoformat()
    return list(map(_plain, value)) if isinstance(value, list | tuple) else value
