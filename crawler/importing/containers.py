"""The records of a WARC file, plain or gzipped in any way, or of the WARC files in a WACZ package."""

import io
import math
import mmap
import re
import struct
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import IO

from crawler.archiving.heads import Head
from crawler.archiving.streams import GZIP_MAGIC, PIECE, CutOff, Damaged, exactly, inflate, joined, pieces

_WARC = re.compile(rb"WARC/\d+\.\d+\r?\n")
_ZIP_ENTRY = b"PK\x03\x04"
_WARC_MEMBER = re.compile(r"archive/.{1,500}\.warc(?:\.gz)?")
_WACZ_START = re.compile(
    rb"PK\x03\x04.{26}(?:archive/.{1,500}\.warc|indexes/.{1,99}\.(?:cdx|idx)|pages/\w+\.jsonl)", re.S
)
_STORED_WARC = re.compile(rb"PK\x03\x04.{4}\0\0.{16}(.{4})archive/", re.S)
_METHODS = (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED)  # zipfile unpacks the others with no bound on memory
_MOST_RATIO = 1100  # one packing by Deflate stays below it, so only gzip within a deflated package can reach it
_BLANK = b"\0\r\n"


@dataclass(frozen=True, slots=True)
class Record:
    fields: Head
    block: Iterator[bytes]  # raises Damaged before its end if the record is not whole


def holds_warcs(path: Path) -> bool:
    with path.open("rb") as file:
        start = file.read(PIECE)
    if start.startswith(_ZIP_ENTRY):
        try:
            with zipfile.ZipFile(path) as package:
                return any(map(_WARC_MEMBER.fullmatch, package.namelist()))
        except (zipfile.BadZipFile, NotImplementedError, ValueError):
            return bool(_WACZ_START.match(start))
    if start.startswith(GZIP_MAGIC):
        with suppress(zlib.error):
            start = zlib.decompressobj(16 + zlib.MAX_WBITS).decompress(start, 32)
    return bool(_WARC.match(start))


def records(path: Path) -> Iterator[Record]:
    with path.open("rb") as file:
        is_package = file.read(4) == _ZIP_ENTRY
        file.seek(0)
        yield from _package_records(file) if is_package else _warc_records(file)


def _package_records(file: IO[bytes]) -> Iterator[Record]:
    try:
        package = zipfile.ZipFile(file)
    except (zipfile.BadZipFile, NotImplementedError, ValueError) as error:
        yield from _salvaged_records(file)
        raise CutOff from error
    size = file.seek(0, io.SEEK_END)
    for name in sorted(filter(_WARC_MEMBER.fullmatch, package.namelist())):
        if (listed := package.getinfo(name)).compress_type not in _METHODS:
            raise Damaged("a WARC file in it is compressed by another method than Deflate")
        try:
            member = package.open(name)
        except (zipfile.BadZipFile, RuntimeError, ValueError, OSError) as error:
            raise Damaged("a WARC file in it is damaged or encrypted") from error
        with member:
            yield from _warc_records(member, _MOST_RATIO * min(listed.compress_size, size) + PIECE)


def _salvaged_records(file: IO[bytes]) -> Iterator[Record]:
    """A package that is cut off has lost its list of members, but WACZ has it store its WARC files as they are."""
    with mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as data:
        starts = [entry.start() + 30 + sum(struct.unpack("<HH", entry[1])) for entry in _STORED_WARC.finditer(data)]
    for start in starts:
        file.seek(start)
        with suppress(Damaged):  # each ends where something else begins
            yield from _warc_records(file)


def _warc_records(file: IO[bytes], most_bytes: float = math.inf) -> Iterator[Record]:
    stream = joined(_read(file))
    if stream.peek().startswith(GZIP_MAGIC):
        stream = joined(_within(_members(stream), most_bytes))
    while line := _line_after_blanks(stream):
        if not _WARC.fullmatch(line):
            raise Damaged("something that is no WARC record stands in it") if line.endswith(b"\n") else CutOff()
        fields = Head.read(stream, line)
        if fields.length is None:
            raise Damaged("a record in it does not give its length")
        block = _block(stream, fields.length)
        yield Record(fields, block)
        for _ in block:
            pass


def _line_after_blanks(stream: io.BufferedReader) -> bytes:
    while (ahead := stream.peek()) and ahead[0] in _BLANK:
        stream.read(len(ahead) - len(ahead.lstrip(_BLANK)))
    return stream.readline(PIECE)


def _within(unpacked: Iterator[bytes], most_bytes: float) -> Iterator[bytes]:
    for piece in unpacked:
        if (most_bytes := most_bytes - len(piece)) < 0:
            raise Damaged(f"it unpacks to more than the limit of {_MOST_RATIO:,} times its size")
        yield piece


def _block(stream: io.BufferedReader, length: int) -> Iterator[bytes]:
    yield from exactly(stream, length)
    # A record that is followed by anything but a line end has taken in part of the next one.
    if (after := stream.read(1)) not in (b"\r", b"\n"):
        raise Damaged("a record in it is not as long as it says") if after else CutOff()


def _members(file: io.BufferedReader) -> Iterator[bytes]:
    while start := file.peek():
        if padding := len(start) - len(start.lstrip(b"\0")):
            file.read(padding)
        else:
            yield from inflate(file)


def _read(file: IO[bytes]) -> Iterator[bytes]:
    try:
        yield from pieces(file)
    except (zipfile.BadZipFile, zlib.error, EOFError) as error:
        raise Damaged("its compressed data are damaged") from error
    except OSError as error:
        raise Damaged(f"reading it failed ({error.strerror or error})") from error
