"""The index's file. It is made anew when it is damaged, or when the code that fills it has changed."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from govharvest.pipeline.digests import digest, source_digest
from govharvest.workspace.folder import QUEUE_NAME, Workspace

FILTERS = ("agency", "verdict", "change", "kind", "format", "year")
SORTS = ("priority", "title", "year", "found")
_SECONDS_TO_WAIT = 60

# Each `by_` column sorts upwards, so that one comparison with a line finds those after it. The indexes
# hold `words`, so that a search passes over lines without reading them.
_TABLES = (
    """CREATE TABLE line (
        id TEXT PRIMARY KEY, view TEXT NOT NULL, agency INTEGER, verdict TEXT, change TEXT, kind TEXT, format TEXT,
        year INTEGER, by_priority INTEGER, by_title TEXT, by_year INTEGER, by_found INTEGER,
        serial TEXT, words INTEGER, words_of TEXT
    )""",
    "CREATE TABLE shown (id TEXT PRIMARY KEY, line TEXT NOT NULL)",
    *(f"CREATE INDEX by_{name} ON line (view, by_{name}, id, words)" for name in SORTS),
    *(f"CREATE INDEX with_{name} ON line (view, {name}, by_priority, id, words)" for name in FILTERS),
    "CREATE INDEX of_serial ON line (agency, serial)",
    "CREATE INDEX of_words ON line (words, view, by_priority, id, agency)",
    # It keeps no copy of the text, and so cannot delete: new words get a new row, and no line leads to the old one.
    "CREATE VIRTUAL TABLE words USING fts5(text, content='', tokenize='porter unicode61 remove_diacritics 2')",
    "CREATE TABLE tally (agency INTEGER, view TEXT, count INTEGER NOT NULL, PRIMARY KEY (agency, view))",
    """CREATE TRIGGER added AFTER INSERT ON line BEGIN
        INSERT INTO tally VALUES (new.agency, new.view, 1) ON CONFLICT (agency, view) DO UPDATE SET count = count + 1;
    END""",
    """CREATE TRIGGER removed AFTER DELETE ON line BEGIN
        UPDATE tally SET count = count - 1 WHERE agency = old.agency AND view = old.view;
        DELETE FROM shown WHERE id = old.id;
    END""",
    "CREATE TABLE choice (filter TEXT, value, PRIMARY KEY (filter, value)) WITHOUT ROWID",
    "CREATE TABLE reached (mark TEXT NOT NULL)",
)


@contextmanager
def opened(workspace: Workspace) -> Iterator[sqlite3.Connection]:
    path = workspace.root / QUEUE_NAME
    try:
        with closing(_connect(path)) as index:
            yield index
    except sqlite3.DatabaseError as error:
        if error.sqlite_errorcode & 0xFF in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB):
            _remove(path)
        raise OSError(None, f"{error}; try again, and it is made anew if need be", str(path)) from error


def _connect(path: Path, *, may_remove: bool = True) -> sqlite3.Connection:
    index = sqlite3.connect(path, _SECONDS_TO_WAIT, isolation_level=None)
    try:
        index.execute("PRAGMA synchronous = NORMAL")
        if not _is_of_this_code(index):
            index.execute("PRAGMA journal_mode = WAL")
            with writing(index):
                if not _is_of_this_code(index):
                    empty(index)
    except sqlite3.DatabaseError as error:
        index.close()
        if not (may_remove and error.sqlite_errorcode & 0xFF in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB)):
            raise
        _remove(path)
        return _connect(path, may_remove=False)
    return index


@contextmanager
def writing(index: sqlite3.Connection) -> Iterator[None]:
    index.execute("BEGIN IMMEDIATE")
    with index:
        yield


def empty(index: sqlite3.Connection) -> None:
    # A virtual table goes first, and takes its own tables with it.
    tables = index.execute("SELECT name FROM sqlite_master WHERE type = 'table' ORDER BY rootpage").fetchall()
    for statement in (*(f'DROP TABLE IF EXISTS "{name}"' for (name,) in tables), *_TABLES):
        index.execute(statement)
    index.execute(f"PRAGMA user_version = {_code()}")


def _code() -> int:
    return int(digest(source_digest(__package__), source_digest("govharvest.pipeline.reviewing"))[:7], 16)


def _is_of_this_code(index: sqlite3.Connection) -> bool:
    return bool(index.execute("PRAGMA user_version").fetchone()[0] == _code())


def _remove(path: Path) -> None:
    for ending in ("", "-wal", "-shm"):
        path.with_name(path.name + ending).unlink(missing_ok=True)
