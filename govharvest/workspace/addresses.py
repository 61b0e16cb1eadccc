"""What the workspace knows of one address."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime

from sqlalchemy import Connection, bindparam, false, func, select

from govharvest.workspace.examples import Specimen
from govharvest.workspace.labels import RULES_SAY, TEXT_DIGEST
from govharvest.workspace.schema import capture, file, frontier, harvest, link, payload

MOST_REDIRECTS = 30
_MOST_PAGES = 5


@dataclass(frozen=True, slots=True)
class Address:
    agency_id: int
    key: str
    url: str
    sha256: str | None  # None if it is gone, redirects or was never fetched
    charset: str
    media_type: str | None
    size: int | None
    redirect_key: str | None
    problem: str | None
    rules_say: str | None  # None if it has no assessment
    text_digest: str | None


@dataclass(frozen=True, slots=True)
class Visit:
    at: datetime
    status: int | None
    problem: str | None
    obstacle: str | None


def find(connection: Connection, agency_id: int, key: str) -> Address | None:
    own = file.c["agency_id", "key", "url", "sha256", "charset", "media_type"]
    problem = func.coalesce(file.c.fetch_problem, file.c.problem).label("problem")
    assessed = RULES_SAY.label("rules_say"), TEXT_DIGEST.label("text_digest")
    query = select(*own, payload.c.size, file.c.redirect_key, problem, *assessed).outerjoin(payload)
    row = connection.execute(query.where(file.c.agency_id == agency_id, file.c.key == key)).first()
    return Address(**row._asdict()) if row else None


def find_first(connection: Connection, agency_id: int, keys: Iterable[str]) -> Address | None:
    return next(filter(None, (find(connection, agency_id, key) for key in keys)), None)


def followed(connection: Connection, first: Address) -> list[Address]:
    """It and each address that it redirects to, as far as they are known."""
    steps = {first.key: (last := first)}
    while last.sha256 is None and last.redirect_key and last.redirect_key not in steps and len(steps) < MOST_REDIRECTS:
        if (target := find(connection, first.agency_id, last.redirect_key)) is None:
            break
        steps[target.key] = last = target
    return list(steps.values())


def last_visit(connection: Connection, agency_id: int, key: str) -> Visit | None:
    harvests = select(harvest.c.id).where(harvest.c.agency_id == agency_id)
    query = select(*capture.c["captured_at", "status", "problem", "obstacle"]).where(capture.c.harvest_id.in_(harvests))
    query = query.where(capture.c.key == key).order_by(capture.c.captured_at.desc(), capture.c.harvest_id)
    row = connection.execute(query).first()
    return Visit(*row) if row else None


def is_queued(connection: Connection, agency_id: int, key: str) -> bool:
    harvests = select(harvest.c.id).where(harvest.c.agency_id == agency_id, ~harvest.c.added)
    query = select(frontier.c.id).where(frontier.c.harvest_id.in_(harvests), frontier.c.key == key)
    return connection.execute(query.where(frontier.c.done == false())).first() is not None


def linking_pages(connection: Connection, agency_id: int, key: str) -> list[str]:
    query = select(file.c.url).join(link).where(link.c.key == key, file.c.agency_id + 0 == agency_id, file.c.key != key)
    return list(connection.execute(query.distinct().order_by(file.c.url).limit(_MOST_PAGES)).scalars())


def crawled_sources(connection: Connection, agency_id: int) -> set[str]:
    query = select(harvest.c.sources).where(harvest.c.agency_id == agency_id, ~harvest.c.added)
    return {source for sources in connection.execute(query).scalars() for source in sources}


def agencies_holding(connection: Connection, specimens: Iterable[Specimen]) -> set[int]:
    query = select(file.c.agency_id).where(file.c.sha256 == bindparam("sha256"))
    return {owner for each in specimens for owner in connection.execute(query, {"sha256": each.sha256}).scalars()}
