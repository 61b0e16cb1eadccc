"""Where the WARC files are kept: a folder, or an object store. Each function here works on both.

A fault of the place as a whole raises StoreUnavailable. FileNotFoundError means that it answered, and lacks the file.
"""

import errno
import io
import os
import shutil
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import BinaryIO
from uuid import uuid4

from crawler.archiving.objects import ObjectStore as ObjectStore
from crawler.archiving.objects import StoreUnavailable as StoreUnavailable
from crawler.archiving.ranges import Range
from crawler.archiving.streams import PIECE, CutOff

Archives = Path | ObjectStore

_FIRST_REQUEST, _LATER_REQUESTS = 1 << 18, 1 << 23
NO_ROOM = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)
# What a shared folder raises while its server is away, or a machine while it is short of something.
_PASSING = {
    *(errno.ESTALE, errno.ETIMEDOUT, errno.EHOSTDOWN, errno.EHOSTUNREACH, errno.ENETDOWN, errno.ENETUNREACH),
    *(errno.ENOTCONN, errno.ECONNABORTED, errno.ECONNREFUSED, errno.ECONNRESET, errno.EAGAIN),
    *(errno.EMFILE, errno.ENFILE, errno.ENOMEM),
}


def local_folder(archives: Archives) -> Path:
    """Where this machine writes: the folder itself, or a store's spool."""
    return archives if isinstance(archives, Path) else archives.spool


def address_of(archives: Archives, name: str) -> str:
    """For messages. It holds no secret, and nor does `str(archives)`."""
    return str(archives / name) if isinstance(archives, Path) else f"{archives}/{name}"


def list_files(archives: Archives) -> dict[str, int]:
    """Every file's name and size."""
    if isinstance(archives, ObjectStore):
        return archives.sizes()
    with _reaching(archives):
        names = [path.name for path in archives.iterdir()] if archives.is_dir() else []
    return {name: size for name in names if (size := size_of(archives, name)) is not None}


def size_of(archives: Archives, name: str) -> int | None:
    """None if there is no such file."""
    with suppress(FileNotFoundError, NotADirectoryError), _reaching(archives):
        return (archives / _bare(name)).stat().st_size if isinstance(archives, Path) else archives.size(_bare(name))
    return None


@contextmanager
def open_range(
    archives: Archives, name: str, start: int, end: int, *, whole: bool = False
) -> Iterator[io.BufferedReader]:
    """A file that stands at `start`, and stops at `end`. With `whole`, one that ends sooner raises CutOff at once."""
    with ExitStack() as stack:
        if file := _open_here(archives, _bare(name)):
            stretch = Range(partial(_read, archives, stack.enter_context(file)), start, end, PIECE, PIECE)
        else:
            assert isinstance(archives, ObjectStore)
            stretch = Range(partial(archives.read, _bare(name)), start, end, _FIRST_REQUEST, _LATER_REQUESTS)
        if whole and not stretch.holds_its_end:
            size = os.fstat(file.fileno()).st_size if file else size_of(archives, name)
            if (size or 0) < end:
                raise CutOff
        yield stack.enter_context(io.BufferedReader(stretch))


def put_file(archives: Archives, name: str, source: Path) -> None:
    """Store a copy, in place of any file of that name. It is there whole or not at all, and durable on return."""
    if isinstance(archives, ObjectStore):
        archives.put(_bare(name), source)
        return
    partial_copy = archives / f".{_bare(name)}.{uuid4().hex[:8]}.partial"
    with source.open("rb") as original, writing_to(archives):
        archives.mkdir(parents=True, exist_ok=True)
        try:
            with partial_copy.open("xb") as copy:
                shutil.copyfileobj(original, copy)
                copy.flush()
                os.fsync(copy.fileno())
            partial_copy.replace(archives / _bare(name))
        finally:
            partial_copy.unlink(missing_ok=True)
        sync_folder(archives)


def move_in(archives: Archives, name: str, draft: Path) -> None:
    """As `put_file`, for a synced file in the local folder, which is then gone. In a folder nothing is copied."""
    if isinstance(archives, ObjectStore):
        archives.put(_bare(name), draft)
        draft.unlink()
        return
    with writing_to(archives):
        draft.replace(archives / _bare(name))
        sync_folder(archives)


def remove_file(archives: Archives, name: str) -> None:
    """One that is not there is no fault."""
    if isinstance(archives, ObjectStore):
        archives.remove(_bare(name))
        return
    with writing_to(archives):
        (archives / _bare(name)).unlink(missing_ok=True)


def probe(archives: Archives) -> None:
    """Raises StoreUnavailable unless a small file can be written there, read back and removed."""
    if isinstance(archives, Path) and not archives.is_dir():
        raise StoreUnavailable(f"The folder {archives} is not there; mount it or create it.")
    name = f".probe-{uuid4().hex}"
    size_of(archives, name)  # some servers would make a missing bucket for an upload
    with TemporaryDirectory() as scratch:
        Path(scratch, name).write_text(name, encoding="ascii")
        put_file(archives, name, Path(scratch, name))
    try:
        with open_range(archives, name, 1, len(name) - 1) as file:
            if file.read() != name[1:-1].encode():
                raise StoreUnavailable(f"{archives} does not give back what is written there; use another store.")
    finally:
        remove_file(archives, name)


@contextmanager
def writing_to(folder: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        if error.errno in NO_ROOM:
            raise full_disk(folder) from error
        cause = error.strerror or error
        raise StoreUnavailable(f"{folder} cannot be written ({cause}); put that right, and try again.") from error


def full_disk(folder: Path) -> StoreUnavailable:
    return StoreUnavailable(f"The disk of {folder} is full; make room, and give the command again.")


def sync_folder(folder: Path) -> None:
    """Make a new file's name last through a power cut. Windows does so by itself, and some shared disks cannot."""
    if sys.platform != "win32":
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            with suppress(OSError):
                os.fsync(descriptor)
        finally:
            os.close(descriptor)


def _open_here(archives: Archives, name: str) -> BinaryIO | None:
    """A crawl reads what it has written before that is uploaded."""
    with suppress(*(() if isinstance(archives, Path) else (OSError,))), _reaching(archives):
        return (local_folder(archives) / name).open("rb")
    return None


def _read(archives: Archives, file: BinaryIO, start: int, end: int) -> bytes:
    with _reaching(archives):
        file.seek(start)
        return file.read(end - start)


@contextmanager
def _reaching(archives: Archives) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        if error.errno not in _PASSING:
            raise
        raise StoreUnavailable(
            f"{archives} cannot be reached ({error.strerror}); try again when it is back."
        ) from error


def _bare(name: str) -> str:
    return Path(name).name
