"""A batch as one file to download."""

import re
from dataclasses import dataclass
from typing import BinaryIO, cast
from zipfile import ZIP_DEFLATED, ZipFile

from govharvest.reports.batching import parts_of
from govharvest.reports.layouts import EXTENSIONS, Layout
from govharvest.workspace.batches import Batch
from govharvest.workspace.folder import Workspace


@dataclass(frozen=True, slots=True)
class BatchFile:
    """One that is split is a ZIP file of its numbered parts."""

    workspace: Workspace
    batch: Batch
    layout: Layout

    @property
    def name(self) -> str:
        return self._stem + (".zip" if self.layout.split else EXTENSIONS[self.layout.format])

    def write(self, out: BinaryIO) -> None:
        with parts_of(self.workspace, self.batch, self.layout) as parts:
            if not self.layout.split:
                for write in parts:
                    write(out)
                return
            with ZipFile(out, "w", ZIP_DEFLATED) as package:
                for number, write in enumerate(parts, 1):
                    name = f"{self._stem}-{number:03}{EXTENSIONS[self.layout.format]}"
                    with package.open(name, "w", force_zip64=True) as member:
                        write(cast(BinaryIO, member))

    @property
    def _stem(self) -> str:
        """Nothing in it is a path, on any system."""
        return re.sub(r"[^\w.-]+", "_", self.batch.name).strip("._-")[:50] or "batch"
