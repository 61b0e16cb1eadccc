"""Insert-or-update and bulk inserts, which each database spells in its own way."""

from collections.abc import Callable, Sequence
from typing import Any

from sqlalchemy import ColumnElement, Connection, Insert, Table
from sqlalchemy.dialects.sqlite import insert  # which our dialect for PostgreSQL writes too


def upsert(table: Table, only_if: Callable[[Any], ColumnElement[bool]] | None = None, on: Sequence[str] = ()) -> Insert:
    """`only_if` is given the columns of the new row, and says whether that replaces the old one.

    The old one is that with the same primary key, or else with the same values in the columns `on`.
    """
    new, keys = insert(table), [column.name for column in table.primary_key]
    # Setting a key, even to itself, makes SQLite search every table that refers to it.
    others = {column.name: column for column in new.excluded if column.name not in (*keys, *on)}
    return new.on_conflict_do_update(on or keys, set_=others, where=only_if and only_if(new.excluded))


def insert_rows(connection: Connection, table: Table, columns: Sequence[str], rows: list[Any]) -> None:
    """Tuples of texts, numbers and truth values, straight to the driver, which takes a third of the time."""
    if rows:
        mark = "?" if connection.dialect.name == "sqlite" else "%s"
        names, marks = ", ".join(f'"{name}"' for name in columns), ", ".join([mark] * len(columns))
        connection.exec_driver_sql(f"INSERT INTO {table.name} ({names}) VALUES ({marks})", rows)


def insert_if_new(table: Table) -> Insert:
    return insert(table).on_conflict_do_nothing()
