"""Figures for every agency at once, each in one pass."""

from collections import Counter
from collections.abc import Collection
from dataclasses import dataclass
from datetime import datetime

from sqlalchemy import Connection, exists, func, select

from crawler.model import Ending
from govharvest.workspace import reviews
from govharvest.workspace.schema import file, harvest, publication, review


@dataclass(frozen=True, slots=True)
class PastHarvest:
    id: int
    agency_id: int
    started_at: datetime
    finished_at: datetime | None
    ending: str | None


def latest_harvests(connection: Connection, *, complete: bool = False) -> dict[int, PastHarvest]:
    """By agency. Single files that a person added do not count."""
    latest = select(func.max(harvest.c.id)).where(~harvest.c.added).group_by(harvest.c.agency_id)
    if complete:
        ending = func.coalesce(harvest.c.ending, Ending.COMPLETE.value)  # the first formats kept none
        latest = latest.where(harvest.c.finished_at.is_not(None), ending == Ending.COMPLETE.value)
    columns = (harvest.c[name] for name in PastHarvest.__slots__)
    rows = connection.execute(select(*columns).where(harvest.c.id.in_(latest.correlate(None))))
    return {row.agency_id: PastHarvest(*row) for row in rows}


def assessed_files(connection: Connection, agency_id: int | None = None) -> Counter[int]:
    """Grouped as an index is, so that no row is read."""
    query = select(file.c.agency_id, func.count()).where(file.c.outcome.is_not(None))
    query = query.where(file.c.agency_id == agency_id) if agency_id else query
    counts: Counter[int] = Counter()
    for owner, count in connection.execute(query.group_by(file.c.outcome, file.c.agency_id)):
        counts[owner] += count
    return counts


def undecided(connection: Connection, verdicts: Collection[str], agency_id: int | None = None) -> Counter[int]:
    """The listed publications with these stored verdicts, on which no decision stands."""
    wanted = publication.c.listed & publication.c.verdict["verdict"].as_string().in_(verdicts)
    wanted &= publication.c.agency_id == agency_id if agency_id else True
    merged = publication.alias()
    reviewed = select(func.coalesce(merged.c.merged_into, merged.c.id)).join_from(review, merged)
    untouched = ~exists().where(review.c.publication_id == publication.c.id) & ~exists().where(
        merged.c.merged_into == publication.c.id, review.c.publication_id == merged.c.id
    )
    query = select(publication.c.agency_id, func.count()).where(wanted, untouched).group_by(publication.c.agency_id)
    counts: Counter[int] = Counter(dict(connection.execute(query).all()))
    # Few were only corrected, or had a decision taken back, so their histories can be read.
    reopened = publication.c.id.in_(reviewed.where(review.c.state == reviews.UNREVIEWED))
    for id, owner in connection.execute(
        select(publication.c.id, publication.c.agency_id).where(reopened, wanted)
    ).all():
        counts[owner] += reviews.state_of(reviews.on(connection, id)) == reviews.UNREVIEWED
    return counts
