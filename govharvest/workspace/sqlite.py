"""Transactions on a SQLite file."""

import sqlite3
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path
from threading import Lock
from typing import Any

from sqlalchemy import URL, Connection, create_engine, event

from govharvest.errors import WorkspaceUnusable
from govharvest.workspace.backend import SECONDS_TO_WAIT_FOR_A_WRITER, Rows, Statement
from govharvest.workspace.locks import Locks


class SQLite:
    def __init__(self, path: Path) -> None:
        self.name, self.locks = str(path), Locks(path.parent)
        self._engine = create_engine(
            URL.create("sqlite", database=str(path)),
            connect_args={"timeout": SECONDS_TO_WAIT_FOR_A_WRITER},
            max_overflow=-1,  # a request holds several at once, so with a limit requests would wait for one another
        )
        event.listen(self._engine, "connect", _prepare)
        event.listen(self._engine, "begin", _begin)
        self._writer = self._engine.execution_options(writes=True)
        self._glancer: Connection | None = None
        self._glancing = Lock()

    def reading(self) -> AbstractContextManager[Connection]:
        return self._engine.begin()

    def writing(self) -> AbstractContextManager[Connection]:
        return self._writer.begin()

    @contextmanager
    def migrating(self) -> Iterator[Connection]:
        with self._writer.connect() as connection:
            # SQLite alters a table by rebuilding it, which foreign keys forbid; they are checked afterwards. Neither
            # pragma works in a transaction, which SQLAlchemy would begin.
            connection.connection.cursor().execute("PRAGMA journal_mode = WAL").close()
            connection.connection.cursor().execute("PRAGMA foreign_keys = OFF").close()
            connection.detach()
            with connection.begin():
                yield connection
                if connection.exec_driver_sql("PRAGMA foreign_key_check").first():
                    raise WorkspaceUnusable(f"{self.name} is damaged, so it was left in its earlier format.")

    def glance(self, statement: Statement) -> Rows:
        with self._glancing:
            self._glancer = self._glancer or self._engine.connect().execution_options(glances=True)
            return statement(self._glancer)

    def version(self) -> object:
        """SQLite counts the commits of other connections, and the one that glances never writes."""
        return self.glance(lambda connection: connection.exec_driver_sql("PRAGMA data_version").all())

    def close(self) -> None:
        with self._glancing:
            if self._glancer:
                self._glancer.close()
            self._glancer = None
        self._engine.dispose()


def _prepare(connection: sqlite3.Connection, _record: Any) -> None:
    connection.isolation_level = None  # the driver's own BEGIN comes late, and not at all before a change of schema
    connection.execute("PRAGMA foreign_keys = ON")
    connection.execute("PRAGMA synchronous = FULL")  # some builds do not sync a commit to the write-ahead log
    connection.execute("PRAGMA cache_size = -16000")  # in KiB; a crawl's commit touches more of the indexes than 2 MB


def _begin(connection: Connection) -> None:
    # A transaction that reads and then writes cannot wait for the lock, so writers take it at the start.
    if not (options := connection.get_execution_options()).get("glances"):
        connection.exec_driver_sql("BEGIN IMMEDIATE" if options.get("writes") else "BEGIN")
