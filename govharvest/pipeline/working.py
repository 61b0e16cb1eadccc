"""Starting the workers, and giving one the bytes of a file. Every worker imports this, so it loads little."""

import os
import tempfile
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

from crawler.archiving.store import Archives
from crawler.model import HarvestError, Location
from engine.errors import TryAgain, Unreadable
from engine.runner import Limits, Shared, Workers

if TYPE_CHECKING:
    from govharvest.workspace import settings


def start_workers(equipment: Shared, chosen: "settings.Reading") -> closing[Workers[Shared]]:
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    return closing(Workers(equipment, chosen.workers or cores, Limits(chosen.seconds_per_file, chosen.memory_mb)))


def check_is_file(path: Path) -> None:
    if path.is_dir():
        raise Unreadable("it is a folder, which only `run` and `entities` take")
    if not path.is_file():
        raise Unreadable("it is not an ordinary file" if path.exists() else "there is no such file")


@contextmanager
def stored_file(archives: Archives, location: Location | Path) -> Iterator[Path]:
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        path = location if isinstance(location, Path) else Path(scratch) / "content"
        if isinstance(location, Location):
            _unpack(archives, location, path)
        yield path


def _unpack(archives: Archives, location: Location, path: Path) -> None:
    from crawler.archiving.warc import copy_payload

    try:
        with path.open("wb") as out:
            copy_payload(archives, location, out)
    except HarvestError as error:
        raise TryAgain(f"its stored copy cannot be read: {str(error).rstrip('.')}") from error
