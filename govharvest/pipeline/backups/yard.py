"""A hidden folder within a new workspace, where that is built. The workspace's own may be a disk's mount point."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

from filelock import FileLock, Timeout

from crawler.archiving.store import sync_folder
from govharvest.errors import WorkspaceBusy, WrongCall
from govharvest.pipeline.backups.streams import is_empty, sync_tree
from govharvest.workspace.folder import DATABASE_NAME
from govharvest.workspace.settings import FILE_NAME

_NAME = ".restoring"


@dataclass(frozen=True, slots=True)
class Yard:
    root: Path

    @property
    def folder(self) -> Path:
        return self.root / _NAME

    @property
    def building(self) -> Path:
        return self.folder / "building"

    @property
    def whole(self) -> Path:
        """It exists only from the end of the building until all is brought out."""
        return self.folder / "whole"

    def finish(self) -> None:
        sync_tree(self.building)
        self.building.rename(self.whole)

    def bring_out(self) -> None:
        """What makes a folder a workspace comes last."""
        parts = sorted(self.whole.iterdir(), key=lambda each: (each.name == DATABASE_NAME, each.name == FILE_NAME))
        if any((self.root / each.name).exists() for each in parts):
            raise _occupied(self.root)
        for each in parts:
            each.rename(self.root / each.name)
        self.whole.rmdir()
        for receipt in self.folder.iterdir():
            if receipt.suffix != ".lock":
                receipt.unlink()
        sync_folder(self.root)


@contextmanager
def yard_in(root: Path) -> Iterator[Yard]:
    """Afterwards nothing is left of it, unless a second try needs to know what this one wrote elsewhere."""
    yard, is_new = Yard(root), not root.exists()
    if not (is_new or (root.is_dir() and (yard.whole.exists() or is_empty(root, but=_NAME)))):
        raise _occupied(root)
    yard.folder.mkdir(parents=True, exist_ok=True)
    try:
        held = FileLock(lock := yard.folder / "restore.lock").acquire(blocking=False)
    except Timeout:
        raise WorkspaceBusy(f"Another restore is writing to {root}; wait for it to end.") from None
    try:
        shutil.rmtree(yard.building, ignore_errors=True)
        yield yard
    finally:
        with held:
            shutil.rmtree(yard.building, ignore_errors=True)
        with suppress(OSError):
            lock.unlink(missing_ok=True)
            yard.folder.rmdir()
            if is_new:
                root.rmdir()


def _occupied(root: Path) -> WrongCall:
    return WrongCall(f"{root} is not empty, and a restore overwrites nothing; name a new or empty folder.")
