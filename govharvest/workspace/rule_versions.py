"""The versions of a workspace's rule files. They cannot be rebuilt, so each is a file that is only ever added."""

import json
import os
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import asdict, dataclass
from pathlib import Path

from govharvest.errors import BadInput, NotFound
from govharvest.workspace.saving import replacing

SAVED, RESTORED, FOUND = "saved", "restored", "found"


@dataclass(frozen=True, slots=True)
class Version:
    """It is stored, so a new field needs a default."""

    number: int
    file: str  # relative to the workspace
    text: str
    origin: str  # FOUND is the file as it was before a save, where no version held that
    made_at: str
    made_by: str | None = None
    note: str | None = None
    previous: int | None = None  # of the same file
    restores: int | None = None


@dataclass(frozen=True, slots=True)
class Versions:
    folder: Path

    def numbers(self) -> list[int]:
        """The latest first."""
        stems = (path.stem for path in self.folder.glob("*.json"))
        return sorted((int(stem) for stem in stems if stem.isdecimal()), reverse=True)

    def last_number(self) -> int:
        return max(self.numbers(), default=0)

    def read(self, number: int) -> Version:
        if number not in self.numbers():
            raise NotFound(f"The rules have no version {number}; their history lists those that there are.")
        return self._read(number)

    def readable(self, numbers: Iterable[int]) -> Iterator[Version]:
        """One damaged file must not bar the way to the others."""
        for number in numbers:
            with suppress(BadInput):
                yield self._read(number)

    def latest_of(self, file: str) -> Version | None:
        return next((each for each in self.readable(self.numbers()) if each.file == file), None)

    def add(self, version: Version) -> Version:
        """The caller holds the lock on the rules."""
        self.folder.mkdir(exist_ok=True)
        with replacing(self._path(version.number)) as out:
            out.write(json.dumps(asdict(version), indent=1).encode())
        for folder in (self.folder, self.folder.parent):
            _sync_names(folder)
        return version

    def _read(self, number: int) -> Version:
        try:
            return Version(**json.loads(self._path(number).read_bytes()))
        except (FileNotFoundError, ValueError, TypeError):
            raise BadInput(
                f"Version {number} of the rules is damaged; restore {self._path(number)} from a backup."
            ) from None

    def _path(self, number: int) -> Path:
        return self.folder / f"{number:04}.json"


def _sync_names(folder: Path) -> None:
    with suppress(OSError):  # Windows and some shared drives cannot sync a folder
        handle = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(handle)
        finally:
            os.close(handle)
