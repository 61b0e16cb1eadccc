"""Where a worker leaves each outcome of a file, so that its death costs only the extractor that was running."""

import os
import pickle
import time
from contextlib import AbstractContextManager
from dataclasses import dataclass
from pathlib import Path

from engine.confinement import deadline
from engine.extractors.outcomes import Outcome


@dataclass(frozen=True, slots=True)
class Start:
    """Of what the worker was doing when it ended."""

    worker: int  # its process id
    limit: float
    seconds: float  # that it has taken
    is_overdue: bool


@dataclass(frozen=True, slots=True)
class Journal:
    folder: Path

    def timing(self, seconds: float) -> AbstractContextManager[None]:
        """The worker ends if the block takes longer."""
        self._start.write_text(f"{os.getpid()} {seconds}")
        return deadline(seconds, self._witness)

    def add(self, name: str, outcome: Outcome) -> None:
        (partial := self.folder / "partial").write_bytes(pickle.dumps(outcome))
        partial.replace(self.folder / f"{name}.outcome")

    def outcomes(self) -> dict[str, Outcome]:
        return {path.stem: pickle.loads(path.read_bytes()) for path in self.folder.glob("*.outcome")}

    def last_start(self) -> Start | None:
        try:
            worker, limit = self._start.read_text().split()
            seconds, is_overdue = time.time() - self._start.stat().st_mtime, self._witness.stat().st_size > 0
        except (OSError, ValueError):  # it died before, or while, it wrote them
            return None
        return Start(int(worker), float(limit), min(max(seconds, 0), float(limit)), is_overdue)

    @property
    def _start(self) -> Path:
        return self.folder / "start"

    @property
    def _witness(self) -> Path:
        return self.folder / "witness"
