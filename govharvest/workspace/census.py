"""Counts of an agency's publications, and of a harvest's files, that load none of them."""

from collections import Counter
from collections.abc import Iterator
from datetime import datetime
from typing import NamedTuple

from sqlalchemy import Connection, func, select

from govharvest.workspace import readings
from govharvest.workspace.harvests import Harvest
from govharvest.workspace.reviews import PRESENT_ID
from govharvest.workspace.schema import capture, file, publication, reading, review


class Facets(NamedTuple):
    verdict: str
    kind: str | None
    year: int | None
    format: str
    change: str


class Visit(NamedTuple):
    """An address that a harvest tried, and how far its file has come."""

    url: str
    captured_at: datetime
    sha256: str | None
    redirect_key: str | None
    problem: str | None
    role: str
    file_id: int | None
    is_read: bool
    outcome: str | None
    file_problem: str | None


_FACETS = (
    publication.c.verdict["verdict"].as_string().label("its_verdict"),
    publication.c.scope_decision["kind"].as_string().label("kind"),
    publication.c.metadata["year"].as_integer().label("year"),
    publication.c.format,
    publication.c.change,
)
_IS_READ = select(reading.c.sha256).where(readings.OF_FILE).exists()


def count_publications(connection: Connection, agency_id: int) -> Counter[Facets]:
    query = select(func.count(), *_FACETS).where(publication.c.agency_id == agency_id, publication.c.listed)
    rows = connection.execute(query.group_by(*_FACETS).order_by(*_FACETS))
    return Counter({Facets(*facets): count for count, *facets in rows})


def with_reviews(connection: Connection, agency_id: int) -> Iterator[tuple[str, list[str], Facets]]:
    """The id, the matched records and the facets of each listed publication that has ever been decided on."""
    decided = select(PRESENT_ID).join_from(review, publication).correlate(None)
    own = (publication.c.agency_id + 0 == agency_id) & publication.c.listed  # "+ 0": start from the reviews
    query = select(publication.c.id, publication.c.verdict["records"], *_FACETS).order_by(publication.c.id)
    for id, records, *facets in connection.execute(query.where(own, publication.c.id.in_(decided))):
        yield id, records, Facets(*facets)


def count_stages(connection: Connection, of: Harvest) -> tuple[int, int, int]:
    """How many files it has fetched, and how many of those are read, and assessed."""
    fetched = file.c.agency_id == of.agency_id, file.c.tried_in == of.id, file.c.sha256.is_not(None)
    is_read = file.c.outcome.is_not(None) | _IS_READ
    query = select(func.count(), func.count().filter(is_read), func.count(file.c.outcome))
    files, read, assessed = connection.execute(query.where(*fetched, file.c.fetch_problem.is_(None))).one()
    return files, read, assessed


def latest_visits(connection: Connection, of: Harvest, most: int) -> list[Visit]:
    latest = select(capture).where(capture.c.harvest_id == of.id).order_by(capture.c.captured_at.desc(), capture.c.key)
    tried = latest.limit(most).subquery()
    its_file = (file.c.agency_id == of.agency_id) & (file.c.key == tried.c.key) & (file.c.sha256 == tried.c.sha256)
    own = tried.c["url", "captured_at", "sha256", "redirect_key", "problem", "role"]
    query = select(*own, file.c.id, _IS_READ, file.c.outcome, file.c.problem).outerjoin_from(tried, file, its_file)
    return [Visit._make(row) for row in connection.execute(query.order_by(tried.c.captured_at.desc(), tried.c.key))]
