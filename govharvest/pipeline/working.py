"""Starting the workers, and giving one the bytes of a file. Every worker imports this, so it loads little."""

import os
import tempfile
from collections import deque
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

from crawler.archiving.store import Archives, open_range
from crawler.archiving.streams import CutOff
from crawler.model import HarvestError, Location
from engine.errors import TryAgain, Unreadable
from engine.runner import Limits, Shared, Workers

if TYPE_CHECKING:
    from govharvest.workspace import settings

missed_copies: deque[Location] = deque(maxlen=1)  # the last that this process failed to read, for a cluster's sake


def start_workers(equipment: Shared, chosen: "settings.Reading") -> closing[Workers[Shared]]:
    return closing(Workers(equipment, chosen.workers or cores(), limits_of(chosen)))


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def limits_of(chosen: "settings.Reading") -> Limits:
    return Limits(chosen.seconds_per_file, chosen.memory_mb)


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


def why_out_of_reach(archives: Archives, location: Location) -> str | None:
    """None if this machine can get at the record, sound or not. Nothing is parsed."""
    try:
        with open_range(archives, location.file, location.offset, location.end, whole=True):
            return None
    except CutOff:
        return "it is cut off"
    except (HarvestError, OSError) as error:
        return str(getattr(error, "strerror", None) or error).rstrip(".")


def _unpack(archives: Archives, location: Location, path: Path) -> None:
    from crawler.archiving.warc import copy_payload

    try:
        with path.open("wb") as out:
            copy_payload(archives, location, out)
    except HarvestError as error:
        missed_copies.append(location)
        raise TryAgain(f"its stored copy cannot be read: {str(error).rstrip('.')}") from error
