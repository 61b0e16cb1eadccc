"""The pages of a PDF, opened once for all the extractors, each in the frame of its lines."""

from collections.abc import Iterator
from contextlib import closing, contextmanager
from functools import cached_property
from pathlib import Path
from typing import Self

import pypdfium2 as pdfium

from engine.entities.drawn import Drawn, drawn_on
from engine.entities.remembering import for_the_latest
from engine.reading import formats
from engine.reading.document import Document


@for_the_latest
def _walked_pages(_: Document) -> dict[int, Drawn]:
    return {}


class Drawings:
    """Use it in a `with` block. The file is opened only when a page is needed that has not been walked."""

    def __init__(self, path: Path, document: Document) -> None:
        self._path, self._document, self._walked = path, document, _walked_pages(document)
        self._pages = {page.number: page for page in document.pages}

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        if (pdf := vars(self).pop("pdf", None)) is not None:
            pdf.close()

    @cached_property
    def pdf(self) -> pdfium.PdfDocument | None:
        """None where the file is not itself a PDF, as when that was inside an archive."""
        try:
            is_pdf = self._document.format == "pdf" and formats.identify(self._path) == "pdf"
            return pdfium.PdfDocument(self._path) if is_pdf else None
        except (pdfium.PdfiumError, OSError):
            return None

    @contextmanager
    def page(self, number: int) -> Iterator[pdfium.PdfPage | None]:
        """Turned as it was to be read, to the nearest quarter, so that it renders in the frame of its lines."""
        if (page := self._load(number)) is None:
            yield None
            return
        with closing(page):
            rotation = page.get_rotation()
            page.set_rotation((rotation + 90 * round(self._pages[number].turn / 90)) % 360)
            try:
                yield page
            finally:
                page.set_rotation(rotation)

    def on(self, number: int) -> Drawn:
        """Nothing, where there is no such page of a PDF."""
        if number not in self._walked:
            with self.page(number) as page:
                self._walked[number] = Drawn() if page is None else drawn_on(page)
        return self._walked[number]

    def _load(self, number: int) -> pdfium.PdfPage | None:
        try:
            return None if self.pdf is None or number not in self._pages else self.pdf[number - 1]
        except pdfium.PdfiumError:
            return None
