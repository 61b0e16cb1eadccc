"""Plain text. A form feed ends a page, and an empty line a region."""

from collections.abc import Iterator
from pathlib import Path

from engine.decoding import decode, unicode_encoding
from engine.errors import Unreadable
from engine.reading.blocks import HEAD_CHARACTERS, TAIL_CHARACTERS
from engine.reading.cleaning import clean
from engine.reading.document import Document, Line, Page, pages_to_read

_MOST_BYTES = 20_000_000


def read_text(path: Path, charset: str | None, *, whole: bool) -> Document:
    if path.stat().st_size <= _MOST_BYTES:
        leaves = [leaf for leaf in decode(path.read_bytes(), charset).split("\f") if leaf.strip()] or [""]
    elif whole:
        raise Unreadable(f"the text is larger than the limit of {_MOST_BYTES // 1_000_000} MB for reading it whole")
    else:
        leaves = [decode(_both_ends(path), charset)]
    pages = tuple(
        Page(index + 1, tuple(_lines(leaves[index] if whole else _shortened(leaves[index]))))
        for index in pages_to_read(len(leaves), whole=whole)
    )
    return Document("text", pages, len(leaves) if len(leaves) > 1 else None)


def _both_ends(path: Path) -> bytes:
    """More than is kept, so that the seam falls in what is dropped. No character is cut in two."""
    with path.open("rb") as file:
        head = file.read(8 * HEAD_CHARACTERS)
        file.seek((path.stat().st_size - 8 * TAIL_CHARACTERS) // 4 * 4)
        tail = file.read()
    high = b"" if unicode_encoding(head) else bytes(range(128, 256))
    return head.rstrip(high) + tail.lstrip(high)


def _shortened(text: str) -> str:
    if len(text) <= HEAD_CHARACTERS + TAIL_CHARACTERS:
        return text
    head, tail = text[:HEAD_CHARACTERS], text[-TAIL_CHARACTERS:]
    return head.rsplit("\n", 1)[0] + "\n\n" + tail.split("\n", 1)[-1]


def _lines(text: str) -> Iterator[Line]:
    region, parted = -1, True
    for line in map(clean, text.splitlines()):
        if line:
            region += parted
            yield Line(line, region=region)
        parted = not line
