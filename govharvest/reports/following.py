"""Keeping a side file up to date with the results of extractors, and saying what it cannot know."""

import json
import sqlite3
import time
import zlib
from collections.abc import Callable, Generator, Iterator
from dataclasses import asdict, astuple, dataclass
from typing import Any

from sqlalchemy import Connection

from engine.extractors.outcomes import unpack
from govharvest.reports.plurals import counted
from govharvest.reports.side_files import SideFile, writing
from govharvest.reports.values import Json
from govharvest.workspace import extraction_news as news
from govharvest.workspace.extraction_news import Mark, Wanted
from govharvest.workspace.folder import Workspace
from govharvest.workspace.holders import Coverage

# A row that comes of a result has an id of which the high bits are those of the result, its `source`.
PLACE_BITS = 20
TABLES = (
    """CREATE TABLE source (
        id INTEGER PRIMARY KEY, sha256 TEXT NOT NULL, extractor TEXT NOT NULL, is_damaged INTEGER NOT NULL,
        UNIQUE (sha256, extractor)
    )""",
    "CREATE INDEX of_extractor ON source (extractor)",
    "CREATE INDEX damaged ON source (id) WHERE is_damaged",
    "CREATE TABLE reached (mark TEXT NOT NULL)",
)
_AT_A_TIME = 500
_SECONDS_FOR_A_STEP = 0.5  # others wait to write meanwhile
_DAMAGE = (zlib.error, ValueError, TypeError, AttributeError, RecursionError)

Rows = Callable[[str, Any], list[tuple[Any, ...]]]  # from an extractor's name and its result


@dataclass(frozen=True, slots=True)
class Follower:
    """Fills one table of a file. Any number of processes may do so at once."""

    file: SideFile
    wanted: Wanted
    table: str
    columns: tuple[str, ...]

    def behind_by(self, workspace: Workspace) -> int:
        with self.file.opened(workspace) as index, workspace.database.reading() as connection:
            if mark := _mark(index, connection):
                return news.count_since(connection, mark, self.wanted)
            return news.count_since(connection, Mark(), self.wanted) or 1  # it must be emptied in any case

    def steps(self, workspace: Workspace, rows_of: Rows) -> Generator[int, None, None]:
        """Each is one short transaction, and gives how many results it took in."""
        while taken := self._step(workspace, rows_of):
            yield taken

    def _step(self, workspace: Workspace, rows_of: Rows) -> int:
        with self.file.opened(workspace) as index, writing(index), workspace.database.reading() as connection:
            if (start := _mark(index, connection)) is None:
                self.file.empty(index, workspace)
            taken, deadline = 0, time.monotonic() + _SECONDS_FOR_A_STEP
            for mark, packed in news.since(connection, start or Mark(), self.wanted, _AT_A_TIME):
                self._enter(index, mark, packed, rows_of)
                index.execute("REPLACE INTO reached (rowid, mark) VALUES (1, ?)", [json.dumps(astuple(mark))])
                taken += 1
                if time.monotonic() > deadline:
                    break
        return taken

    def _enter(self, index: sqlite3.Connection, mark: Mark, packed: bytes | None, rows_of: Rows) -> None:
        same = [mark.sha256, mark.extractor]
        for (earlier,) in index.execute("SELECT id FROM source WHERE sha256 = ? AND extractor = ?", same).fetchall():
            index.execute(f"DELETE FROM {self.table} WHERE rowid >= ? AND rowid < ?", span_of(earlier))
            index.execute("DELETE FROM source WHERE id = ?", [earlier])
        if packed is None:
            return
        try:
            rows, is_damaged = rows_of(mark.extractor, unpack(packed)), False
        except _DAMAGE:
            rows, is_damaged = [], True
        index.execute("INSERT INTO source VALUES (?, ?, ?, ?)", [mark.id, *same, is_damaged])
        adding = f"INSERT INTO {self.table} (rowid, {', '.join(self.columns)}) VALUES (?{', ?' * len(self.columns)})"
        index.executemany(adding, ((id, *row) for id, row in zip(range(*span_of(mark.id)), rows, strict=False)))


def span_of(source: int) -> tuple[int, int]:
    return source << PLACE_BITS, (source + 1) << PLACE_BITS


def reached(index: sqlite3.Connection) -> Mark:
    return next((Mark(*json.loads(mark)) for (mark,) in index.execute("SELECT mark FROM reached").fetchall()), Mark())


def _mark(index: sqlite3.Connection, connection: Connection) -> Mark | None:
    return mark if news.still_holds(connection, mark := reached(index)) else None


def covered(index: sqlite3.Connection, found: Coverage) -> Json:
    """The value of the key `coverage`."""
    return asdict(found) | {"damaged": index.execute("SELECT count(*) FROM source WHERE is_damaged").fetchone()[0]}


def gaps(coverage: Json, remedy: str = "") -> Iterator[str]:
    """What was not looked at, so that an empty list is not taken for an answer. `remedy` is a clause."""
    if not (coverage["publications"] or coverage["loose_files"]):
        yield "There is no publication and no extracted file here to look in."
    if waiting := coverage["not_extracted"]:
        verbs = ("has", "was") if waiting == 1 else ("have", "were")
        whole = counted(coverage["publications"], "publication")
        yield f"{waiting:,} of {whole} {verbs[0]} not been extracted yet, and {verbs[1]} not looked in{remedy}."
    if failed := coverage["failed"]:
        yield f"Extraction gave no result for {counted(failed, 'document')}, which could not be looked in."
    if damaged := coverage["damaged"]:
        yield f"{counted(damaged, 'stored result')} could not be read; `verify` checks the workspace for damage."
