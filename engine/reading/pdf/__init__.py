"""PDF, through PDFium: the first and last five pages, with OCR where a page has no usable text."""

import mmap
from contextlib import closing
from dataclasses import replace
from functools import cache
from pathlib import Path

import pypdfium2 as pdfium
from pypdfium2 import raw

from engine.errors import TryAgain, Unreadable
from engine.reading import legibility, ocr
from engine.reading.document import Document, Page, pages_to_read
from engine.reading.excerpts import anchors_of
from engine.reading.pdf.artwork import survey
from engine.reading.pdf.fields import read_fields
from engine.reading.pdf.properties import ends_of, read_properties
from engine.reading.pdf.recognition import completed
from engine.reading.pdf.text import TextLayer, read_layer
from engine.reading.pdf.watermarks import Watermarks

_MOST_BYTES_IN_MEMORY = 8 << 20


def read_pdf(path: Path, tesseract: ocr.Tesseract | None, *, whole: bool) -> Document:
    with path.open("rb") as file, mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as data:
        _refuse_if_truncated(data)
        ends = ends_of(data)
        # PDFium reads a file in blocks of 512 bytes, which costs more than copying a small one whole.
        source = data[:] if len(data) <= _MOST_BYTES_IN_MEMORY else path
    try:
        with closing(pdfium.PdfDocument(source)) as pdf:
            if len(pdf) > path.stat().st_size:  # its page tree names the same pages again and again
                raise Unreadable("the PDF has more pages than the limit of one for each of its bytes")
            document = _read(pdf, ends, tesseract, whole)
    except pdfium.PdfiumError as error:
        if error.err_code in (raw.FPDF_ERR_PASSWORD, raw.FPDF_ERR_SECURITY):
            raise Unreadable("the PDF is encrypted and needs a password") from error
        raise Unreadable("the PDF is damaged") from error
    worded = (legibility.has_letters(page.text, legibility.FEWEST_LETTERS) for page in document.pages)
    if any(page.unread for page in document.pages) and not any(worded):
        raise TryAgain(ocr.MISSING)
    return document


def _refuse_if_truncated(data: mmap.mmap) -> None:
    """PDFium opens what is left of a cut-off file, which must not pass for the whole publication."""
    end = data.rfind(b"%%EOF")
    if end < 0 or data.find(b" obj", end) >= 0:
        raise Unreadable("the PDF is truncated: it stops before its end marker")


def _read(pdf: pdfium.PdfDocument, ends: bytes, tesseract: ocr.Tesseract | None, whole: bool) -> Document:
    pages, links, form_fields, watermarks = [], [], 0, Watermarks()
    for index in pages_to_read(len(pdf), whole=whole):
        with closing(pdf[index]) as page:
            count, filled = read_fields(page)
            layer = read_layer(page, index + 1, filled, whole=whole)
            pages.append(_read_page(page, layer, tesseract, whole))
            watermarks.look_at(page, layer)
            links += layer.links
            form_fields += count
    return Document(
        "pdf",
        tuple(pages),
        len(pdf),
        read_properties(pdf, ends),
        form_fields=form_fields,
        anchors=anchors_of(links),
        watermarks=watermarks.phrases(pdf, tesseract),
    )


def _read_page(page: pdfium.PdfPage, layer: TextLayer, tesseract: ocr.Tesseract | None, whole: bool) -> Page:
    artwork = cache(lambda: survey(page, layer.frame))
    read = completed(page, layer, artwork, tesseract)
    if (layer.page.number == 1 or whole) and abs(read.turn - layer.page.turn) < 45:
        return replace(read, pictures=artwork().boxes)
    return read
