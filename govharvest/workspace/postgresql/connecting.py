"""Reaching the server, and waiting for one that is restarting."""

import logging
import time
from typing import Any

import psycopg

from govharvest.errors import WorkspaceUnusable
from govharvest.workspace.postgresql import values
from govharvest.workspace.postgresql.address import Address

Session = psycopg.Connection[tuple[Any, ...]]

SECONDS_TO_WAIT_FOR_A_RESTART = 120.0
_FIRST_PAUSE, _LONGEST_PAUSE = 0.05, 2.0
# Each end gives up on the other after a minute of silence, which frees the locks of a machine that has gone.
_UNLESS_GIVEN = {
    "application_name": "govharvest",
    "connect_timeout": "10",
    "keepalives_idle": "30",
    "keepalives_interval": "10",
    "keepalives_count": "3",
    "tcp_user_timeout": "60000",
}
_SETTINGS = """
SET tcp_keepalives_idle = 30; SET tcp_keepalives_interval = 10; SET tcp_keepalives_count = 3;
SET tcp_user_timeout = 60000; SET DateStyle = ISO; SET extra_float_digits = 3; SET jit = off;
SET statement_timeout = 0; SET lock_timeout = 0;
SET idle_in_transaction_session_timeout = 0; SET idle_session_timeout = 0
"""

logging.getLogger("psycopg").addHandler(logging.NullHandler())  # or it repeats a failure on standard error


class Connector:
    def __init__(self, address: Address, *, has_answered: bool) -> None:
        self._address, self._has_answered, self._adapters = address, has_answered, values.adapters()
        self._deadline: float | None = None  # one for a whole outage, or each step of tidying up would wait anew

    def connect(self) -> Session:
        """A server that has never answered is not waited for: more likely than not, the URL is wrong."""
        pause = _FIRST_PAUSE
        while True:
            try:
                return self.connect_once()
            except psycopg.Error as error:
                self._deadline = deadline = self._deadline or time.monotonic() + SECONDS_TO_WAIT_FOR_A_RESTART
                if not self._has_answered or time.monotonic() > deadline:
                    raise self._unreachable(error) from None
            time.sleep(pause)
            pause = min(2 * pause, _LONGEST_PAUSE)

    def connect_once(self) -> Session:
        """Raises the driver's own errors."""
        parameters: dict[str, Any] = _UNLESS_GIVEN | self._address.parameters | {"client_encoding": "UTF8"}
        session = psycopg.connect(autocommit=True, context=self._adapters, **parameters)  # we send each BEGIN
        try:
            if (encoding := session.info.parameter_status("server_encoding")) != "UTF8":
                raise WorkspaceUnusable(
                    f"The encoding of {self._address} is {encoding}; make one with `createdb -E UTF8 -T template0`."
                )
            session.execute(_SETTINGS)
        except BaseException:
            session.close()
            raise
        self._has_answered, self._deadline = True, None
        return session

    def _unreachable(self, error: psycopg.Error) -> WorkspaceUnusable:
        cause = " ".join(str(error).partition("\n")[0].rpartition("failed: ")[2].removeprefix("FATAL:").split())
        return WorkspaceUnusable(
            f"There is no connection to {self._address} ({cause}); check the server, and the url under [database]."
        )
