"""PDF, through PDFium: the first and last five pages, with OCR where a page has no usable text."""

import math
import mmap
import re
from contextlib import closing
from pathlib import Path

import pypdfium2 as pdfium
from pypdfium2 import raw

from engine.errors import TryAgain, Unreadable
from engine.reading import ocr
from engine.reading.cleaning import clean
from engine.reading.document import Document, Line, Page, pages_to_read
from engine.reading.pdf_text import read_layer

_OCR_DPI = 300
_MOST_OCR_PIXELS = 25_000_000
_FEWEST_LETTERS = 40
_TITLE_PAGES = 3
_MOST_UNMAPPED = 0.025


def read_pdf(path: Path, tesseract: ocr.Tesseract | None, *, whole: bool) -> Document:
    _refuse_if_truncated(path)
    try:
        with closing(pdfium.PdfDocument(path)) as pdf:
            count = len(pdf)
            pages, form_fields = [], 0
            for index in pages_to_read(count, whole=whole):
                with closing(pdf[index]) as page:
                    pages.append(_read_page(page, index + 1, tesseract))
                    form_fields += _count_form_fields(page)
            properties = _properties(pdf)
    except pdfium.PdfiumError as error:
        if error.err_code in (raw.FPDF_ERR_PASSWORD, raw.FPDF_ERR_SECURITY):
            raise Unreadable("the PDF is encrypted and needs a password") from error
        raise Unreadable("the PDF is damaged") from error
    if any(page.unread for page in pages) and not any(_usable(page.lines) for page in pages):
        raise TryAgain(ocr.MISSING)
    return Document("pdf", tuple(pages), count, properties, form_fields=form_fields)


def _refuse_if_truncated(path: Path) -> None:
    """PDFium opens what is left of a cut-off file, which must not pass for the whole publication."""
    with path.open("rb") as file, mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as data:
        end = data.rfind(b"%%EOF")
        if end < 0 or data.find(b" obj", end) >= 0:
            raise Unreadable("the PDF is truncated: it stops before its end marker")


def _properties(pdf: pdfium.PdfDocument) -> dict[str, tuple[str, ...]]:
    properties: dict[str, tuple[str, ...]] = {}
    for name in pdf.METADATA_KEYS:
        try:
            if value := clean(pdf.get_metadata_value(name)):
                properties[name.lower()] = (value,)
        except UnicodeDecodeError:
            continue
    return properties


def _read_page(page: pdfium.PdfPage, number: int, tesseract: ocr.Tesseract | None) -> Page:
    width, height = (round(side, 1) for side in page.get_size())
    layer = read_layer(page)
    lines, garbled = layer.lines, _garbled(layer.lines)
    # Old fonts can lose just their digits, and with them the date and number. Further in, it is mostly formulas.
    holed = number <= _TITLE_PAGES and layer.unmapped > _MOST_UNMAPPED
    if not (garbled or holed) and (_letters(lines) >= _FEWEST_LETTERS or not _shows_picture(page)):
        return Page(number, lines, width, height)
    if tesseract is None:
        return Page(number, () if garbled else lines, width, height, unread=True)
    scale = min(_OCR_DPI / 72, math.sqrt(_MOST_OCR_PIXELS / max(width * height, 1)))
    seen = tesseract.read(page.render(scale=scale, grayscale=True).to_pil(), scale * 72, number)
    if garbled or _letters(seen.lines) > (0.8 if holed else 1.5) * _letters(lines):
        return seen
    return Page(number, lines, width, height)


def _letters(lines: tuple[Line, ...]) -> int:
    return sum(sum(map(str.isalpha, line.text)) for line in lines)


def _usable(lines: tuple[Line, ...]) -> bool:
    return _letters(lines) >= _FEWEST_LETTERS and not _garbled(lines)


def _garbled(lines: tuple[Line, ...]) -> bool:
    """A font with no map to Unicode gives mostly symbols. Leaders and rules are symbols too, but in runs."""
    text = re.sub(r"[\s._\-–—=*]", "", "".join(line.text for line in lines))
    return len(text) >= _FEWEST_LETTERS and sum(map(str.isalnum, text)) < len(text) / 2


def _shows_picture(page: pdfium.PdfPage) -> bool:
    """A scan, or lettering drawn as outlines. A page that is simply blank is not worth OCR."""
    drawn, pictured = 0, 0.0
    for each in page.get_objects():
        if each.type == raw.FPDF_PAGEOBJ_IMAGE:
            columns, rows = each.get_px_size()
            pictured += columns * rows
        drawn += each.type == raw.FPDF_PAGEOBJ_PATH
        if drawn > 20 or pictured > 200_000:
            return True
    return False


def _count_form_fields(page: pdfium.PdfPage) -> int:
    count = 0
    for index in range(raw.FPDFPage_GetAnnotCount(page)):
        annotation = raw.FPDFPage_GetAnnot(page, index)
        count += raw.FPDFAnnot_GetSubtype(annotation) == raw.FPDF_ANNOT_WIDGET
        raw.FPDFPage_CloseAnnot(annotation)
    return count
