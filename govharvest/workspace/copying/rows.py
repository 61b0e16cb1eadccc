"""The rows of a table as they are stored, in a stream, and a digest of them that is the same on every database."""

import hashlib
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from sqlalchemy import JSON, Column, ColumnElement, Connection, LargeBinary, Table, TableClause, Text, cast, select
from sqlalchemy import column as plain_column
from sqlalchemy import table as plain_table

from govharvest.workspace import schema

Values = Sequence[Any]

PASSING = frozenset({"host_lease", "sitting", "crawler"})  # who is at work now, which is untrue of any copy
_ROWS_FETCHED, _ROWS_FETCHED_WITH_BLOBS = 1000, 20
_MOST_ROWS, _MOST_BYTES = 1000, 8_000_000  # of a batch


@dataclass
class Digest:
    """A sum of the rows' hashes, since the two databases do not sort text alike."""

    rows: int = 0
    total: int = 0

    def add(self, row: Values) -> None:
        told = [hashlib.sha256(each).digest() if isinstance(each, bytes) else each for each in row]
        self.rows += 1
        self.total += int.from_bytes(hashlib.sha256(ascii(told).encode()).digest())


def lasting_tables() -> list[Table]:
    """Each comes after those that it refers to. The format's row is left out, since migrating writes it."""
    return [each for each in schema.tables.sorted_tables if each.name not in PASSING and each is not schema.workspace]


def rows_of(connection: Connection, table: Table, *conditions: ColumnElement[bool]) -> Iterator[Values]:
    """JSON comes as its text, so that `null` stays apart from NULL, and nothing is spelled anew."""
    columns = [cast(each, Text) if _is_a(each, JSON) else each for each in table.columns]
    has_blobs = any(_is_a(each, LargeBinary) for each in table.columns)
    at_once = _ROWS_FETCHED_WITH_BLOBS if has_blobs else _ROWS_FETCHED
    with connection.execute(select(*columns).where(*conditions).execution_options(yield_per=at_once)) as result:
        yield from result


def as_stored(table: Table) -> TableClause:
    """The table as it takes what `rows_of` gives."""
    columns = (plain_column(each.name, None if _is_a(each, JSON) else each.type) for each in table.columns)
    return plain_table(table.name, *columns)


def batches(rows: Iterable[Values]) -> Iterator[list[Values]]:
    batch, size = list[Values](), 0
    for row in rows:
        batch.append(row)
        size += sum(len(each) for each in row if isinstance(each, str | bytes))
        if len(batch) >= _MOST_ROWS or size >= _MOST_BYTES:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch


def digest_of(connection: Connection, table: Table) -> Digest:
    digest = Digest()
    for row in rows_of(connection, table):
        digest.add(row)
    return digest


def _is_a(column: Column[Any], kind: type) -> bool:
    return isinstance(getattr(column.type, "impl_instance", column.type), kind)
