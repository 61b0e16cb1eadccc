"""Small real PDF files, born digital or scanned."""

import ctypes
import io
import textwrap
from collections.abc import Sequence
from contextlib import closing

import pypdfium2 as pdfium
from pypdfium2 import raw

Paragraph = tuple[str, int]  # text and font size; anything above the body's size is set in bold
BODY = 11
RULE = "---"  # as the text of a paragraph: a line across the page, as thick as the size
_WIDTH, _HEIGHT, _MARGIN = 612, 792, 66
_SCAN_DPI = 200


def typeset(pages: Sequence[Sequence[Paragraph]]) -> bytes:
    output = io.BytesIO()
    with closing(pdfium.PdfDocument.new()) as pdf:
        for paragraphs in pages:
            page, y = pdf.new_page(_WIDTH, _HEIGHT), float(_HEIGHT - _MARGIN)
            for text, size in paragraphs:
                for line in textwrap.wrap(text, (_WIDTH - 2 * _MARGIN) * 9 // (5 * size)):
                    y -= 1.25 * size
                    raw.FPDFPage_InsertObject(page, _rule(size, y) if text == RULE else _line(pdf, line, size, y))
                y -= size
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


def _rule(thickness: int, y: float) -> object:
    rule = raw.FPDFPageObj_CreateNewRect(_MARGIN, y, _WIDTH - 2 * _MARGIN, thickness)
    raw.FPDFPageObj_SetFillColor(rule, 21, 74, 112, 255)
    raw.FPDFPath_SetDrawMode(rule, raw.FPDF_FILLMODE_WINDING, False)
    return rule


def _line(pdf: pdfium.PdfDocument, line: str, size: int, y: float) -> object:
    text = raw.FPDFPageObj_NewTextObj(pdf, b"Helvetica-Bold" if size > BODY + 2 else b"Helvetica", size)
    letters = ctypes.create_string_buffer((line + "\0").encode("utf-16-le"))
    raw.FPDFText_SetText(text, ctypes.cast(letters, raw.FPDF_WIDESTRING))
    raw.FPDFPageObj_Transform(text, 1, 0, 0, 1, _MARGIN, y)
    return text
