"""Named batches: which publications went out in each, and the bytes that they went out as."""

import hashlib
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, fields
from datetime import UTC, datetime
from typing import IO, Any

from sqlalchemy import ColumnElement, Connection, insert, select, true, union, update

from engine.plain import from_plain, to_plain
from govharvest.workspace.publications import Publication, PublicationFile, selected
from govharvest.workspace.reviews import PRESENT_ID, Seen, known_as
from govharvest.workspace.schema import batch, batch_chunk, batch_entry, publication
from govharvest.workspace.streaming import streamed

CATALOGUERS, GPO = "cataloguers", "gpo"
_CHUNK_BYTES = 1 << 20
_AT_A_TIME = 500
_STANDS = batch.c.withdrawn_at.is_(None)


@dataclass(frozen=True, slots=True)
class Batch:
    id: int
    name: str
    recipient: str
    made_at: datetime
    made_by: str
    options: dict[str, Any]  # by their names on the command line; only those that were given
    size: int
    withdrawn_at: datetime | None
    withdrawn_by: str | None


class Sent:
    """The batches that stand, by what they held."""

    def __init__(self, connection: Connection) -> None:
        self._batches = {each.id: each for each in _batches(connection, _STANDS)}
        self._holding: defaultdict[str, list[int]] = defaultdict(list)
        query = select(batch_entry.c.batch_id, PRESENT_ID, batch_entry.c.content).join_from(batch_entry, publication)
        for batch_id, *marks in connection.execute(query):
            for mark in marks if batch_id in self._batches else ():
                self._holding[mark].append(batch_id)

    def holding(self, publication_id: str, files: Iterable[PublicationFile]) -> list[Batch]:
        found = {each for mark in (publication_id, content_of(files)) for each in self._holding.get(mark, ())}
        return [self._batches[each] for each in sorted(found)]


def content_of(files: Iterable[PublicationFile]) -> str:
    """The same files have another id on another agency's site, and are still the same publication."""
    return hashlib.sha256(" ".join(sorted({file.sha256 for file in files})).encode()).hexdigest()


def holding(connection: Connection, publication_id: str, files: Iterable[PublicationFile]) -> list[Batch]:
    """As `Sent.holding`, for one publication."""
    by_id = select(batch_entry.c.batch_id).join(publication).where(known_as(publication_id))
    by_content = select(batch_entry.c.batch_id).where(batch_entry.c.content == content_of(files))
    return _batches(connection, _STANDS & batch.c.id.in_(union(by_id, by_content)))


def all_batches(connection: Connection) -> list[Batch]:
    return _batches(connection, true())


def named(connection: Connection, name: str) -> Batch | None:
    """The one that stands, or else the latest that was withdrawn. Case is ignored."""
    return next((each for each in all_batches(connection)[::-1] if each.name.casefold() == name.casefold()), None)


def add(
    connection: Connection,
    name: str,
    recipient: str,
    made_by: str,
    options: dict[str, Any],
    entries: Sequence[Seen],
    package: IO[bytes],
) -> Batch:
    row = {"name": name, "key": name.casefold(), "recipient": recipient, "made_by": made_by, "options": options}
    added = insert(batch).values(**row, made_at=datetime.now(UTC), size=len(entries)).returning(batch.c.id)
    batch_id = connection.execute(added).scalar_one()
    for start in range(0, len(entries), _AT_A_TIME):
        rows = [
            {"position": position, "publication_id": each.id, "content": content_of(each.files), "seen": to_plain(each)}
            for position, each in enumerate(entries[start : start + _AT_A_TIME], start)
        ]
        connection.execute(insert(batch_entry).values(batch_id=batch_id), rows)
    package.seek(0)
    for position, content in enumerate(iter(lambda: package.read(_CHUNK_BYTES), b"")):
        connection.execute(insert(batch_chunk), {"batch_id": batch_id, "position": position, "content": content})
    return _batches(connection, batch.c.id == batch_id)[0]


def withdraw(connection: Connection, batch_id: int, by: str) -> None:
    withdrawn = {"key": None, "withdrawn_at": datetime.now(UTC), "withdrawn_by": by}
    connection.execute(update(batch).where(batch.c.id == batch_id, _STANDS).values(withdrawn))


def then_and_now(connection: Connection, batch_id: int, positions: range) -> Iterator[tuple[Seen, Publication, int]]:
    """Each of its publications as it was sent and as it is stored now, with its agency's id."""
    query = select(batch_entry.c.seen, PRESENT_ID, publication.c.agency_id).join_from(batch_entry, publication)
    wanted = batch_entry.c.position.between(positions.start, positions.stop - 1)
    query = query.where(batch_entry.c.batch_id == batch_id, wanted).order_by(batch_entry.c.position)
    for rows in streamed(connection, query).partitions(_AT_A_TIME):
        now = {each.id: each for each in selected(connection, publication.c.id.in_(row[1] for row in rows))}
        yield from ((from_plain(Seen, seen), now[present_id], agency_id) for seen, present_id, agency_id in rows)


def copy_package(connection: Connection, batch_id: int, out: IO[bytes]) -> None:
    query = select(batch_chunk.c.content).where(batch_chunk.c.batch_id == batch_id).order_by(batch_chunk.c.position)
    out.writelines(streamed(connection, query, at_a_time=1).scalars())


def _batches(connection: Connection, wanted: ColumnElement[bool]) -> list[Batch]:
    query = select(*(batch.c[each.name] for each in fields(Batch))).where(wanted).order_by(batch.c.id)
    return [Batch(*row) for row in connection.execute(query)]
