"""Writing WARC 1.1 files."""

import io
import itertools
import os
import sys
from contextlib import suppress
from datetime import UTC, datetime
from pathlib import Path
from typing import IO, Any, BinaryIO
from uuid import uuid4

from warcio.statusandheaders import StatusAndHeaders
from warcio.warcwriter import WARCWriter
from zlib_ng import zlib_ng

from crawler.archiving.answers import Answer
from crawler.archiving.heads import Head
from crawler.archiving.warc import Original
from crawler.model import Location, Payload

FILE_BYTES = 1_000_000_000
_LEVEL = 2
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
    """The new files of one harvest. The first is made when there is something to put in it."""

    def __init__(self, folder: Path, prefix: str, info: dict[str, str], file_bytes: int = FILE_BYTES) -> None:
        self._folder, self._prefix, self._file_bytes = folder, prefix, file_bytes
        self._info = {"format": "WARC File Format 1.1", **info}
        self._serials = itertools.count()
        self._file: BinaryIO | None = None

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
        if self._file:
            os.fsync(self._file.fileno())

    def close(self) -> None:
        file, self._file = self._file, None
        if file:
            file.close()

    def _write_exchange(self, kind: str, answer: Answer, fields: dict[str, str], body: IO[bytes]) -> Location:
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
            writer = _writer(self._file)
            writer.write_record(writer.create_warcinfo_record(Path(self._file.name).name, self._info))
            _sync_folder(self._folder)
        return self._file

    def _create(self) -> BinaryIO:
        while True:
            name = f"{self._prefix}-{datetime.now(UTC):%Y%m%d%H%M%S}-{next(self._serials):05}.warc.gz"
            try:
                return (self._folder / name).open("xb")
            except FileExistsError:
                continue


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


def _sync_folder(folder: Path) -> None:
    """Make a new file's name last through a power cut. Windows does so by itself, and some shared disks cannot."""
    if sys.platform != "win32":
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            with suppress(OSError):
                os.fsync(descriptor)
        finally:
            os.close(descriptor)
