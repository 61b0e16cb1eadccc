"""An agency's crawls, and what each came to."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from sqlalchemy import ColumnElement, Connection, Select, and_, func, select

from crawler.model import Role
from crawler.obstacles import Obstacle
from govharvest.workspace.harvests import Harvest
from govharvest.workspace.schema import capture, file, harvest, payload
from govharvest.workspace.streaming import streamed

# What was only guessed at, or only read for addresses, is missed by nobody.
_IS_REPORTED = capture.c.role.in_((Role.LINK, Role.SITEMAP, Role.STEP)) | and_(
    capture.c.role == Role.GUESS, capture.c.sha256.is_not(None), capture.c.obstacle.is_not(None)
)


@dataclass(frozen=True, slots=True)
class StoredCrawl:
    harvest: Harvest
    sources: tuple[str, ...]
    started_at: datetime
    finished_at: datetime | None
    ending: str | None


@dataclass(frozen=True, slots=True)
class Hindered:
    key: str
    url: str
    obstacle: Obstacle
    reason: str


def of_agency(connection: Connection, agency_id: int) -> list[StoredCrawl]:
    """Its crawls and imports, the earliest first."""
    rows = connection.execute(select(harvest).where(harvest.c.agency_id == agency_id, ~harvest.c.added).order_by("id"))
    return [
        StoredCrawl(Harvest(row.id, agency_id), tuple(row.sources), row.started_at, row.finished_at, row.ending)
        for row in rows
    ]


def count_obstacles(connection: Connection, of: Harvest) -> dict[Obstacle, int]:
    query = _hindered(of, capture.c.obstacle, func.count()).group_by(capture.c.obstacle).order_by(capture.c.obstacle)
    return {Obstacle(name): count for name, count in connection.execute(query)}


def hindered(connection: Connection, of: Harvest, by: Obstacle) -> Iterator[Hindered]:
    query = _hindered(of, capture.c.key, capture.c.url, func.coalesce(capture.c.problem, capture.c.remark))
    rows = streamed(connection, query.where(capture.c.obstacle == by).order_by(capture.c.key))
    return (Hindered(key, url, by, reason) for key, url, reason in rows)


def _hindered(of: Harvest, *columns: ColumnElement[Any]) -> Select[*tuple[Any, ...]]:
    return select(*columns).where(capture.c.harvest_id == of.id, capture.c.obstacle.is_not(None), _IS_REPORTED)


def fetched(connection: Connection, of: Harvest) -> tuple[int, int]:
    """How many whole copies it got, and their bytes."""
    query = select(func.count(), func.coalesce(func.sum(payload.c.size), 0)).select_from(capture.join(payload))
    count, size = connection.execute(query.where(capture.c.harvest_id == of.id)).one()
    return count, size


def count_requisites(connection: Connection, of: Harvest) -> tuple[int, int]:
    """How many it kept, and how many it could not."""
    tried = select(func.count(capture.c.sha256), func.count(capture.c.problem))
    kept, missed = connection.execute(
        tried.where(capture.c.harvest_id == of.id, capture.c.role == Role.REQUISITE)
    ).one()
    return kept, missed


def count_outcomes(connection: Connection, of: Harvest) -> dict[str | None, int]:
    """Of the files that it fetched, by what the rules now say of their addresses."""
    same_address = (file.c.agency_id == of.agency_id) & (file.c.key == capture.c.key)
    query = select(file.c.outcome, func.count()).select_from(capture.join(file, same_address))
    query = query.where(capture.c.harvest_id == of.id, capture.c.sha256.is_not(None), ~file.c.withheld)
    return dict(connection.execute(query.group_by(file.c.outcome).order_by(file.c.outcome)).all())
