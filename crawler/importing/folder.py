"""Importing the files of a folder."""

import stat
from collections.abc import Iterator
from datetime import UTC, datetime
from pathlib import Path

from crawler.archiving.answers import Answer, media_type_by_name, size_problem, spool
from crawler.archiving.store import Archives, local_folder
from crawler.archiving.streams import pieces
from crawler.model import Capture, HarvestError, Ledger, unfetched
from crawler.recorder import Recorder


class _Unreadable(Exception):
    """Kept apart from OSError, which a full disk raises and which must stop the import."""


def import_folder(
    source: Path,
    archives: Archives,
    prefix: str,
    ledger: Ledger,
    *,
    max_file_bytes: int,
    skip: tuple[Path, ...] = (),
) -> None:
    """Capture each regular file under a folder, or one single file, in sorted order."""
    top = _checked(source)
    root = (top if top.is_dir() else top.parent).as_uri().rstrip("/") + "/"
    skipped = {path.resolve() for path in (*skip, local_folder(archives))}
    with Recorder(archives, prefix, ledger, max_file_bytes) as recorder:
        for path, problem in walk(top, skipped):
            recorder.add(unfetched(path.as_uri(), problem) if problem else _capture(path, root, recorder))
            if recorder.is_due:
                recorder.commit()


def _checked(source: Path) -> Path:
    try:
        mode = source.stat().st_mode
        if stat.S_ISDIR(mode):
            next(source.iterdir(), None)
        elif not stat.S_ISREG(mode):
            raise HarvestError(f"{source} is neither a folder nor a regular file.")
        return source.resolve()
    except OSError as error:
        raise HarvestError(f"{source} cannot be read: {_cause(error)}.") from error


def walk(top: Path, skipped: set[Path]) -> Iterator[tuple[Path, str | None]]:
    """Each file, with the reason if it cannot be had. No link to a folder is followed, so there are no loops."""
    waiting = [top]
    while waiting:
        path = waiting.pop()
        try:
            if path != top and _is_hidden(path):
                continue
            mode, real = path.stat().st_mode, path.resolve()
            if not real.is_relative_to(top):
                yield path, "it is a link that leads out of the folder"
            elif any(real.is_relative_to(folder) for folder in skipped if not top.is_relative_to(folder)):
                continue
            elif stat.S_ISREG(mode):
                yield path, None
            elif stat.S_ISDIR(mode) and real == path:
                waiting += sorted(path.iterdir(), key=lambda entry: entry.name, reverse=True)
        except OSError as error:
            yield path, f"it cannot be read: {_cause(error)}"


def _is_hidden(path: Path) -> bool:
    return path.name.startswith(".") or bool(
        getattr(path.lstat(), "st_file_attributes", 0) & stat.FILE_ATTRIBUTE_HIDDEN
    )


def _capture(path: Path, root: str, recorder: Recorder) -> Capture:
    # By way of a copy, so that the hash and the record agree even if the file changes meanwhile.
    with spool(recorder.folder) as body:
        answer = Answer(path.as_uri(), datetime.now(UTC), body, content_type=media_type_by_name(path.name))
        try:
            answer.fill(_read(path, recorder.max_file_bytes), recorder.max_file_bytes)
        except _Unreadable as problem:
            return unfetched(path.as_uri(), str(problem))
        return recorder.record(answer, root)


def _read(path: Path, limit: int) -> Iterator[bytes]:
    try:
        if path.stat().st_size > limit:
            raise _Unreadable(size_problem(limit))
        with path.open("rb") as file:
            yield from pieces(file)
    except OSError as error:
        raise _Unreadable(f"it cannot be read: {_cause(error)}") from error


def _cause(error: OSError) -> str:
    return (error.strerror or str(error)).lower()
