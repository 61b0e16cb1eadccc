"""Plain text."""

from pathlib import Path

from engine.decoding import decode
from engine.reading.cleaning import clean
from engine.reading.document import Document, Line, Page

_BYTES_READ = 100_000


def read_text(path: Path, charset: str | None) -> Document:
    with path.open("rb") as file:
        text = decode(file.read(_BYTES_READ), charset)
    lines = tuple(Line(cleaned) for line in text.splitlines() if (cleaned := clean(line)))
    return Document("text", (Page(1, lines),))
