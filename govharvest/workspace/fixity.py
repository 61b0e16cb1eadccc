"""What the database says that the workspace holds. It asks only what every format can answer, or else checks first."""

import sqlite3
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterator

from sqlalchemy import Connection, exists, inspect, select
from sqlalchemy.exc import DatabaseError, NoResultFound

from crawler.archiving.checking import Body
from govharvest.workspace.schema import (
    batch,
    batch_entry,
    capture,
    example,
    file,
    payload,
    publication,
    publication_file,
)
from govharvest.workspace.streaming import streamed

# What a damaged database raises. Its cells, and even SQLite's message about them, may hold anything.
UNSOUND = (DatabaseError, NoResultFound, ValueError, TypeError)
_SCRATCH = """
CREATE TABLE body (archive TEXT, start INT, sha256 TEXT, size INT, end INT, PRIMARY KEY (archive, start)) WITHOUT ROWID;
CREATE TABLE capture (archive TEXT, start INT, url TEXT, PRIMARY KEY (archive, start, url)) WITHOUT ROWID;
"""


class Inventory:
    """A copy on disk, by WARC file. A view that lasted for the whole check would let a crawl's log grow without end."""

    def __init__(self) -> None:
        self._scratch = sqlite3.connect("")
        self._scratch.executescript(_SCRATCH)

    def take(self, connection: Connection) -> None:
        bodies = select(*payload.c["archive", "record_start", "sha256", "size", "record_end"])
        captures = select(*capture.c["archive", "record_start", "url"]).where(capture.c.archive.is_not(None))
        for table, query in (("body VALUES (?, ?, ?, ?, ?)", bodies), ("capture VALUES (?, ?, ?)", captures)):
            kinds = [each.type.python_type for each in query.selected_columns]
            rows = (tuple(row) for row in streamed(connection, query) if all(map(isinstance, row, kinds)))
            self._scratch.executemany(f"INSERT OR IGNORE INTO {table}", rows)

    def records(self, archive: str) -> dict[int, Body | None]:
        starts = self._scratch.execute("SELECT start FROM capture WHERE archive = ?", [archive])
        bodies = self._scratch.execute("SELECT start, sha256, size, end FROM body WHERE archive = ?", [archive])
        return {start: None for (start,) in starts} | {start: Body(*rest) for start, *rest in bodies}

    def within(self, archive: str, start: int, end: int) -> tuple[list[str], list[str]]:
        """The hashes of the bodies, and the addresses of the captures, whose records start in this stretch."""
        there, place = "WHERE archive = ? AND start >= ? AND start < ?", (archive, start, end)
        hashes = self._scratch.execute(f"SELECT sha256 FROM body {there}", place)
        urls = self._scratch.execute(f"SELECT url FROM capture {there}", place)
        return [each for (each,) in hashes], [each for (each,) in urls]

    def close(self) -> None:
        self._scratch.close()


def raise_if_cut(error: Exception) -> None:
    """A server that restarts is no sign of damage."""
    if isinstance(error, DatabaseError) and error.connection_invalidated:
        raise error


def inconsistencies(connection: Connection) -> Iterator[str]:
    """As clauses. PostgreSQL has no such check without an extension, and keeps its foreign keys itself."""
    if connection.dialect.name != "sqlite":
        return
    reported = connection.exec_driver_sql("PRAGMA integrity_check(10)").scalars().all()
    if list(reported) != ["ok"]:
        yield "SQLite finds it damaged: " + " ".join("; ".join(reported).split())
    orphans = Counter((row[0], row[2]) for row in connection.exec_driver_sql("PRAGMA foreign_key_check"))
    for (table, parent), count in sorted(orphans.items()):
        yield f"the table {table} refers to rows that the table {parent} lacks ({count:,} in all)"


def holders(connection: Connection, hashes: Collection[str]) -> tuple[set[str], set[str]]:
    """The addresses that ever gave these bodies, and the listed publications that have one of them as a file."""
    urls, ids = set[str](), set[str]()
    listed = select(publication.c.id).join(publication_file).where(publication.c.listed)
    for each in hashes:
        urls.update(connection.execute(select(capture.c.url).where(capture.c.sha256 == each)).scalars())
        ids.update(connection.execute(listed.where(publication_file.c.sha256 == each)).scalars())
    return urls, ids


def publications_by_requisite(connection: Connection, key_of: Callable[[str], str]) -> dict[str, set[str]]:
    """Only what their pages name is stored, and not what a style sheet loads in turn."""
    found: defaultdict[str, set[str]] = defaultdict(set)
    if any(each["name"] == file.c.requisites.name for each in inspect(connection).get_columns(file.name)):
        its_own = (file.c.agency_id == publication.c.agency_id) & (file.c.key == publication_file.c.key)
        query = select(publication.c.id, file.c.requisites).join_from(publication, publication_file).join(file, its_own)
        for publication_id, urls in streamed(connection, query.where(publication.c.listed)):
            for url in urls or ():
                found[key_of(url)].add(publication_id)
    return found


def labelled_copies(connection: Connection) -> dict[str, str]:
    """The hash and the name of each example whose bytes no WARC file holds."""
    if not inspect(connection).has_table(example.name):
        return {}
    query = select(example.c.sha256, example.c.url).where(~exists().where(payload.c.sha256 == example.c.sha256))
    return dict(connection.execute(query.order_by(example.c.id)).all())


def stored_batches(connection: Connection) -> list[tuple[int, str, int]]:
    """The id, name and size of each."""
    if not inspect(connection).has_table(batch.name):
        return []
    rows = connection.execute(select(*batch.c["id", "name", "size"]).order_by(batch.c.id))
    return [(row.id, row.name, row.size) for row in rows]


def batch_publications(connection: Connection, batch_id: int) -> list[str]:
    query = select(batch_entry.c.publication_id).where(batch_entry.c.batch_id == batch_id)
    return list(connection.execute(query.order_by(batch_entry.c.position)).scalars())
