"""Authority lists of corporate bodies."""

from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Authorities:
    def heading(self, name: str) -> str | None:
        return None


def load_authorities(folder: Path | None) -> Authorities:
    return Authorities()
