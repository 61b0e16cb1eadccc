"""Transactions on a PostgreSQL server, which outlast its restarts so long as none is open."""

from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from typing import TypeVar

from sqlalchemy import Connection, create_engine, event
from sqlalchemy.dialects import registry
from sqlalchemy.exc import DBAPIError

from govharvest.workspace.backend import SECONDS_TO_WAIT_FOR_A_WRITER, Rows, Statement
from govharvest.workspace.postgresql.address import Address
from govharvest.workspace.postgresql.connecting import Connector
from govharvest.workspace.postgresql.locks import AdvisoryLocks, number_of
from govharvest.workspace.postgresql.statistics import Statistics

Result = TypeVar("Result")
_TRIES = 5  # each of which waits for the server
_SECONDS_A_WRITER_MAY_STALL = 100  # a suspended process would otherwise stop every machine; the others wait longer
_BEGIN_READING = "BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY"
# One at a time, so that ids and revisions rise in the order of commits. Each statement then sees all that came before.
_BEGIN_WRITING = f"""
BEGIN ISOLATION LEVEL READ COMMITTED;
SET LOCAL lock_timeout = '{SECONDS_TO_WAIT_FOR_A_WRITER}s';
SET LOCAL idle_in_transaction_session_timeout = '{_SECONDS_A_WRITER_MAY_STALL}s';
SELECT pg_advisory_xact_lock({number_of("the writer")})
"""

registry.register("postgresql.govharvest", "govharvest.workspace.postgresql.dialect", "LikeSQLite")


class PostgreSQL:
    def __init__(self, url: str, *, has_answered: bool) -> None:
        address = Address.parse(url)
        connector = Connector(address, has_answered=has_answered)
        self.name, self.locks = str(address), AdvisoryLocks(connector, self.glance)
        self._engine = create_engine(
            "postgresql+govharvest://", creator=connector.connect, max_overflow=-1, use_native_hstore=False
        )
        self._statistics = Statistics()

    def reading(self) -> AbstractContextManager[Connection]:
        self.locks.check_none_is_lost()
        return self._transaction(_BEGIN_READING)

    @contextmanager
    def writing(self) -> Iterator[Connection]:
        with self._transaction(_BEGIN_WRITING) as connection:
            self.locks.confirm()  # only now, since a restart from here on ends the transaction too
            event.listen(connection, "after_cursor_execute", self._statistics.note, named=True)
            yield connection
            connection.commit()
            self._statistics.renew(connection)

    def migrating(self) -> AbstractContextManager[Connection]:
        return self.writing()

    def glance(self, statement: Statement) -> Rows:
        connection, rows = self._connected(statement)
        connection.close()
        return rows

    def version(self) -> object:
        """It changes with every commit on the server, to other databases too."""
        return self.glance(lambda connection: connection.exec_driver_sql("SELECT pg_current_snapshot()::text").all())

    def close(self) -> None:
        self._engine.dispose()

    @contextmanager
    def _transaction(self, begin: str) -> Iterator[Connection]:
        connection, _ = self._connected(lambda connection: connection.exec_driver_sql(begin).close())
        with connection:
            yield connection
            connection.commit()

    def _connected(self, first: Callable[[Connection], Result]) -> tuple[Connection, Result]:
        """The first statement finds out whether a connection from the pool is alive, and is safe to send again."""
        tries = 0
        while True:
            connection = self._engine.connect()
            try:
                return connection, first(connection)
            except BaseException as error:
                connection.close()
                tries += 1
                if not (isinstance(error, DBAPIError) and error.connection_invalidated) or tries == _TRIES:
                    raise
