"""Connections and transactions, and bringing a database to this version's format."""

from collections.abc import Mapping
from contextlib import AbstractContextManager
from pathlib import Path

from sqlalchemy import Connection, Executable, delete, insert, inspect, select

from govharvest.errors import WorkspaceUnusable
from govharvest.workspace import schema
from govharvest.workspace.backend import Backend, Rows
from govharvest.workspace.sqlite import SQLite

FORMAT_VERSION = 8  # the number of the latest migration


class Database:
    """In a SQLite file, or at a PostgreSQL URL. Another process opens the same database by its `address`.

    A server is waited for only once it has answered, and `has_answered` says that it has, to that other process.
    """

    def __init__(self, address: Path | str, *, has_answered: bool = False) -> None:
        self.address = address  # a URL may hold a password, so messages use `name`
        self._backend = SQLite(address) if isinstance(address, Path) else _on_a_server(address, has_answered)
        self.name, self.locks = self._backend.name, self._backend.locks

    def reading(self) -> AbstractContextManager[Connection]:
        """One consistent view, which holds up no writer."""
        return self._backend.reading()

    def writing(self) -> AbstractContextManager[Connection]:
        """All or nothing. Other writers wait, so keep it short."""
        return self._backend.writing()

    def glance(self, query: Executable, values: Mapping[str, object]) -> Rows:
        """One query, at a third of the cost of a transaction."""
        return self._backend.glance(lambda connection: connection.execute(query, values).all())

    def version(self) -> object:
        """It differs once anything has been written, by this process or another."""
        return self._backend.version()

    def close(self) -> None:
        self._backend.close()

    def format(self) -> int:
        """0 while it is empty. Refuses a newer format, and someone else's database, without changing either."""
        with self.reading() as connection:
            inspector = inspect(connection)
            if not (names := inspector.get_table_names()):
                return 0
            columns = inspector.get_columns(schema.workspace.name) if schema.workspace.name in names else []
            if not any(each["name"] == schema.workspace.c.format_version.name for each in columns):
                raise WorkspaceUnusable(self._as_someone_elses())
            version: int = connection.execute(select(schema.workspace.c.format_version)).scalar_one()
        if version > FORMAT_VERSION:
            place = self.address.parent if isinstance(self.address, Path) else f"in {self.name}"
            raise WorkspaceUnusable(
                f"The workspace {place} was written by a newer version of govharvest (format {version}; "
                f"this version reads up to {FORMAT_VERSION}), so upgrade govharvest to open it."
            )
        return version

    def is_current(self) -> bool:
        return self.format() == FORMAT_VERSION

    def migrate(self) -> None:
        from alembic import command
        from alembic.config import Config

        config = Config()
        config.set_main_option("script_location", "govharvest.workspace:migrations")
        with self._backend.migrating() as connection:
            config.attributes["connection"] = connection
            command.upgrade(config, "head")
            connection.execute(delete(schema.workspace))
            connection.execute(insert(schema.workspace).values(format_version=FORMAT_VERSION))

    def _as_someone_elses(self) -> str:
        if isinstance(self.address, Path):
            return f"{self.name} is not a govharvest database; choose another workspace."
        return f"The tables in {self.name} are not govharvest's; give the workspace a database of its own."


def _on_a_server(url: str, has_answered: bool) -> Backend:
    try:
        from govharvest.workspace.postgresql.backend import PostgreSQL
    except ImportError as error:
        raise WorkspaceUnusable(
            "A PostgreSQL database needs psycopg; install govharvest with its extra, as govharvest[postgresql]."
        ) from error
    return PostgreSQL(url, has_answered=has_answered)
