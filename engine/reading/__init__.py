"""From a file's bytes to a Document."""

from pathlib import Path

from engine.errors import NotADocument, Unreadable, Unsupported
from engine.reading import formats
from engine.reading.document import Document
from engine.reading.ocr import Tesseract

# Raise it when a reader gives another Document for the same bytes: every file is then read again.
READER_VERSION = 2


def read(path: Path, tesseract: Tesseract | None, *, charset: str | None = None, whole: bool = False) -> Document:
    """Read a file in whatever format its bytes are. They are untrusted, so call this in a capped worker.

    Only the first and last five pages are read, unless `whole`. Raises Unreadable or TryAgain.
    """
    with path.open("rb") as file:
        start = file.read(formats.SIGNATURE_BYTES)
    if not start.strip():
        raise Unreadable("the file is empty")
    found = formats.identify(start)
    # Each reader loads a large library, so only the one that is needed is imported.
    if found == "pdf":
        from engine.reading.pdf import read_pdf

        return read_pdf(path, tesseract, whole=whole)
    if found == "html":
        from engine.reading.html import read_html

        return read_html(path, charset)
    if found == "text":
        from engine.reading.text import read_text

        return read_text(path, charset)
    if found in formats.NOT_DOCUMENTS:
        raise NotADocument(f"it is {found}, not a document")
    raise Unsupported(f"it is {found}, and only PDF, HTML and plain text can be read")
