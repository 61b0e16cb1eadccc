"""SQLite files beside the workspace's database, which hold only what can be made from it again."""

import sqlite3
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass
from pathlib import Path

from govharvest.pipeline.digests import digest
from govharvest.pipeline.progress import Progress
from govharvest.workspace.folder import Workspace

_SECONDS_TO_WAIT = 60


@dataclass(frozen=True, slots=True)
class SideFile:
    """It is made anew when it is damaged, or when what `made_by` gives has changed."""

    name: str
    tables: Sequence[str]
    made_by: Callable[[Workspace], object]  # digests of the code that fills it

    @contextmanager
    def opened(self, workspace: Workspace) -> Iterator[sqlite3.Connection]:
        path = workspace.root / self.name
        try:
            with closing(self._connect(workspace)) as index:
                yield index
        except sqlite3.DatabaseError as error:
            if _is_damage(error):
                _remove(path)
            raise OSError(None, f"{error}; try again, and it is made anew if need be", str(path)) from error

    @contextmanager
    def reading(self, workspace: Workspace) -> Iterator[sqlite3.Connection]:
        """One consistent view."""
        with self.opened(workspace) as index:
            index.execute("PRAGMA temp_store = MEMORY")
            index.execute("BEGIN")
            yield index

    def empty(self, index: sqlite3.Connection, workspace: Workspace) -> None:
        # A virtual table goes first, and takes its own tables with it.
        tables = index.execute("SELECT name FROM sqlite_master WHERE type = 'table' ORDER BY rootpage").fetchall()
        for statement in (*(f'DROP TABLE IF EXISTS "{name}"' for (name,) in tables), *self.tables):
            index.execute(statement)
        index.execute(f"PRAGMA user_version = {self._code(workspace)}")

    def _connect(self, workspace: Workspace, *, may_remove: bool = True) -> sqlite3.Connection:
        index = sqlite3.connect(workspace.root / self.name, _SECONDS_TO_WAIT, isolation_level=None)
        try:
            index.execute("PRAGMA synchronous = NORMAL")
            if not self._is_of_this_code(index, workspace):
                _start_logging(index)
                with writing(index):
                    if not self._is_of_this_code(index, workspace):
                        self.empty(index, workspace)
        except sqlite3.DatabaseError as error:
            index.close()
            if not (may_remove and _is_damage(error)):
                raise
            _remove(workspace.root / self.name)
            return self._connect(workspace, may_remove=False)
        return index

    def _code(self, workspace: Workspace) -> int:
        return int(digest(self.made_by(workspace))[:7], 16)

    def _is_of_this_code(self, index: sqlite3.Connection, workspace: Workspace) -> bool:
        return bool(index.execute("PRAGMA user_version").fetchone()[0] == self._code(workspace))


@contextmanager
def writing(index: sqlite3.Connection) -> Iterator[None]:
    index.execute("BEGIN IMMEDIATE")
    with index:
        yield


def take_steps(name: str, total: int, steps: Iterable[int], progress: Progress) -> None:
    """Each step gives how many of the `total` it has done."""
    if total:
        with progress.stage(name) as update:
            done = 0
            for taken in steps:
                done += taken
                update(done, max(done, total))


def _start_logging(index: sqlite3.Connection) -> None:
    """Of two that switch a new file at once, SQLite refuses one without waiting."""
    try:
        index.execute("PRAGMA journal_mode = WAL")
    except sqlite3.OperationalError as error:
        if error.sqlite_errorcode & 0xFF != sqlite3.SQLITE_BUSY:
            raise


def _is_damage(error: sqlite3.DatabaseError) -> bool:
    return getattr(error, "sqlite_errorcode", 0) & 0xFF in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB)


def _remove(path: Path) -> None:
    for ending in ("", "-wal", "-shm"):
        path.with_name(path.name + ending).unlink(missing_ok=True)
