"""Bytes in pieces of bounded size, and the codings that HTTP and WARC wrap them in.

warcio's own readers are not used for this: they take a cut-off stream for a whole one, and inflate without a bound.
"""

import io
import re
import zlib
from collections.abc import Callable, Iterable, Iterator
from typing import IO, TYPE_CHECKING

import brotli  # type: ignore[import-untyped]

if TYPE_CHECKING:
    from _typeshed import WriteableBuffer

PIECE = 1 << 16
GZIP_MAGIC = b"\x1f\x8b"
_GZIP = 16 + zlib.MAX_WBITS
_CHUNK_SIZE = re.compile(rb"([0-9a-fA-F]{1,12})[ \t]*(?:;[^\r\n]*)?\r?\n")


class Damaged(Exception):
    """Bytes are not what their format requires. The message is a clause."""


class CutOff(Damaged):
    def __init__(self) -> None:
        super().__init__("it is cut off")


class _Joined(io.RawIOBase):
    def __init__(self, source: Iterable[bytes]) -> None:
        self._source = filter(None, source)
        self._rest = memoryview(b"")

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: "WriteableBuffer") -> int:
        target = memoryview(buffer)
        self._rest = self._rest or memoryview(next(self._source, b""))
        size = min(len(target), len(self._rest))
        target[:size], self._rest = self._rest[:size], self._rest[size:]
        return size


def joined(source: Iterable[bytes]) -> io.BufferedReader:
    """A file that reads these pieces, and asks for none before it needs it."""
    return io.BufferedReader(_Joined(source), PIECE)


def pieces(file: IO[bytes]) -> Iterator[bytes]:
    while piece := file.read(PIECE):
        yield piece


def exactly(file: io.BufferedReader, size: int) -> Iterator[bytes]:
    while size > 0:
        piece = file.read1(min(size, PIECE))
        if not piece:
            raise CutOff
        size -= len(piece)
        yield piece


def inflate(file: io.BufferedReader, window: int = _GZIP) -> Iterator[bytes]:
    """One gzip member, leaving the file just after it. Its last piece is given only once its checksum has passed."""
    inflater, held = zlib.decompressobj(window), b""
    while not inflater.eof:
        data = file.peek()
        try:
            piece = inflater.decompress(data, PIECE)
        except zlib.error as error:
            raise Damaged("its compressed data are damaged") from error
        file.read(len(data) - len(inflater.unused_data if inflater.eof else inflater.unconsumed_tail))
        if piece:
            yield held
            held = piece
        elif not data and not inflater.eof:
            yield held
            raise CutOff
    yield held


def unchunked(file: io.BufferedReader) -> Iterator[bytes]:
    """A body without its chunked transfer coding. Many archivers take that off and leave its header."""
    line = file.readline(1024)
    if not _CHUNK_SIZE.fullmatch(line):
        yield line
        yield from pieces(file)
        return
    while size := _CHUNK_SIZE.fullmatch(line):
        if not int(size[1], 16):
            return
        yield from exactly(file, int(size[1], 16))
        file.readline(2)
        line = file.readline(1024)
    raise CutOff


def decoded(source: Iterable[bytes], content_encoding: str) -> Iterator[bytes]:
    """A body without its content coding. As in a browser, a name that is no coding ("UTF-8", "none") is ignored."""
    codings = [name for name in content_encoding.lower().replace(",", " ").split() if name in _DECODERS]
    decoder = _DECODERS[codings[0]] if codings else pieces
    if decoder is None or len(codings) > 1:
        raise Damaged(f"it is compressed with {' and '.join(codings[:3])}, which is not supported")
    # Cut anew, so that a decoder can tell its format from the first piece.
    yield from decoder(joined(pieces(joined(source))))


def _gunzipped(file: io.BufferedReader) -> Iterator[bytes]:
    if not file.peek().startswith(GZIP_MAGIC):  # said to be compressed, and is not
        yield from pieces(file)
    while file.peek().startswith(GZIP_MAGIC[:1]):
        yield from inflate(file)


def _inflated(file: io.BufferedReader) -> Iterator[bytes]:
    if start := file.peek()[:2]:
        has_header = start[0] & 0x0F == zlib.DEFLATED and int.from_bytes(start) % 31 == 0
        yield from inflate(file, zlib.MAX_WBITS if has_header else -zlib.MAX_WBITS)


def _unbrotlied(file: io.BufferedReader) -> Iterator[bytes]:
    decoder = brotli.Decompressor()
    while not decoder.is_finished():
        data = file.read(PIECE) if decoder.can_accept_more_data() else b""
        try:
            piece = decoder.process(data, output_buffer_limit=PIECE)
        except brotli.error as error:
            raise Damaged("its compressed data are damaged") from error
        if not (piece or data or decoder.is_finished()):
            raise CutOff
        yield piece


_DECODERS: dict[str, Callable[[io.BufferedReader], Iterator[bytes]] | None] = {
    "gzip": _gunzipped,
    "x-gzip": _gunzipped,
    "deflate": _inflated,
    "br": _unbrotlied,
    "zstd": None,
    "compress": None,
}
