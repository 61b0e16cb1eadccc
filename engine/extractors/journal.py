"""Where a worker leaves each outcome of a file, so that its death costs only the extractor that was running."""

import pickle
import time
from dataclasses import dataclass
from pathlib import Path

from engine.extractors.outcomes import Outcome


@dataclass(frozen=True, slots=True)
class Journal:
    folder: Path

    @property
    def witness(self) -> Path:
        """Emptied as each extractor starts, and written to if it runs out of time."""
        return self.folder / "witness"

    def add(self, name: str, outcome: Outcome) -> None:
        (partial := self.folder / "partial").write_bytes(pickle.dumps(outcome))
        partial.replace(self.folder / f"{name}.outcome")

    def outcomes(self) -> dict[str, Outcome]:
        return {path.stem: pickle.loads(path.read_bytes()) for path in self.folder.glob("*.outcome")}

    def ran_out_of_time(self) -> bool:
        return self.witness.exists() and self.witness.stat().st_size > 0

    def seconds_since_last_start(self) -> float:
        return max(time.time() - self.witness.stat().st_mtime, 0) if self.witness.exists() else 0
