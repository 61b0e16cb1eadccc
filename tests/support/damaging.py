"""Harm to a workspace, of the kinds that disks and people do."""

import sqlite3
from contextlib import closing

from tests.support.postgres import execute
from tests.support.relocating import url_of


def sql(workspace, statement, *values):
    if url := url_of(workspace):
        return execute(url, statement.replace("%", "%%").replace("?", "%s"), values)
    with closing(sqlite3.connect(workspace / "workspace.sqlite")) as connection, connection:
        return connection.execute(statement, values).fetchall()


def flip(path, offset):
    data = bytearray(path.read_bytes())
    data[offset] ^= 0x55
    path.write_bytes(data)


def spoil(workspace, ending):
    """The record that holds the body of the address with this ending. It gives the file and the record's start."""
    rows = sql(workspace, "SELECT url, archive, record_start, record_end FROM payload")
    ((name, start, end),) = (place for url, *place in rows if url.endswith(ending))
    flip(workspace / "warc" / name, end - 20)
    return f"warc/{name}", start
