"""Connections and transactions, and bringing a database to this version's format."""

import sqlite3
from collections.abc import Mapping, Sequence
from contextlib import AbstractContextManager
from pathlib import Path
from typing import Any

from sqlalchemy import URL, Connection, Executable, Row, create_engine, delete, event, insert, inspect, select

from govharvest.errors import WorkspaceUnusable
from govharvest.workspace import schema

FORMAT_VERSION = 8  # the number of the latest migration
_SECONDS_TO_WAIT_FOR_A_WRITER = 120


class Database:
    def __init__(self, path: Path) -> None:
        self.path = self.address = path  # another process opens the same database by its address
        self._engine = create_engine(
            URL.create("sqlite", database=str(path)),
            connect_args={"timeout": _SECONDS_TO_WAIT_FOR_A_WRITER},
            max_overflow=-1,  # a request holds several at once, so with a limit requests would wait for one another
        )
        event.listen(self._engine, "connect", _prepare)
        event.listen(self._engine, "begin", _begin)
        self._writer = self._engine.execution_options(writes=True)
        self._glancer: Connection | None = None

    def reading(self) -> AbstractContextManager[Connection]:
        """One consistent view, which holds up no writer."""
        return self._engine.begin()

    def writing(self) -> AbstractContextManager[Connection]:
        """All or nothing. Other writers wait, so keep it short."""
        return self._writer.begin()

    def glance(self, query: Executable, values: Mapping[str, object]) -> Sequence[Row[*tuple[Any, ...]]]:
        """One query on a connection that stays open, at a third of the cost of a transaction. For one thread."""
        self._glancer = self._glancer or self._engine.connect().execution_options(glances=True)
        return self._glancer.execute(query, values).all()

    def close(self) -> None:
        if self._glancer:
            self._glancer.close()
        self._engine.dispose()

    def is_current(self) -> bool:
        """Refuses a newer format, and someone else's database, without changing either."""
        with self.reading() as connection:
            names = inspect(connection).get_table_names()
            if not names:
                return False
            if schema.workspace.name not in names:
                raise WorkspaceUnusable(f"{self.path} is not a govharvest database; choose another workspace.")
            version: int = connection.execute(select(schema.workspace.c.format_version)).scalar_one()
        if version > FORMAT_VERSION:
            raise WorkspaceUnusable(
                f"The workspace {self.path.parent} was written by a newer version of govharvest (format {version}; "
                f"this version reads up to {FORMAT_VERSION}), so upgrade govharvest to open it."
            )
        return version == FORMAT_VERSION

    def migrate(self) -> None:
        from alembic import command
        from alembic.config import Config

        config = Config()
        config.set_main_option("script_location", "govharvest.workspace:migrations")
        with self._writer.connect() as connection:
            # SQLite alters a table by rebuilding it, which foreign keys forbid; they are checked afterwards. Neither
            # pragma works in a transaction, which SQLAlchemy would begin.
            connection.connection.cursor().execute("PRAGMA journal_mode = WAL").close()
            connection.connection.cursor().execute("PRAGMA foreign_keys = OFF").close()
            connection.detach()
            with connection.begin():
                config.attributes["connection"] = connection
                command.upgrade(config, "head")
                if connection.exec_driver_sql("PRAGMA foreign_key_check").first():
                    raise WorkspaceUnusable(f"{self.path} is damaged, so it was left in its earlier format.")
                connection.execute(delete(schema.workspace))
                connection.execute(insert(schema.workspace).values(format_version=FORMAT_VERSION))


def _prepare(connection: sqlite3.Connection, _record: Any) -> None:
    connection.isolation_level = None  # the driver's own BEGIN comes late, and not at all before a change of schema
    connection.execute("PRAGMA foreign_keys = ON")
    connection.execute("PRAGMA synchronous = FULL")  # some builds do not sync a commit to the write-ahead log
    connection.execute("PRAGMA cache_size = -16000")  # in KiB; a crawl's commit touches more of the indexes than 2 MB


def _begin(connection: Connection) -> None:
    # A transaction that reads and then writes cannot wait for the lock, so writers take it at the start.
    if not (options := connection.get_execution_options()).get("glances"):
        connection.exec_driver_sql("BEGIN IMMEDIATE" if options.get("writes") else "BEGIN")
