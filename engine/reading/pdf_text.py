"""The lines of a PDF page's text layer.

Asking PDFium about every character costs six times as much as this does: it takes the text in one call, and asks about
the two ends and the middle of each line.
"""

import ctypes
import math
import re
from contextlib import closing

import pypdfium2 as pdfium
from pypdfium2 import raw

from engine.reading.cleaning import clean
from engine.reading.document import Box, Line

# PDFium joins a word that is hyphenated across two lines, and marks the place with U+FFFE.
_LINE = re.compile(r"\S(?:[^\r\n\ufffe]*[^\s])?")
_BOLD = re.compile(rb"bold|black|heavy|demi", re.IGNORECASE)


def text_lines(page: pdfium.PdfPage) -> tuple[Line, ...]:
    with closing(page.get_textpage()) as layer:
        text = layer.get_text_range(errors="replace")
        aligned = len(text) == layer.count_chars()
        frame, rotation = page.get_bbox(), page.get_rotation()
        lines = []
        for match in _LINE.finditer(text):
            if not (words := clean(match[0].replace("\ufffe", "-"))):
                continue
            start, end = match.span()
            middle = (start + end) // 2
            while text[middle].isspace():
                middle -= 1
            places = [start, middle, end - 1]
            if not aligned:
                places = [raw.FPDFText_GetCharIndexFromTextIndex(layer, place) for place in places]
            box = _as_displayed(_enclosing_box(layer, places), frame, rotation)
            size = sorted(_size(layer, place) for place in places)[1]
            lines.append(Line(words, box, size, _bold(layer, places[1])))
    return tuple(lines)


def _enclosing_box(layer: pdfium.PdfTextPage, places: list[int]) -> tuple[float, float, float, float]:
    """Left, bottom, right and top in the page's own space."""
    boxes = [raw.FS_RECTF() for _ in places]
    for place, box in zip(places, boxes, strict=True):
        raw.FPDFText_GetLooseCharBox(layer, place, box)
    xs = [x for box in boxes for x in (box.left, box.right)]
    ys = [y for box in boxes for y in (box.bottom, box.top)]
    return min(xs), min(ys), max(xs), max(ys)


def _as_displayed(own: tuple[float, ...], frame: tuple[float, ...], rotation: int) -> Box:
    margins = [own[0] - frame[0], frame[3] - own[3], frame[2] - own[2], own[1] - frame[1]]  # left, top, right, bottom
    width, height = frame[2] - frame[0], frame[3] - frame[1]
    for _ in range(rotation // 90):
        margins, width, height = [margins[-1], *margins[:-1]], height, width
    return round(margins[0], 1), round(margins[1], 1), round(width - margins[2], 1), round(height - margins[3], 1)


def _size(layer: pdfium.PdfTextPage, place: int) -> float:
    """Many producers set every font at size 1 and scale it with the text matrix."""
    matrix = raw.FS_MATRIX()
    raw.FPDFText_GetMatrix(layer, place, matrix)
    size: float = abs(raw.FPDFText_GetFontSize(layer, place)) * math.hypot(matrix.c, matrix.d)
    return round(size, 1) if math.isfinite(size) else 0.0


def _bold(layer: pdfium.PdfTextPage, place: int) -> bool:
    name = ctypes.create_string_buffer(128)
    raw.FPDFText_GetFontInfo(layer, place, name, len(name), None)
    return bool(_BOLD.search(name.value)) or raw.FPDFText_GetFontWeight(layer, place) >= 600
