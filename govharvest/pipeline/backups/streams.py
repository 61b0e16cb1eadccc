"""Copying and hashing files in pieces, so that they last through a power cut."""

import hashlib
import os
import sqlite3
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import IO

from crawler.archiving.store import sync_folder
from govharvest.pipeline.backups.manifest import PERMISSIONS, Entry
from govharvest.pipeline.progress import Progress

Count = Callable[[int], None]  # is told of each piece's size
_PIECE_BYTES = _MEGABYTE = 1_000_000
_LEFT_BY_THE_SYSTEM = ("lost+found", ".DS_Store", "System Volume Information", "$RECYCLE.BIN")


class Passage:
    """The size and hash of all that has passed."""

    def __init__(self, count: Count = lambda _: None) -> None:
        self.size, self._hash, self.count = 0, hashlib.sha256(), count

    def carry(self, source: IO[bytes], target: IO[bytes] | None = None, *, until: int | None = None) -> "Passage":
        while piece := source.read(_PIECE_BYTES if until is None else min(_PIECE_BYTES, until - self.size)):
            self._hash.update(piece)
            self.size += len(piece)
            if target:
                target.write(piece)
            self.count(len(piece))
        return self

    @property
    def sha256(self) -> str:
        return self._hash.hexdigest()

    def matches(self, entry: Entry) -> bool:
        return (self.size, self.sha256) == (entry.size, entry.sha256)


@contextmanager
def counting(progress: Progress, stage: str, total: int) -> Iterator[Count]:
    done = 0
    with progress.stage(f"{stage} (MB)") as update:

        def count(size: int) -> None:
            nonlocal done
            done += size
            update(done // _MEGABYTE, total // _MEGABYTE)

        yield count


def copy_file(source: IO[bytes], target: Path, mode: int, count: Count = lambda _: None) -> Entry:
    """No one else can read it before it has its mode."""
    target.parent.mkdir(parents=True, exist_ok=True)
    with open(target, "xb", opener=lambda path, flags: os.open(path, flags, 0o600)) as out:
        passage = Passage(count).carry(source, out)
        sync(out)
    set_mode(target, mode)
    return Entry(passage.size, passage.sha256, mode & PERMISSIONS)


def set_mode(path: Path, mode: int) -> None:
    with suppress(PermissionError):  # some shared drives have no modes; the manifest keeps them
        path.chmod(mode & PERMISSIONS)


def copy_sqlite(source: sqlite3.Connection, target: Path) -> None:
    """In one step, so that it is one snapshot, which holds up no writer."""
    target.parent.mkdir(parents=True, exist_ok=True)
    with closing(sqlite3.connect(target)) as copy:
        source.backup(copy)


def entry_of(path: Path) -> Entry:
    with path.open("rb") as file:
        passage = Passage().carry(file)
    return Entry(passage.size, passage.sha256, path.stat().st_mode & PERMISSIONS)


def sync(file: IO[bytes]) -> None:
    file.flush()
    os.fsync(file.fileno())


def is_empty(folder: Path, *, but: str = "") -> bool:
    return not folder.exists() or all(each.name in (*_LEFT_BY_THE_SYSTEM, but) for each in folder.iterdir())


def sync_tree(folder: Path) -> None:
    for each, _, _ in os.walk(folder):
        sync_folder(Path(each))
