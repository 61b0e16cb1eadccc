"""Keeping the planner's statistics in step with a crawl.

A harvest that they have not seen is taken to have one row, and then all its rows are read to find any one of them.
The server renews them only when a whole table has changed by a tenth.
"""

import re
from collections import Counter
from contextlib import suppress
from threading import Lock
from typing import Any

from sqlalchemy import Connection
from sqlalchemy.exc import DBAPIError

_INSERT = re.compile(r'INSERT INTO ("?\w+"?)')
_FIRST_ROWS, _GROWTH = 500, 3


class Statistics:
    def __init__(self) -> None:
        self._added, self._when_renewed, self._guard = Counter[str](), Counter[str](), Lock()

    def note(self, *, statement: str, cursor: Any, **_: object) -> None:
        if insert := _INSERT.match(statement):
            with self._guard:
                self._added[insert[1]] += max(cursor.rowcount, 1)

    def renew(self, connection: Connection) -> None:
        """After a commit, which a failure here must not seem to undo."""
        with self._guard:
            due = {
                table: rows
                for table, rows in self._added.items()
                if rows >= max(_FIRST_ROWS, _GROWTH * self._when_renewed[table])
            }
            self._when_renewed |= Counter(due)
        if due:
            with suppress(DBAPIError):
                connection.exec_driver_sql(f"ANALYZE (SKIP_LOCKED) {', '.join(due)}")
