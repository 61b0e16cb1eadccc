"""Named locks between the processes that share a workspace. The system frees those of one that is killed."""

from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path
from typing import Protocol

from filelock import FileLock, Timeout

from govharvest.errors import WorkspaceBusy


class NamedLocks(Protocol):
    def waiting_for(self, name: str) -> AbstractContextManager[None]: ...

    def holding(self, name: str, refusal: str) -> AbstractContextManager[None]:
        """Raises WorkspaceBusy with that sentence if another holds it."""

    def is_held(self, name: str) -> bool: ...


class Locks:
    """Files, which hold on one machine."""

    def __init__(self, root: Path) -> None:
        self._folder = root / "locks"

    @contextmanager
    def waiting_for(self, name: str) -> Iterator[None]:
        with self._file(name):
            yield

    @contextmanager
    def holding(self, name: str, refusal: str) -> Iterator[None]:
        try:
            with self._file("asking"):
                held = self._file(name).acquire(blocking=False)
        except Timeout:
            raise WorkspaceBusy(refusal) from None
        with held:
            yield

    def is_held(self, name: str) -> bool:
        """A lock can only be tested by taking it, so one who wants it meanwhile waits for a turn to ask."""
        try:
            with self._file("asking"), self._file(name).acquire(blocking=False):
                return False
        except Timeout:
            return True

    def _file(self, name: str) -> FileLock:
        self._folder.mkdir(exist_ok=True)
        return FileLock(self._folder / f"{name}.lock")
