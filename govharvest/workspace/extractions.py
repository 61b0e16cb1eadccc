"""The stored results of extractors, by content."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass

from sqlalchemy import Connection, bindparam, delete, func, insert, select, update

from engine.extractors.outcomes import Outcome, Status
from govharvest.workspace.schema import attachment, extraction


@dataclass(frozen=True, slots=True)
class Made:
    """An outcome, and what it was made under."""

    version: str
    key: str | None
    outcome: Outcome


def store(connection: Connection, sha256: str, made: Mapping[str, Made]) -> None:
    """By the extractor's name, in place of what each had."""
    connection.execute(delete(extraction).where(extraction.c.sha256 == sha256, extraction.c.extractor.in_(list(made))))
    for name, each in made.items():
        outcome = each.outcome
        row = insert(extraction).values(
            sha256=sha256,
            extractor=name,
            version=each.version,
            key=each.key,
            provisional=not outcome.lasting,
            status=outcome.status,
            reason=outcome.reason,
            seconds=outcome.seconds,
            result=outcome.packed,
        )
        stored = connection.execute(row.returning(extraction.c.id)).scalar_one()
        if files := [{"extraction_id": stored, "name": name, "content": data} for name, data in outcome.files.items()]:
            connection.execute(insert(attachment), files)


def made_of(connection: Connection, sha256: str) -> dict[str, Made]:
    """By the extractor's name, without their results and files."""
    columns = extraction.c["extractor", "version", "key", "status", "reason", "seconds", "provisional"]
    rows = connection.execute(select(*columns).where(extraction.c.sha256 == sha256).order_by(extraction.c.extractor))
    return {
        row.extractor: Made(row.version, row.key, Outcome(row.status, row.reason, row.seconds, not row.provisional))
        for row in rows
    }


def results_of(connection: Connection, sha256: str, extractors: Collection[str]) -> dict[str, bytes | None]:
    query = select(extraction.c.extractor, extraction.c.result).where(extraction.c.sha256 == sha256)
    query = query.where(extraction.c.extractor.in_(extractors)).order_by(extraction.c.extractor)
    return dict(connection.execute(query).all())


def files_of(connection: Connection, sha256: str, extractor: str) -> dict[str, bytes]:
    query = select(attachment.c.name, attachment.c.content).join(extraction)
    query = query.where(extraction.c.sha256 == sha256, extraction.c.extractor == extractor)
    return dict(connection.execute(query.order_by(attachment.c.name)).all())


def release(connection: Connection, hashes: Collection[str]) -> None:
    """Their batch has come to its end, so the next one tries again what may go better then."""
    if hashes:
        held = (extraction.c.sha256 == bindparam("content")) & extraction.c.provisional
        connection.execute(update(extraction).where(held).values(key=None), [{"content": each} for each in hashes])


def spoil(connection: Connection, sha256: str, extractors: Collection[str]) -> None:
    """So that they are made again."""
    damaged = (extraction.c.sha256 == sha256) & extraction.c.extractor.in_(extractors)
    connection.execute(update(extraction).where(damaged).values(key=None))


def forget(connection: Connection, extractor: str) -> int:
    """A skip takes each result's place, by which the indexes hear of it. Returns how many there were."""
    query = select(extraction.c.sha256).where(extraction.c.extractor == extractor, extraction.c.status != "skipped")
    for sha256 in (hashes := connection.execute(query.order_by(extraction.c.id)).scalars().all()):
        store(connection, sha256, {extractor: Made("", None, Outcome("skipped", "its result was forgotten"))})
    return len(hashes)


def totals(connection: Connection) -> list[tuple[str, Status, int, float]]:
    """For each extractor and status: how many contents, and their seconds."""
    by = extraction.c.extractor, extraction.c.status
    query = select(*by, func.count(), func.sum(extraction.c.seconds)).group_by(*by).order_by(*by)
    return [(name, status, count, seconds) for name, status, count, seconds in connection.execute(query)]


def attached(connection: Connection, sha256: str, extractor: str, name: str) -> bytes | None:
    query = select(attachment.c.content).join(extraction).where(attachment.c.name == name)
    query = query.where(extraction.c.sha256 == sha256, extraction.c.extractor == extractor)
    return connection.execute(query).scalar()
