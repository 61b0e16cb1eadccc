"""Small real PDF files, born digital or scanned."""

import ctypes
import io
import textwrap
from collections.abc import Iterator, Sequence
from contextlib import closing

import pypdfium2 as pdfium
from pypdfium2 import raw

Paragraph = tuple[str, int]  # text and font size; anything above the body's size is set in bold
BODY = 11
RULE = "---"  # as the text of a paragraph: a line across the page, as thick as the size
CHART = "|||"  # as the text of a paragraph: a bar chart, as high as the size
_BARS = (0.35, 0.6, 1.0, 0.8, 0.45)
_COLUMN = 120  # the width of a cell, in a paragraph with tabs between its cells
_WIDTH, _HEIGHT, _MARGIN = 612, 792, 66
_SCAN_DPI = 200


def typeset(pages: Sequence[Sequence[Paragraph]]) -> bytes:
    output = io.BytesIO()
    with closing(pdfium.PdfDocument.new()) as pdf:
        for paragraphs in pages:
            page, y = pdf.new_page(_WIDTH, _HEIGHT), float(_HEIGHT - _MARGIN)
            for text, size in paragraphs:
                width = (_WIDTH - 2 * _MARGIN) * 9 // (5 * size)
                for line in [text] if "\t" in text else textwrap.wrap(text, width):
                    y -= 1.25 * size
                    for each in _drawn(pdf, line, size, y):
                        raw.FPDFPage_InsertObject(page, each)
                y -= BODY if text == CHART else size
            page.gen_content()
        pdf.save(output)
    return output.getvalue()


def scan(document: bytes) -> bytes:
    """The same pages as pictures, with no text layer."""
    output = io.BytesIO()
    with closing(pdfium.PdfDocument(document)) as pdf:
        first, *rest = (page.render(scale=_SCAN_DPI / 72, grayscale=True).to_pil().copy() for page in pdf)
    first.save(output, "PDF", resolution=_SCAN_DPI, save_all=True, append_images=rest)
    return output.getvalue()


def _drawn(pdf: pdfium.PdfDocument, line: str, size: int, y: float) -> Iterator[object]:
    if line == RULE:
        yield _block(_MARGIN, y, _WIDTH - 2 * _MARGIN, size)
    elif line == CHART:
        yield _block(_MARGIN, y, 60 * len(_BARS) + 20, 1)
        yield from (_block(_MARGIN + 20 + 60 * n, y, 40, share * size) for n, share in enumerate(_BARS))
    else:
        yield from (_line(pdf, cell, size, _MARGIN + n * _COLUMN, y) for n, cell in enumerate(line.split("\t")))


def _block(x: float, y: float, width: float, height: float) -> object:
    block = raw.FPDFPageObj_CreateNewRect(x, y, width, height)
    raw.FPDFPageObj_SetFillColor(block, 21, 74, 112, 255)
    raw.FPDFPath_SetDrawMode(block, raw.FPDF_FILLMODE_WINDING, False)
    return block


def _line(pdf: pdfium.PdfDocument, line: str, size: int, x: float, y: float) -> object:
    text = raw.FPDFPageObj_NewTextObj(pdf, b"Helvetica-Bold" if size > BODY + 2 else b"Helvetica", size)
    letters = ctypes.create_string_buffer((line + "\0").encode("utf-16-le"))
    raw.FPDFText_SetText(text, ctypes.cast(letters, raw.FPDF_WIDESTRING))
    raw.FPDFPageObj_Transform(text, 1, 0, 0, 1, x, y)
    return text
