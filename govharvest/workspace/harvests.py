"""Harvests: beginning, resuming and ending one, and what it has captured."""

import secrets
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import TypedDict

from sqlalchemy import ColumnElement, Connection, delete, exists, false, func, insert, literal, select, update

from crawler.model import Ending, Role
from crawler.obstacles import Obstacle
from govharvest.workspace.schema import archive, capture, frontier, harvest, payload

FAILED = "failed"  # the ending of a harvest with a source that could not be had


@dataclass(frozen=True, slots=True)
class Harvest:
    id: int
    agency_id: int


class Reach(TypedDict):
    """The settings that decide what a crawl may fetch. They are stored, and are keys of the crawl report."""

    hosts: list[str]
    subdomains: bool
    paths: list[str]
    exclude: list[str]
    document_hops: int
    javascript: bool
    recipes: list[str]


def archive_prefix(agency_id: int) -> str:
    """WARC files are named for their agency, so that only the run that holds its lock ever touches them."""
    return f"agency{agency_id:05}"


def guest_prefix(agency_id: int) -> str:
    """A new one, for a crawler that joins the agency's crawl from another machine."""
    return f"{archive_prefix(agency_id)}_{secrets.token_hex(4)}"


def agency_prefix_of(prefix: str) -> str:
    return prefix.partition("_")[0]


def begin(connection: Connection, agency_id: int, sources: Sequence[str], *, added: bool = False) -> Harvest:
    row = {"agency_id": agency_id, "sources": sorted(sources), "started_at": datetime.now(UTC), "added": added}
    return Harvest(connection.execute(insert(harvest).values(row).returning(harvest.c.id)).scalar_one(), agency_id)


def of_sources(connection: Connection, agency_id: int, sources: Sequence[str]) -> dict[Harvest, bool]:
    """The harvests of just these sources, each with whether it is finished."""
    rows = connection.execute(select(harvest).where(harvest.c.agency_id == agency_id, ~harvest.c.added).order_by("id"))
    return {Harvest(row.id, agency_id): row.finished_at is not None for row in rows if row.sources == sorted(sources)}


def latest_id(connection: Connection, agency_id: int) -> int:
    return connection.execute(select(func.max(harvest.c.id)).where(harvest.c.agency_id == agency_id)).scalar() or 0


def latest_is_finished(connection: Connection, agency_id: int) -> bool:
    query = select(harvest.c.finished_at).where(harvest.c.agency_id == agency_id, ~harvest.c.added)
    return all(connection.execute(query.order_by(harvest.c.id.desc()).limit(1)).scalars())


def queue_failures_again(connection: Connection, resumed: Harvest) -> None:
    """What an outage may have cost. Once only and at the back of the queue, or they could take every run's budget."""
    may_pass = capture.c.status.is_(None) | (capture.c.status >= 500) | capture.c.status.in_((200, 408))
    passing = (may_pass & capture.c.obstacle.in_((Obstacle.FAILED, Obstacle.RECIPE))) | (capture.c.status == 429)
    passing |= capture.c.status.is_(None) & (capture.c.obstacle == Obstacle.CHALLENGED)  # these were never asked for
    failed = select(capture.c.key).where(capture.c.harvest_id == resumed.id, capture.c.problem.is_not(None), passing)
    _queue_again(connection, resumed, ~frontier.c.second_try & frontier.c.key.in_(failed), second_try=True)


def queue_hindered_again(connection: Connection, resumed: Harvest, by: Sequence[Obstacle]) -> None:
    hindered = select(capture.c.key).where(capture.c.harvest_id == resumed.id, capture.c.obstacle.in_(by))
    _queue_again(connection, resumed, frontier.c.key.in_(hindered), second_try=False)


def _queue_again(connection: Connection, within: Harvest, which: ColumnElement[bool], *, second_try: bool) -> None:
    taken_out = delete(frontier).where(frontier.c.harvest_id == within.id, which).returning(frontier)
    rows = sorted(connection.execute(taken_out).mappings(), key=lambda row: row["id"])
    if queued := [{name: row[name] for name in row if name != "id"} for row in rows]:
        connection.execute(insert(frontier), [row | {"done": False, "second_try": second_try} for row in queued])


def reach(connection: Connection, of: Harvest) -> Reach | None:
    """That of its latest sitting. Imports have none, and nor have the crawls of formats before 4."""
    stored: Reach | None = connection.execute(select(harvest.c.reach).where(harvest.c.id == of.id)).scalar()
    return stored


def note_reach(connection: Connection, of: Harvest, now: Reach) -> None:
    connection.execute(update(harvest).where(harvest.c.id == of.id).values(reach=now))


def note_ending(connection: Connection, of: Harvest, ending: str | None) -> None:
    """None as it begins to fetch again."""
    stalled = func.coalesce(harvest.c.stalled_since, literal(datetime.now(UTC), harvest.c.stalled_since.type))
    values = {"stalled_since": stalled if ending == Ending.OUTAGE else None} if ending else {}
    connection.execute(update(harvest).where(harvest.c.id == of.id).values(ending=ending, **values))


def times(connection: Connection, of: Harvest) -> tuple[datetime, datetime | None]:
    """When it began, and since when outages have kept it from ending."""
    row = connection.execute(select(harvest.c.started_at, harvest.c.stalled_since).where(harvest.c.id == of.id)).one()
    return row.started_at, row.stalled_since


def finish(connection: Connection, ended: Harvest) -> None:
    connection.execute(update(harvest).where(harvest.c.id == ended.id).values(finished_at=datetime.now(UTC)))
    connection.execute(delete(frontier).where(frontier.c.harvest_id == ended.id))


def tally(connection: Connection, of: Harvest) -> tuple[int, int]:
    """How many addresses it has captured, and how many wait in its queue."""
    captured = select(func.count()).where(capture.c.harvest_id == of.id)
    waiting = select(func.count()).where(frontier.c.harvest_id == of.id, frontier.c.done == false())
    return connection.execute(captured).scalar_one(), connection.execute(waiting).scalar_one()


def has_or_awaits_files(connection: Connection, of: Harvest) -> bool:
    had = capture.c.harvest_id == of.id, capture.c.role == Role.LINK, capture.c.sha256.is_not(None)
    waits = frontier.c.harvest_id == of.id, frontier.c.done == false(), frontier.c.role != Role.GUESS
    return bool(connection.execute(select(exists().where(*had) | exists().where(*waits))).scalar())


def archives_with_copies(connection: Connection) -> list[str]:
    return list(connection.execute(select(payload.c.archive).distinct().order_by(payload.c.archive)).scalars())


def committed_ends(connection: Connection, prefix: str = "") -> dict[str, int]:
    query = (
        select(archive).where(archive.c.name >= prefix, archive.c.name < prefix + "\x7f") if prefix else select(archive)
    )
    return {row.name: row.committed_end for row in connection.execute(query)}
