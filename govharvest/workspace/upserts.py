"""Insert-or-update, which each database spells in its own way."""

from collections.abc import Callable
from typing import Any

from sqlalchemy import ColumnElement, Insert, Table
from sqlalchemy.dialects.sqlite import insert


def upsert(table: Table, only_if: Callable[[Any], ColumnElement[bool]] | None = None) -> Insert:
    """`only_if` is given the columns of the new row, and says whether that replaces the old one."""
    new = insert(table)
    # Setting a key, even to itself, makes SQLite search every table that refers to it.
    others = {column.name: column for column in new.excluded if column.name not in table.primary_key.columns}
    return new.on_conflict_do_update(list(table.primary_key), set_=others, where=only_if and only_if(new.excluded))


def insert_if_new(table: Table) -> Insert:
    return insert(table).on_conflict_do_nothing()
