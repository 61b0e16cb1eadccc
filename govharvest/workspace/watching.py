"""Telling whether anything has been written to a database, by this process or another."""

import sqlite3
from threading import Lock

from govharvest.workspace.database import Database


class Watch:
    def __init__(self, database: Database) -> None:
        # SQLite counts the commits of other connections, so this one is kept apart and never writes.
        self._connection, self._lock = sqlite3.connect(database.path, check_same_thread=False), Lock()

    def version(self) -> int:
        with self._lock:
            return int(self._connection.execute("PRAGMA data_version").fetchall()[0][0])

    def close(self) -> None:
        with self._lock:
            self._connection.close()
