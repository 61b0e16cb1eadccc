"""What a prune has worked out so far. It grows with the workspace, so it is kept on disk."""

import sqlite3
from collections.abc import Iterable
from datetime import datetime
from typing import NamedTuple

_TABLES = """
CREATE TABLE named (sha256 TEXT PRIMARY KEY) WITHOUT ROWID;
CREATE TABLE referred (url TEXT, at TEXT, PRIMARY KEY (url, at)) WITHOUT ROWID;
CREATE TABLE spare (
    key TEXT, harvest INT, at TEXT, archive TEXT, sha256 TEXT, PRIMARY KEY (key, harvest)
) WITHOUT ROWID;
CREATE INDEX spare_archive ON spare (archive);
CREATE TABLE going (archive TEXT, sha256 TEXT, PRIMARY KEY (archive, sha256)) WITHOUT ROWID;
"""


class CaptureId(NamedTuple):
    harvest: int
    key: str


class Scratch:
    """A spare capture is one that nothing needs. It goes only with its record, so that rows tell what is stored."""

    def __init__(self) -> None:
        self._tables = sqlite3.connect("")
        self._tables.executescript(_TABLES)

    def close(self) -> None:
        self._tables.close()

    def begin_agency(self) -> None:
        self._tables.executescript("DELETE FROM spare; DELETE FROM going;")

    def name(self, hashes: Iterable[str]) -> None:
        self._tables.executemany("INSERT OR IGNORE INTO named VALUES (?)", ((each,) for each in hashes))

    def is_named(self, sha256: str) -> bool:
        return self._has("named WHERE sha256 = ?", sha256)

    def refer_to(self, url: str, at: datetime) -> None:
        self._tables.execute("INSERT OR IGNORE INTO referred VALUES (?, ?)", (url, at.isoformat()))

    def is_referred_to(self, url: str, at: datetime) -> bool:
        return self._has("referred WHERE url = ? AND at = ?", url, at.isoformat())

    def add_spare(self, of: CaptureId, at: datetime, archive: str | None, sha256: str | None) -> None:
        row = of.key, of.harvest, at.isoformat(), archive, sha256
        self._tables.execute("INSERT INTO spare VALUES (?, ?, ?, ?, ?)", row)

    def is_spare(self, of: CaptureId) -> bool:
        return self._has("spare WHERE harvest = ? AND key = ?", *of)

    def spare_in(self, archive: str | None) -> list[CaptureId]:
        return [
            CaptureId(*row)
            for row in self._tables.execute("SELECT harvest, key FROM spare WHERE archive IS ?", [archive])
        ]

    def keep(self, captures: Iterable[CaptureId]) -> None:
        self._tables.executemany("DELETE FROM spare WHERE harvest = ? AND key = ?", captures)

    def keep_if_of(self, captures_and_bodies: Iterable[tuple[CaptureId, str]]) -> None:
        rows = ((*capture, sha256) for capture, sha256 in captures_and_bodies)
        self._tables.executemany("DELETE FROM spare WHERE harvest = ? AND key = ? AND sha256 = ?", rows)

    def keep_way(self, keys: Iterable[str], end_at: datetime) -> None:
        """The redirects of these addresses, and the body that the last gave at that time."""
        rows = ((each, end_at.isoformat()) for each in keys)
        self._tables.executemany("DELETE FROM spare WHERE key = ? AND (sha256 IS NULL OR at = ?)", rows)

    def let_go(self, archive: str, hashes: Iterable[str]) -> None:
        self._tables.executemany("INSERT INTO going VALUES (?, ?)", ((archive, each) for each in hashes))

    def going_from(self, archive: str) -> list[str]:
        return [each for (each,) in self._tables.execute("SELECT sha256 FROM going WHERE archive = ?", [archive])]

    def _has(self, rows: str, *values: object) -> bool:
        return self._tables.execute(f"SELECT 1 FROM {rows}", values).fetchone() is not None
