"""Going through one of our own WARC files for the heads of its records, and the bytes to copy them by."""

import io
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import UTC, datetime

from crawler.archiving.heads import Head
from crawler.archiving.store import Archives, address_of, open_range
from crawler.archiving.streams import Damaged, exactly, inflate, joined, pieces
from crawler.model import HarvestError, Location

_MOST_POSTED = 1 << 22


@dataclass(frozen=True, slots=True)
class Scanned:
    location: Location
    fields: Head
    http: Head  # empty if it has none
    at: datetime
    posted: bytes  # the body of a request

    @property
    def kind(self) -> str:
        return self.fields.get("warc-type")

    @property
    def url(self) -> str:
        return self.fields.get("warc-target-uri")

    @property
    def digest(self) -> str:
        return self.fields.get("warc-payload-digest")


def check_length(archives: Archives, stretch: Location) -> None:
    with _opened(archives, stretch):
        pass


def scan(archives: Archives, stretch: Location) -> Iterator[Scanned]:
    """The records in this stretch of a file, each once its checksum has passed. What lies beyond may be torn."""
    with _opened(archives, stretch) as file:
        while (offset := file.tell()) < stretch.end:
            fields, http, posted = _read(joined(inflate(file)))
            if (at := moment(fields.get("warc-date"))) is None:
                raise Damaged("a record in it has no valid date")
            yield Scanned(Location(stretch.file, offset, file.tell()), fields, http, at, posted)


def stored_bytes(archives: Archives, record: Location) -> Iterator[bytes]:
    with _opened(archives, record) as file:
        yield from exactly(file, record.end - record.offset)


def moment(warc_date: str) -> datetime | None:
    try:
        found = datetime.fromisoformat(warc_date)
        return found.replace(tzinfo=found.tzinfo or UTC).astimezone(UTC)
    except (ValueError, OverflowError):
        return None


def _read(record: io.BufferedReader) -> tuple[Head, Head, bytes]:
    fields, http, posted = Head.read(record), Head(b""), b""
    if fields.length is None or not fields.raw.startswith(b"WARC/"):
        raise Damaged("something that is no WARC record stands in it")
    if fields.length and fields.get("warc-type") in ("request", "response", "revisit"):
        http = Head.read(record)
    if fields.get("warc-type") == "request":
        posted = record.read(max(0, min(fields.length - len(http.raw), _MOST_POSTED)))
    for _ in pieces(record):  # on to its checksum
        pass
    return fields, http, posted


@contextmanager
def _opened(archives: Archives, stretch: Location) -> Iterator[io.BufferedReader]:
    path, remedy = address_of(archives, stretch.file), "restore it from a backup"
    try:
        with open_range(archives, stretch.file, stretch.offset, stretch.end, whole=True) as file:
            yield file
    except FileNotFoundError as error:
        raise HarvestError(f"The WARC file {path} is missing; {remedy}.") from error
    except Damaged as error:
        raise HarvestError(f"The WARC file {path} cannot be read, because {error}; {remedy}.") from error
    except OSError as error:
        raise HarvestError(f"The WARC file {path} cannot be read: {error.strerror or error}.") from error
