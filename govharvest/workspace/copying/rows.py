"""The rows of a table in a stream, and a digest of them that is the same on every database."""

import hashlib
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any

from sqlalchemy import JSON, Column, ColumnElement, Connection, LargeBinary, Table, TableClause, null, select
from sqlalchemy import column as plain_column
from sqlalchemy import table as plain_table

from govharvest.workspace import schema

Values = Sequence[Any]

PASSING = frozenset({"host_lease", "sitting", "crawler"})  # who is at work now, which is untrue of any copy
NULL = null()
_NOT_A_NUMBER = re.compile(r"nan(?<=[ \[]nan)(?=[,\]}])")
_ROWS_FETCHED_WITH_BLOBS = 20
_MOST_ROWS, _MOST_BYTES = 500, 8_000_000  # of a batch


@dataclass
class Digest:
    """A sum of the rows' hashes, since the two databases do not sort text alike."""

    rows: int = 0
    total: int = 0
    not_numbers: int = field(default=0, compare=False)  # in JSON, where PostgreSQL keeps null for them

    def add(self, row: Values) -> None:
        told, not_numbers = _NOT_A_NUMBER.subn("None", ascii([_told(each) for each in row]))
        self.not_numbers += not_numbers
        self.rows += 1
        self.total += int.from_bytes(hashlib.sha256(told.encode()).digest())


def lasting_tables() -> list[Table]:
    """Each comes after those that it refers to. The format's row is left out, since migrating writes it."""
    return [each for each in schema.tables.sorted_tables if each.name not in PASSING and each is not schema.workspace]


def rows_of(connection: Connection, table: Table, *conditions: ColumnElement[bool]) -> Iterator[Values]:
    """In a column of JSON, None is JSON's null, and SQL's is NULL."""
    places = [at for at, each in enumerate(table.columns) if _is_a(each, JSON) and each.nullable]
    query = select(table, *(table.columns[at].is_(None) for at in places)).where(*conditions)
    has_blobs, width = any(_is_a(each, LargeBinary) for each in table.columns), len(table.columns)
    at_once = _ROWS_FETCHED_WITH_BLOBS if has_blobs else _MOST_ROWS
    with connection.execute(query.execution_options(yield_per=at_once)) as result:
        for row in result:
            values = list(row[:width])
            for at, is_null in zip(places, row[width:], strict=True):
                values[at] = NULL if is_null else values[at]
            yield values


def as_stored(table: Table) -> TableClause:
    """The table as it takes what `rows_of` gives."""
    columns = (plain_column(each.name, JSON() if _is_a(each, JSON) else each.type) for each in table.columns)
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


def _told(value: object) -> object:
    if isinstance(value, bytes):
        return hashlib.sha256(value).digest()
    return ... if value is NULL else value


def _is_a(column: Column[Any], kind: type) -> bool:
    return isinstance(getattr(column.type, "impl_instance", column.type), kind)
