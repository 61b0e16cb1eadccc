"""Named locks between machines. Each has a session of its own, and the server frees it when that ends."""

from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, suppress
from hashlib import sha256
from threading import Event, Lock, Thread

import psycopg
from sqlalchemy.exc import DatabaseError

from govharvest.errors import WorkspaceBusy
from govharvest.workspace.backend import Rows, Statement
from govharvest.workspace.postgresql.connecting import Connector, Session

_SECONDS_BETWEEN_LOOKS = 1.0
_TAKE, _WAIT = "SELECT pg_try_advisory_lock(%s)", "SELECT true FROM pg_advisory_lock(%s)"
_IS_HELD = """
SELECT pid FROM pg_locks JOIN pg_database ON pg_database.oid = database
WHERE datname = current_database() AND locktype = 'advisory' AND granted AND objsubid = 1
    AND (classid::bigint << 32 | objid::bigint) = %s
"""


def number_of(name: str) -> int:
    return int.from_bytes(sha256(f"govharvest {name}".encode(errors="surrogatepass")).digest()[:8]) >> 1


class _Hold:
    def __init__(self, connector: Connector, name: str) -> None:
        self.name, self.is_lost = name, False
        self._connector, self._guard, self._closed = connector, Lock(), Event()
        self._session = connector.connect()

    def take(self, query: str = _TAKE, connect: Callable[[], Session] | None = None) -> bool:
        """A session may take its own lock again, so this also tells whether it still has it."""
        while True:
            try:
                return bool(self._session.execute(query, [number_of(self.name)]).fetchall()[0][0])
            except psycopg.Error as error:
                if not self._session.closed:
                    raise DatabaseError(query, None, error) from error
            self._session = (connect or self._connector.connect)()

    def confirm(self, connect: Callable[[], Session] | None = None) -> None:
        with self._guard:
            if not (self.is_lost or self._closed.is_set()):
                self.is_lost = not self.take(connect=connect)

    def keep(self) -> None:
        """Its holder may not write for hours, while a child process does."""
        while not self._closed.wait(_SECONDS_BETWEEN_LOOKS):
            with suppress(psycopg.Error, DatabaseError):
                self.confirm(self._connector.connect_once)

    def close(self) -> None:
        self._closed.set()
        with self._guard, closing(self._session), suppress(psycopg.Error):
            self._session.execute("SELECT pg_advisory_unlock_all()")  # closing frees it only a moment later


class AdvisoryLocks:
    def __init__(self, connector: Connector, glance: Callable[[Statement], Rows]) -> None:
        self._connector, self._glance = connector, glance
        self._held: list[_Hold] = []

    @contextmanager
    def waiting_for(self, name: str) -> Iterator[None]:
        with closing(_Hold(self._connector, name)) as hold:
            hold.take(_WAIT)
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
        return bool(self._glance(lambda connection: connection.exec_driver_sql(_IS_HELD, (number_of(name),)).all()))

    def confirm(self) -> None:
        """Takes again those that a restart has freed, and raises WorkspaceBusy if another was quicker."""
        for hold in self._held.copy():
            hold.confirm()
        self.check_none_is_lost()

    def check_none_is_lost(self) -> None:
        for hold in self._held.copy():
            if hold.is_lost:
                raise WorkspaceBusy(
                    "The connection to the database was cut, and another command has since taken the lock "
                    f'"{hold.name}", so this one has stopped; try again when the other ends.'
                )

    @contextmanager
    def _keeping(self, hold: _Hold) -> Iterator[None]:
        Thread(target=hold.keep, daemon=True).start()
        self._held.append(hold)
        try:
            yield
        finally:
            self._held.remove(hold)
