"""What `due` has begun, and how each ended."""

import socket
from collections import defaultdict
from collections.abc import Collection, Iterable
from dataclasses import dataclass
from datetime import datetime
from enum import StrEnum
from typing import Any

from sqlalchemy import ColumnElement, Connection, Select, and_, case, func, insert, select, update

from govharvest.workspace.schema import scheduled_run

_RUN = scheduled_run.c


class Task(StrEnum):
    CATALOG = "catalog"
    RULES = "rules"
    CRAWL = "crawl"
    REPORT = "report"
    BATCH = "batch"
    ENTITIES = "entities"
    DIGEST = "digest"
    DELIVERY = "delivery"  # no task of its own, but the record that a batch's file has been written


class Outcome(StrEnum):
    COMPLETE = "complete"
    PAUSED = "paused"  # by its hours, its budget or its turn
    POSTPONED = "postponed"  # another command had its lock
    INTERRUPTED = "interrupted"  # `due` itself was stopped or killed
    FAILED = "failed"
    CRASHED = "crashed"  # its process ended without a word


FAILURES = (Outcome.FAILED, Outcome.CRASHED)


@dataclass(frozen=True, slots=True)
class ScheduledRun:
    id: int
    task: str
    agency: str  # or a catalog's source, a digest's channel, or nothing
    machine: str
    started_at: datetime
    ended_at: datetime | None
    outcome: str | None
    problem: str | None
    details: dict[str, Any]
    told: list[str]


@dataclass(frozen=True, slots=True)
class History:
    """The runs of one task for one agency, the earliest first, from the last that was complete."""

    runs: tuple[ScheduledRun, ...] = ()

    @property
    def latest(self) -> ScheduledRun | None:
        return self.runs[-1] if self.runs else None

    @property
    def last_ended(self) -> ScheduledRun | None:
        return self.last_with(*Outcome)

    @property
    def last_complete(self) -> ScheduledRun | None:
        return self.last_with(Outcome.COMPLETE)

    @property
    def failures(self) -> int:
        """In a row: since the last run that did its work."""
        worked = self.last_with(Outcome.COMPLETE, Outcome.PAUSED)
        return sum(each.outcome in FAILURES for each in self.runs if not worked or each.id > worked.id)

    def last_with(self, *outcomes: Outcome) -> ScheduledRun | None:
        return next((each for each in reversed(self.runs) if each.outcome in outcomes), None)


def begin(connection: Connection, task: Task, agency: str, at: datetime, details: dict[str, Any] | None = None) -> int:
    row = {"task": task.value, "agency": agency, "machine": socket.gethostname(), "started_at": at}
    added = insert(scheduled_run).values(**row, details=details or {}, told=[]).returning(_RUN.id)
    run_id: int = connection.execute(added).scalar_one()
    return run_id


def end(
    connection: Connection,
    run_id: int,
    at: datetime,
    outcome: Outcome,
    problem: str | None = None,
    details: dict[str, Any] | None = None,
) -> ScheduledRun:
    """The details are added to those that it began with."""
    before = connection.execute(select(_RUN.details).where(_RUN.id == run_id)).scalar_one()
    values = {"ended_at": at, "outcome": outcome.value, "problem": problem, "details": before | (details or {})}
    connection.execute(update(scheduled_run).where(_RUN.id == run_id).values(values))
    return by_id(connection, run_id)


def by_id(connection: Connection, run_id: int) -> ScheduledRun:
    return _runs(connection, _where(_RUN.id == run_id))[0]


def latest_id(connection: Connection, task: str, agency: str) -> int:
    return connection.scalar(select(func.max(_RUN.id)).where(_RUN.task == str(task), _RUN.agency == agency)) or 0


def histories(connection: Connection) -> dict[tuple[str, str], History]:
    """By task and agency."""
    since = func.coalesce(func.max(case((_RUN.outcome == Outcome.COMPLETE.value, _RUN.id))), 0).label("since")
    last = select(_RUN.task, _RUN.agency, since).group_by(_RUN.task, _RUN.agency).subquery()
    recent = and_(_RUN.task == last.c.task, _RUN.agency == last.c.agency, _RUN.id >= last.c.since)
    found = defaultdict(list)
    for run in _runs(connection, select(scheduled_run).join(last, recent)):
        found[run.task, run.agency].append(run)
    return {key: History(tuple(runs)) for key, runs in found.items()}


def completed(connection: Connection, task: Task, names: Collection[str] | None = None) -> list[ScheduledRun]:
    query = _where(_RUN.task == task.value, _RUN.outcome == Outcome.COMPLETE.value)
    return _runs(connection, query if names is None else query.where(_RUN.agency.in_(names)))


def unended(connection: Connection) -> list[ScheduledRun]:
    return _runs(connection, _where(_RUN.ended_at.is_(None)))


def ended_since(connection: Connection, moment: datetime) -> list[ScheduledRun]:
    return _runs(connection, _where(_RUN.ended_at >= moment))


def note_told(connection: Connection, run_ids: Iterable[int], channel: str) -> None:
    for run_id in run_ids:
        told = sorted({*by_id(connection, run_id).told, channel})
        connection.execute(update(scheduled_run).where(_RUN.id == run_id).values(told=told))


def _where(*conditions: ColumnElement[bool]) -> Select[Any]:
    return select(scheduled_run).where(*conditions)


def _runs(connection: Connection, query: Select[Any]) -> list[ScheduledRun]:
    return [ScheduledRun(**row) for row in connection.execute(query.order_by(_RUN.id)).mappings()]
