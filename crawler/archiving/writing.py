"""Writing WARC 1.1 files."""

import io
import itertools
import os
import secrets
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import UTC, datetime
from pathlib import Path
from typing import IO, Any, BinaryIO
from uuid import uuid4

from warcio.statusandheaders import StatusAndHeaders
from warcio.warcwriter import WARCWriter
from zlib_ng import zlib_ng

from crawler.archiving.answers import Answer
from crawler.archiving.heads import Head
from crawler.archiving.store import Archives, ObjectStore, StoreUnavailable, local_folder, sync_folder, writing_to
from crawler.archiving.warc import Original
from crawler.model import Location, Payload

FILE_BYTES = 1_000_000_000
_LEVEL = 2
_TELLING_DIGITS = 6  # of the number that ends a name: a serial, or microseconds
_SAME_PAYLOAD = "http://netpreserve.org/warc/1.1/revisit/identical-payload-digest"
_NOT_MODIFIED = "http://netpreserve.org/warc/1.1/revisit/server-not-modified"


class _Verbatim(StatusAndHeaders):  # type: ignore[misc]
    """An HTTP head that is written as it came. warcio would rewrite whatever is not ASCII."""

    def __init__(self, head: Head) -> None:
        super().__init__("verbatim", [])
        self.headers_buff = head.raw

    def compute_headers_buffer(self, header_filter: object = None) -> None:
        pass


class WarcFiles:
    """The new files of one harvest. The first is made when there is something to put in it.

    An object cannot be added to, so a store's file is written in its spool, and each `sync` uploads it and ends it.
    """

    def __init__(self, archives: Archives, prefix: str, info: dict[str, str], file_bytes: int = FILE_BYTES) -> None:
        self._archives, self._folder = archives, local_folder(archives)
        self._prefix, self._file_bytes = prefix, file_bytes
        self._info = {"format": "WARC File Format 1.1", **info}
        self._serials = itertools.count()
        self.names: set[str] = set()
        self._file: BinaryIO | None = None
        self._failure: StoreUnavailable | None = None
        with writing_to(self._folder):
            self._folder.mkdir(parents=True, exist_ok=True)

    @property
    def size(self) -> int:
        """Of the file that is being written."""
        return self._file.tell() if self._file else 0

    def write(self, answer: Answer) -> Location:
        fields = {"WARC-Truncated": answer.truncated}
        if answer.head:
            return self._write_exchange("response", answer, fields, answer.body)
        content_type = answer.media_type or "application/octet-stream"
        fields["Content-Type"] = f"{content_type}; charset={answer.charset}" if answer.charset else content_type
        return self._write_exchange("resource", answer, fields, answer.body)

    def write_revisit(self, answer: Answer, earlier: Payload, original: Original) -> Location:
        fields = {
            "WARC-Profile": _NOT_MODIFIED if answer.status == 304 else _SAME_PAYLOAD,
            "WARC-Payload-Digest": original.digest,
            "WARC-Refers-To": original.record_id,
            "WARC-Refers-To-Target-URI": earlier.url,
            "WARC-Refers-To-Date": _warc_date(earlier.captured_at),
        }
        return self._write_exchange("revisit", answer, fields, io.BytesIO())

    def write_foreign_revisit(self, answer: Answer, theirs: Head) -> Location:
        """A revisit record from another archive, whose original we do not have."""
        names = ("Profile", "Payload-Digest", "Refers-To", "Refers-To-Target-URI", "Refers-To-Date")
        fields = {f"WARC-{name}": theirs.get(f"warc-{name.lower()}") for name in names}
        return self._write_exchange("revisit", answer, fields, io.BytesIO())

    def sync(self) -> None:
        """All that has been written is then durable, and other machines can read it."""
        with self._writing():
            if self._file and isinstance(self._archives, ObjectStore):
                self._archives.put(Path(self._file.name).name, Path(self._file.name))
                self.close()
            elif self._file:
                os.fsync(self._file.fileno())

    def close(self) -> None:
        """What was not synced may be lost."""
        file, self._file = self._file, None
        if file:
            with suppress(OSError):  # on a full disk it tries the failed write again
                file.close()
            if isinstance(self._archives, ObjectStore):
                with suppress(OSError):  # Windows keeps a file that is being read
                    Path(file.name).unlink()

    @contextmanager
    def _writing(self) -> Iterator[None]:
        """After one failure nothing is written or synced, so a torn record stays last, and is never committed."""
        if self._failure:
            raise self._failure
        try:
            with writing_to(self._folder):
                yield
        except StoreUnavailable as failure:
            self._failure = failure
            raise

    def _write_exchange(self, kind: str, answer: Answer, fields: dict[str, str], body: IO[bytes]) -> Location:
        with self._writing():
            return self._write_records(kind, answer, fields, body)

    def _write_records(self, kind: str, answer: Answer, fields: dict[str, str], body: IO[bytes]) -> Location:
        file = self._file_with_room()
        record_id, request_id, head = _new_id(), _new_id() if answer.request else "", answer.head
        shared = {"WARC-Date": _warc_date(answer.at), "WARC-Concurrent-To": record_id}
        # The request goes first, so that it lies within what the response's location commits.
        if answer.request:
            own = {"WARC-Record-ID": request_id, **shared}
            _write_record(file, "request", answer.url, own, answer.request, io.BytesIO(answer.request_body))
        if head and fields.get("WARC-Profile") == _NOT_MODIFIED:
            # pywb would replay the 304 from the revisit itself, and from a metadata record of any other type.
            own = {"Content-Type": "application/warc-fields", **shared}
            _write_record(file, "metadata", answer.url, own, None, io.BytesIO(b"status-line: " + head.raw))
            head = None
        offset, own = file.tell(), {**shared, "WARC-Record-ID": record_id, "WARC-Concurrent-To": request_id, **fields}
        _write_record(file, kind, answer.url, own, head, body)
        return Location(Path(file.name).name, offset, file.tell())

    def _file_with_room(self) -> BinaryIO:
        if self._file and self._file.tell() >= self._file_bytes:
            self.sync()
            self.close()
        if self._file is None:
            self._file = self._create()
            self.names.add(name := Path(self._file.name).name)
            writer = _writer(self._file)
            writer.write_record(writer.create_warcinfo_record(name, self._info))
            sync_folder(self._folder)
        return self._file

    def _create(self) -> BinaryIO:
        while True:
            now = datetime.now(UTC)
            # An upload would replace an object of the same name, so there no other machine must come to it.
            number = f"{next(self._serials):05}" if isinstance(self._archives, Path) else f"{now:%f}{_chance()}"
            name = f"{self._prefix}-{now:%Y%m%d%H%M%S}-{number}.warc.gz"
            try:
                return (self._folder / name).open("xb")
            except FileExistsError:
                continue


def successor_name(name: str) -> str:
    """For a file that takes another's place. It keeps its prefix, and its place in the order of names."""
    start, _, number = name.removesuffix(".warc.gz").rpartition("-")
    return f"{start}-{number[:_TELLING_DIGITS]}{_chance()}.warc.gz"


def _chance() -> str:
    return f"{secrets.randbelow(10**9):09}"


def _new_id() -> str:
    return f"<urn:uuid:{uuid4()}>"


class _Member:
    """One record as one gzip member. warcio's own, zlib at level 9, takes four times as long and saves 7% of a page."""

    def __init__(self, file: BinaryIO) -> None:
        self._file, self._packer = file, zlib_ng.compressobj(_LEVEL, wbits=16 + zlib_ng.MAX_WBITS)

    def write(self, data: bytes) -> None:
        self._file.write(self._packer.compress(data))

    def flush(self) -> None:
        """warcio calls this at the end of the record, which other processes can then read."""
        self._file.write(self._packer.flush())
        self._file.flush()


def _writer(file: BinaryIO) -> Any:
    """For one record."""
    return WARCWriter(_Member(file), gzip=False, warc_version="1.1")


def _write_record(
    file: BinaryIO, kind: str, url: str, fields: dict[str, str], head: Head | None, body: IO[bytes]
) -> None:
    size = body.seek(0, io.SEEK_END)
    body.seek(0)
    writer = _writer(file)
    record = writer.create_warc_record(
        url,
        kind,
        payload=body,
        length=size,
        warc_headers_dict={name: " ".join(value.split()) for name, value in fields.items() if value},
        http_headers=_Verbatim(head) if head else None,
    )
    writer.write_record(record)


def _warc_date(moment: datetime) -> str:
    return moment.astimezone(UTC).replace(tzinfo=None).isoformat() + "Z"
