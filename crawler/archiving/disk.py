"""Stopping while there is still room on the disk."""

import shutil
from dataclasses import dataclass
from pathlib import Path


class DiskLow(Exception):
    pass


@dataclass(frozen=True, slots=True)
class Disk:
    folder: Path
    reserve: int  # bytes that are to stay free

    def ensure_room(self, size: int = 0) -> None:
        if self.reserve and shutil.disk_usage(self.folder).free - size < self.reserve:
            raise DiskLow
