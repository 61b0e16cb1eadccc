"""The stored results of extractors, by content."""

from collections.abc import Mapping
from dataclasses import dataclass

from sqlalchemy import Connection, delete, insert, select

from engine.extractors.outcomes import Outcome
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


def attached(connection: Connection, sha256: str, extractor: str, name: str) -> bytes | None:
    query = select(attachment.c.content).join(extraction).where(attachment.c.name == name)
    query = query.where(extraction.c.sha256 == sha256, extraction.c.extractor == extractor)
    return connection.execute(query).scalar()
