"""From a file's bytes to a Document."""

from functools import partial
from pathlib import Path

from engine.errors import NotADocument, Unreadable
from engine.reading import formats
from engine.reading.document import Document
from engine.reading.ocr import Tesseract

# Raise it when a reader gives another Document for the same bytes: every file is then read again.
READER_VERSION = 3
_DEEPEST_ARCHIVE = 2


def read(path: Path, tesseract: Tesseract | None, *, charset: str | None = None, whole: bool = False) -> Document:
    """Read a file in whatever format its bytes are. They are untrusted, so call this in a capped worker.

    Only the first and last five pages are read, unless `whole`. Raises Unreadable or TryAgain, and
    formats.NoReader for a file that can only be described from outside.
    """
    return _read(path, tesseract, charset, whole, depth=0)


def _read(path: Path, tesseract: Tesseract | None, charset: str | None, whole: bool, depth: int) -> Document:
    # Each reader loads a large library, so only the one that is needed is imported.
    match form := formats.identify(path):
        case "pdf":
            from engine.reading.pdf import read_pdf

            return read_pdf(path, tesseract, whole=whole)
        case "image":
            from engine.reading.images import read_image

            return read_image(path, tesseract, whole=whole)
        case "html":
            from engine.reading.html import read_html

            return read_html(path, charset, whole=whole)
        case "text":
            from engine.reading.text import read_text

            return read_text(path, charset, whole=whole)
        case "epub":
            from engine.reading.epub import read_epub

            return read_epub(path, whole=whole)
        case "idm":
            from engine.reading.idm import read_idm

            return read_idm(path, whole=whole)
        case "zip" | "gzip":
            from engine.reading.archives import read_gzip, read_zip

            if depth >= _DEEPEST_ARCHIVE:
                raise Unreadable(f"it nests archives deeper than the limit of {_DEEPEST_ARCHIVE}")
            read_member = partial(_read, tesseract=tesseract, charset=None, whole=whole, depth=depth + 1)
            return (read_zip if form == "zip" else read_gzip)(path, read_member)
    if form in formats.NOT_DOCUMENTS:
        raise NotADocument(f"it is {formats.NOT_DOCUMENTS[form]}, not a document")
    if form in formats.UNREAD:
        raise formats.NoReader(form)
    from engine.reading.office.readers import READERS

    return READERS[form](path, whole=whole)
