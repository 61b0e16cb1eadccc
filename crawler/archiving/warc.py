"""Reading our own WARC files, in which each record is one gzip member, and mending them after a kill."""

import io
import mmap
import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import BinaryIO

from crawler.archiving.heads import Head
from crawler.archiving.store import Archives, ObjectStore, list_files, local_folder, open_range
from crawler.archiving.streams import GZIP_MAGIC, CutOff, Damaged, decoded, exactly, inflate, joined, pieces
from crawler.model import HarvestError, Location


@dataclass(frozen=True, slots=True)
class Original:
    """What a revisit record must know of the record that it refers to."""

    record_id: str
    digest: str
    content_type: str
    content_encoding: str


def copy_payload(archives: Archives, location: Location, out: BinaryIO) -> None:
    """Write out the bytes that `Payload.sha256` is the hash of. After a HarvestError, `out` is not to be used."""
    for piece in read_payload(archives, location):
        out.write(piece)


def read_payload(archives: Archives, location: Location) -> Iterator[bytes]:
    with _opened(archives, location) as (original, body):
        yield from decoded(body, original.content_encoding)
        for _ in body:  # on to the record's checksum
            pass


def read_original(archives: Archives, location: Location) -> Original:
    with _opened(archives, location) as (original, _):
        return original


@contextmanager
def _opened(archives: Archives, location: Location) -> Iterator[tuple[Original, Iterator[bytes]]]:
    try:
        with open_range(archives, location.file, location.offset, location.end, whole=True) as file:
            yield _parse(joined(inflate(file)))
    except FileNotFoundError as error:
        raise HarvestError(f"The WARC file {location.file} is missing.") from error
    except (OSError, Damaged) as error:
        cause = error.strerror if isinstance(error, OSError) else error
        raise HarvestError(f"The stored copy in {location.file} cannot be read: {cause}.") from error


def _parse(record: io.BufferedReader) -> tuple[Original, Iterator[bytes]]:
    fields = Head.read(record)
    if fields.length is None or fields.get("warc-type") not in ("response", "resource"):
        raise Damaged("the record holds no body")
    http = Head.read(record) if fields.get("warc-type") == "response" else Head(b"")
    original = Original(
        fields.get("warc-record-id"),
        fields.get("warc-payload-digest"),
        (http if http.raw else fields).get("content-type"),
        http.get("content-encoding"),
    )
    return original, _body(record, fields.length - len(http.raw))


def _body(record: io.BufferedReader, size: int) -> Iterator[bytes]:
    yield from exactly(record, size)
    if b"".join(pieces(record)) != b"\r\n\r\n":
        raise Damaged("the record is not as long as it says")


def prefix_of(name: str) -> str | None:
    """None for a file that is not named as we name ours."""
    found = re.fullmatch(r"(.+)-\d{14}-\d{5,}\.warc\.gz", name)
    return found[1] if found else None


def prefixes(archives: Archives) -> set[str]:
    """Of all the WARC files there, and of those in this machine's spool."""
    names = [*list_files(archives), *(list_files(archives.spool) if isinstance(archives, ObjectStore) else ())]
    return {prefix for name in names if (prefix := prefix_of(name))}


def cut_torn_tails(archives: Archives, prefix: str, committed_ends: Mapping[str, int]) -> None:
    """Cut off the record that a killed harvest was writing. No harvest with this prefix may be running.

    `committed_ends` gives, by file name, the end of the last record that the ledger knows of.
    """
    for path in local_folder(archives).glob("*.warc.gz"):
        if prefix_of(path.name) != prefix:
            continue
        if isinstance(archives, Path):
            _mend(path, committed_ends.get(path.name, 0))
        elif path.name not in committed_ends:  # an object is whole, and what was never uploaded was never committed
            path.unlink(missing_ok=True)


def _mend(path: Path, committed_end: int) -> None:
    with path.open("rb") as file:
        end = _sound_end(file, committed_end)
    if end == 0:
        path.unlink()
    elif end < path.stat().st_size:
        with path.open("r+b") as torn:
            torn.truncate(end)


def _sound_end(file: io.BufferedReader, end: int) -> int:
    file.seek(end)
    try:
        while file.peek():
            _pass_record(file)
            end = file.tell()
    except CutOff:
        pass
    except Damaged:
        # A power cut leaves rubbish at the very end. Damage with a record after it is no torn tail.
        if _has_record_after(file, end):
            return file.seek(0, io.SEEK_END)
    return end


def _pass_record(file: io.BufferedReader) -> None:
    for _ in inflate(file):
        pass


def _has_record_after(file: io.BufferedReader, offset: int) -> bool:
    with mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as data:
        while (offset := data.find(GZIP_MAGIC, offset + 1)) >= 0:
            file.seek(offset)
            try:
                _pass_record(file)
            except Damaged:
                continue
            return True
    return False
