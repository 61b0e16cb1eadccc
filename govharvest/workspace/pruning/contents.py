"""What the database knows to be in a WARC file, and replacing the file there."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import TypeVar

from sqlalchemy import Connection, bindparam, delete, insert, select, update

from crawler.model import Location, Payload
from govharvest.workspace.harvests import archive_prefix
from govharvest.workspace.pruning.names import ROWS_AT_A_TIME, any_is_held
from govharvest.workspace.pruning.scratch import CaptureId
from govharvest.workspace.revisits import payload_of
from govharvest.workspace.schema import archive, capture, payload, reading

Item = TypeVar("Item")


class StillNeeded(Exception):
    """Something has come to name what was to go. The transaction must not be committed."""


@dataclass(frozen=True, slots=True)
class Contents:
    captures: dict[CaptureId, int]  # where the record of each starts
    bodies: list[Payload]

    def starts_without(self, captures: Collection[CaptureId], hashes: Collection[str]) -> set[int]:
        staying = {start for each, start in self.captures.items() if each not in captures}
        return staying | {each.location.offset for each in self.bodies if each.sha256 not in hashes}


def files_of(connection: Connection, agency_id: int) -> list[Location]:
    """Those that other machines' crawlers wrote too, each up to its committed end."""
    starts = tuple(archive_prefix(agency_id) + end for end in "-_")
    query = select(archive).where(archive.c.name.startswith(archive_prefix(agency_id))).order_by(archive.c.name)
    return [
        Location(row.name, 0, row.committed_end) for row in connection.execute(query) if row.name.startswith(starts)
    ]


def is_known(connection: Connection, name: str) -> bool:
    return connection.execute(select(archive.c.name).where(archive.c.name == name)).first() is not None


def contents_of(connection: Connection, name: str) -> Contents:
    captures = select(*capture.c["harvest_id", "key", "record_start"]).where(capture.c.archive == name)
    return Contents(
        {CaptureId(harvest_id, key): start for harvest_id, key, start in connection.execute(captures)},
        [payload_of(row) for row in connection.execute(select(payload).where(payload.c.archive == name))],
    )


def captures_with(connection: Connection, hashes: Sequence[str]) -> Iterator[tuple[str, CaptureId, str | None]]:
    """Of any agency. Each comes with the hash, and with the name of its own record's file."""
    for some in _in_parts(hashes):
        query = select(*capture.c["sha256", "harvest_id", "key", "archive"]).where(capture.c.sha256.in_(some))
        yield from ((row.sha256, CaptureId(row.harvest_id, row.key), row.archive) for row in connection.execute(query))


def unexplained_records(connection: Connection) -> Iterator[Location]:
    """Each to the end of its file. A twin, a false "not found" or a page that a browser drew may be a revisit record
    of a body that its row does not name."""
    is_unexplained = capture.c.sha256.is_(None) | payload.c.url.startswith("urn:rendered:")
    query = select(capture.c.archive, capture.c.record_start, archive.c.committed_end)
    query = query.join_from(capture, archive, archive.c.name == capture.c.archive)
    query = query.outerjoin(payload, payload.c.sha256 == capture.c.sha256)
    query = query.where(capture.c.status.in_((200, 203)), is_unexplained).execution_options(yield_per=ROWS_AT_A_TIME)
    return (Location(*row) for row in connection.execute(query))


def forget(connection: Connection, captures: Collection[CaptureId]) -> None:
    keys: defaultdict[int, list[str]] = defaultdict(list)
    for each in captures:
        keys[each.harvest].append(each.key)
    for harvest_id, its_keys in keys.items():
        for some in _in_parts(its_keys):
            connection.execute(delete(capture).where(capture.c.harvest_id == harvest_id, capture.c.key.in_(some)))


def replace_file(
    connection: Connection,
    name: str,
    captures: Collection[CaptureId],
    hashes: Sequence[str],
    moved: Mapping[int, Location],
) -> None:
    """Forget these captures and bodies, and the file; all else in it has moved. Raises StillNeeded."""
    forget(connection, captures)
    for some in _in_parts(hashes):
        if any_is_held(connection, some):
            raise StillNeeded
        connection.execute(delete(reading).where(reading.c.sha256.in_(some)))
        connection.execute(delete(payload).where(payload.c.sha256.in_(some)))
    rest = contents_of(connection, name)
    if not rest.starts_without((), ()) <= moved.keys():
        raise StillNeeded
    if moved:
        last = max(moved.values(), key=lambda each: each.end)
        connection.execute(insert(archive).values(name=last.file, committed_end=last.end))
        _move(connection, rest, moved)
    connection.execute(delete(archive).where(archive.c.name == name))


def _move(connection: Connection, rest: Contents, moved: Mapping[int, Location]) -> None:
    def place(start: int) -> dict[str, object]:
        return {"archive": moved[start].file, "record_start": moved[start].offset}

    if rest.captures:
        query = update(capture).where(capture.c.harvest_id == bindparam("within"), capture.c.key == bindparam("of"))
        rows = [{"within": each.harvest, "of": each.key, **place(start)} for each, start in rest.captures.items()]
        connection.execute(query, rows)
    if starts := {each.sha256: each.location.offset for each in rest.bodies}:
        rows = [{"of": each, "record_end": moved[start].end, **place(start)} for each, start in starts.items()]
        connection.execute(update(payload).where(payload.c.sha256 == bindparam("of")), rows)


def _in_parts(items: Sequence[Item]) -> Iterator[Sequence[Item]]:
    return (items[start : start + ROWS_AT_A_TIME] for start in range(0, len(items), ROWS_AT_A_TIME))
