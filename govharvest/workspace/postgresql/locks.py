"""Named locks between machines. Each has a session of its own, and the server frees it when that ends."""

from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, suppress
from hashlib import sha256
from threading import Lock

import psycopg
from sqlalchemy.exc import DatabaseError

from govharvest.errors import WorkspaceBusy
from govharvest.workspace.backend import Rows, Statement
from govharvest.workspace.postgresql.connecting import Connector, Session

_IS_HELD = """
SELECT EXISTS (
    SELECT FROM pg_locks JOIN pg_database ON pg_database.oid = database
    WHERE datname = current_database() AND locktype = 'advisory' AND granted AND objsubid = 1
        AND (classid::bigint << 32 | objid::bigint) = %s
)
"""


def number_of(name: str) -> int:
    return int.from_bytes(sha256(f"govharvest {name}".encode(errors="surrogatepass")).digest()[:8]) >> 1


class _Hold:
    def __init__(self, connector: Connector, name: str) -> None:
        self._connector, self._name, self._is_lost = connector, name, False
        self._session: Session = connector.connect()

    def take(self, *, waiting: bool = False) -> bool:
        """A session may take its own lock again, so this also tells whether it still has it."""
        query = "SELECT true FROM pg_advisory_lock(%s)" if waiting else "SELECT pg_try_advisory_lock(%s)"
        while True:
            try:
                return bool(self._session.execute(query, [number_of(self._name)]).fetchall()[0][0])
            except psycopg.Error as error:
                if not self._session.closed:
                    raise DatabaseError(query, None, error) from error
            self._session = self._connector.connect()

    def confirm(self) -> None:
        self._is_lost = self._is_lost or not self.take()
        if self._is_lost:
            raise WorkspaceBusy(
                f'The connection to the database was cut, and another command has since taken the lock "{self._name}", '
                "so this one has stopped; try again when the other ends."
            )

    def close(self) -> None:
        with suppress(psycopg.Error):  # closing alone would free it only a moment after this returns
            self._session.execute("SELECT pg_advisory_unlock_all()")
        self._session.close()


class AdvisoryLocks:
    def __init__(self, connector: Connector, glance: Callable[[Statement], Rows]) -> None:
        self._connector, self._glance, self._guard = connector, glance, Lock()
        self._held: list[_Hold] = []

    @contextmanager
    def waiting_for(self, name: str) -> Iterator[None]:
        with closing(_Hold(self._connector, name)) as hold:
            hold.take(waiting=True)
            with self._keeping(hold):
                yield

    @contextmanager
    def holding(self, name: str, refusal: str) -> Iterator[None]:
        with closing(_Hold(self._connector, name)) as hold:
            if not hold.take():
                raise WorkspaceBusy(refusal)
            with self._keeping(hold):
                yield

    def is_held(self, name: str) -> bool:
        return bool(
            self._glance(lambda connection: connection.exec_driver_sql(_IS_HELD, (number_of(name),)).all())[0][0]
        )

    def confirm(self) -> None:
        """Takes again those that a restart has freed, and raises WorkspaceBusy if another was quicker."""
        with self._guard:
            for hold in self._held:
                hold.confirm()

    @contextmanager
    def _keeping(self, hold: _Hold) -> Iterator[None]:
        with self._guard:
            self._held.append(hold)
        try:
            yield
        finally:
            with self._guard:
                self._held.remove(hold)
