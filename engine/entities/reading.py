"""The whole of a file as a Document, for the extractors that build on it."""

from collections.abc import Mapping
from typing import Any

from engine.extractors.interface import Extractor, Source
from engine.reading import READER_VERSION, read
from engine.reading.document import Document
from engine.reading.ocr import Tesseract

PAGES_NOT_READ = "scanned pages were not read, since Tesseract is not installed"


class ReadingExtractor(Extractor):
    name = "reading"
    version = str(READER_VERSION)

    def __init__(self, options: Mapping[str, Any] | None = None) -> None:
        super().__init__(options)
        self._tesseract = Tesseract(**found) if (found := self.options.get("tesseract")) else None

    def extract(self, source: Source) -> Document:
        document = read(source.path, self._tesseract, charset=source.charset, whole=True)
        if any(page.unread for page in document.pages):
            source.note(PAGES_NOT_READ)
        return document
