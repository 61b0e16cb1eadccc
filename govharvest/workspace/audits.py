"""Audits: the files that a sample is drawn from, and the samples that have been drawn."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from itertools import groupby

from sqlalchemy import Connection, func, insert, select

from engine.plain import from_plain, to_plain
from govharvest.workspace.examples import Specimen
from govharvest.workspace.labels import TEXT_DIGEST
from govharvest.workspace.schema import audit, file, publication, publication_file
from govharvest.workspace.streaming import streamed
from scope_rules.decision import ACCEPTED, SCOPES


@dataclass(frozen=True, slots=True)
class Unit:
    """One document, which may be at several addresses."""

    content: str
    agency_id: int
    key: str
    stratum: str  # "accepted" or "rejected"; or "special" or "decided", which are not sampled


@dataclass(frozen=True, slots=True)
class Drawn:
    specimen: Specimen
    stratum: str
    title: str | None
    part_of: str | None  # the head of the publication that it was grouped into


@dataclass(frozen=True, slots=True)
class Sample:
    seed: int
    confidence: float  # from 0 to 1
    agency: str | None
    populations: dict[str, int]  # by stratum
    drawn: tuple[Drawn, ...]


@dataclass(frozen=True, slots=True)
class Audit:
    id: int
    drawn_at: datetime
    sample: Sample


def units(connection: Connection, agency_ids: Sequence[int]) -> Iterator[Unit]:
    """A file that the rules reject and grouping rescues reaches the cataloguer, so it counts as accepted."""
    listed = select(publication_file.c.key).join(publication).where(publication.c.listed)
    content = func.coalesce(TEXT_DIGEST, file.c.sha256).label("content")
    rescued = listed.where(publication_file.c.sha256 == file.c.sha256).exists().label("rescued")
    query = select(content, *file.c["agency_id", "key", "outcome", "label_id"], rescued)
    query = query.where(file.c.agency_id.in_(agency_ids), file.c.outcome.in_(SCOPES), file.c.assessment.is_not(None))
    query = query.order_by(content, file.c.key, file.c.agency_id)
    for mark, rows in groupby(streamed(connection, query), lambda row: row.content):
        order = ("decided", "special", "accepted", "rejected")
        first = min(rows, key=lambda row: order.index(_stratum(*row[-3:])))
        yield Unit(mark, first.agency_id, first.key, _stratum(*first[-3:]))


def _stratum(outcome: str, label_id: int | None, rescued: bool) -> str:
    if label_id is not None:
        return "decided"
    return outcome if outcome == "special" else "accepted" if outcome in ACCEPTED or rescued else "rejected"


def add(connection: Connection, sample: Sample) -> Audit:
    now = datetime.now(UTC)
    added = connection.execute(insert(audit).values(drawn_at=now, sample=to_plain(sample)).returning(audit.c.id))
    return Audit(added.scalar_one(), now, sample)


def all_audits(connection: Connection) -> list[Audit]:
    rows = connection.execute(select(audit).order_by(audit.c.id))
    return [Audit(row.id, row.drawn_at, from_plain(Sample, row.sample)) for row in rows]
