"""WARC files that a prune has replaced, or has written and not committed. They go once no run can be using them.

A run of another agency may have looked a body up just before its row was changed. Its commit then makes the old file
known again, so the file must still be there. A recorder looks bodies up anew as it commits, so an hour is ample.
"""

import time
from pathlib import Path

from crawler.archiving.store import remove_file, size_of, sync_folder
from govharvest.pipeline.extracting.keeping import is_extracting
from govharvest.workspace import fleet
from govharvest.workspace.folder import Workspace
from govharvest.workspace.pruning import contents
from govharvest.workspace.storage import PRUNED_NAME

GRACE_SECONDS = 3600


class Leftovers:
    """Each has an empty file of its name in the workspace. Any other file that the database does not know is left."""

    def __init__(self, workspace: Workspace) -> None:
        self._workspace, self._folder = workspace, workspace.root / PRUNED_NAME

    def mark(self, name: str) -> None:
        self._folder.mkdir(exist_ok=True)
        (self._folder / name).touch()
        sync_folder(self._folder)

    def sizes(self) -> list[int]:
        """Of those that wait."""
        sizes = (size_of(self._workspace.archives, each.name) for each in self._marks() if not self._is_known(each))
        return [each for each in sizes if each is not None]

    def sweep(self, own_agency: int | None = None) -> int:
        """It gives the bytes that it removed. The lock of `own_agency` is the caller's."""
        marks, removed = self._marks(), 0
        is_quiet = bool(marks) and self._is_quiet(own_agency)  # first, since a run may commit until it has ended
        for mark in marks:
            is_due = is_quiet or time.time() - mark.stat().st_mtime > GRACE_SECONDS
            if self._is_known(mark):
                mark.unlink()
            elif is_due:
                removed += size_of(self._workspace.archives, mark.name) or 0
                remove_file(self._workspace.archives, mark.name)
                mark.unlink()
        return removed

    def _marks(self) -> list[Path]:
        return sorted(self._folder.glob("*.warc.gz"))

    def _is_known(self, mark: Path) -> bool:
        with self._workspace.database.reading() as connection:
            return contents.is_known(connection, mark.name)

    def _is_quiet(self, own_agency: int | None) -> bool:
        if any(each.id != own_agency and self._workspace.is_worked_on(each.id) for each in self._workspace.agencies()):
            return False
        if is_extracting(self._workspace.root):  # it looked all its files up as it began
            return False
        with self._workspace.database.reading() as connection:
            return not fleet.open_sittings(connection)  # other machines go on for a while after a run is killed
