"""The lines of a PDF page's text layer.

Asking PDFium about every character costs six times as much as this does: it takes the text in one call, and asks about
the two ends and the middle of each line. Only a line that they show to be uneven is taken word by word.
"""

import ctypes
import math
import re
from collections.abc import Iterator
from contextlib import closing
from dataclasses import dataclass
from itertools import pairwise

import pypdfium2 as pdfium
from pypdfium2 import raw

from engine.reading.cleaning import clean
from engine.reading.document import Box, Line, Word, enclosing

# PDFium joins a word that is hyphenated across two lines, and marks the place with U+FFFE.
_LINE = re.compile(r"\S(?:[^\r\n\ufffe]*[^\s])?")
_WORD = re.compile(r"\S+")
_BOLD = re.compile(rb"bold|black|heavy|demi|cmbx|-medi$", re.IGNORECASE)
_UNMAPPED = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffd]")
# TeX sets an accent as a character of its own, which PDFium puts before its letter, or after it with a space.
_ACCENTS = {"´": "\u0301", "¨": "\u0308", "˜": "\u0303", "ˆ": "\u0302", "ˇ": "\u030c"}
_ACCENTED = re.compile(f"([aeiouncz])([{''.join(_ACCENTS)}]) (?=[a-z])|([{''.join(_ACCENTS)}])([aeiouncz])", re.I)
_FORM_WORDING = re.compile(
    r"(?:performing|sponsoring)\s+(?:org|agency)|documentation\s+page|bibliographic\s+data|security\s+class"
)
_COLUMN_GAP = 3  # in font sizes


@dataclass(frozen=True, slots=True)
class TextLayer:
    lines: tuple[Line, ...]
    unmapped: float  # the share of its characters that their font does not map to Unicode


@dataclass(frozen=True, slots=True)
class _Piece:
    """A word, or a run of words in one style."""

    start: int
    end: int
    box: Box
    size: float
    bold: bool
    turned: bool
    even: bool


def read_layer(page: pdfium.PdfPage) -> TextLayer:
    with closing(page.get_textpage()) as layer:
        characters = _Characters(page, layer)
        text = characters.text
        exact = bool(_FORM_WORDING.search(text.lower()))
        lines = (_line(text, row, exact) for row in _rows(characters.pieces(exact)))
        return TextLayer(tuple(line for line in lines if line.text), len(_UNMAPPED.findall(text)) / max(len(text), 1))


class _Characters:
    def __init__(self, page: pdfium.PdfPage, layer: pdfium.PdfTextPage) -> None:
        self.text: str = layer.get_text_range(errors="replace")
        self._layer = layer.raw
        self._aligned = len(self.text) == layer.count_chars()
        self._frame, self._rotation, self._page_size = page.get_bbox(), page.get_rotation(), page.get_size()

    def pieces(self, exact: bool) -> Iterator[_Piece]:
        width, height = self._page_size
        for match in _LINE.finditer(self.text):
            whole = self._piece(*match.span())
            words = (self._piece(*word.span()) for word in _WORD.finditer(self.text, *match.span()))
            for piece in [whole] if (whole.even or whole.turned) and not exact else words:
                left, top, right, bottom = piece.box
                shown = right >= 0 and left <= width and bottom >= 0 and top <= height  # else it is cropped away
                if shown and math.isfinite(sum(piece.box)):
                    yield piece

    def _piece(self, start: int, end: int) -> _Piece:
        middle = (start + end) // 2
        while self.text[middle].isspace():
            middle -= 1
        places = [start, middle, end - 1]
        if not self._aligned:
            places = [raw.FPDFText_GetCharIndexFromTextIndex(self._layer, place) for place in places]
        box = self._box(places)
        sizes, angles = zip(*map(self._size_and_angle, places), strict=True)
        width, height, size = box[2] - box[0], box[3] - box[1], sorted(sizes)[1]
        if size < 1:  # a Type 3 font, which has a scale of its own
            size = round(height, 0)
        even = max(sizes) - min(sizes) < 1 and height < 1.7 * size and width < 0.62 * size * (end - start)
        turned = 5 < (angles[1] - self._rotation) % 360 < 355
        return _Piece(start, end, box, size, self._bold(places[1]), turned, even)

    def _box(self, places: list[int]) -> Box:
        """As the page is displayed."""
        own, xs, ys = raw.FS_RECTF(), list[float](), list[float]()
        for place in places:
            raw.FPDFText_GetLooseCharBox(self._layer, place, own)
            xs += own.left, own.right
            ys += own.bottom, own.top
        left, bottom, right, top = self._frame
        margins = [min(xs) - left, top - max(ys), right - max(xs), min(ys) - bottom]
        for _ in range(self._rotation // 90):
            margins.insert(0, margins.pop())
        return margins[0], margins[1], self._page_size[0] - margins[2], self._page_size[1] - margins[3]

    def _size_and_angle(self, place: int) -> tuple[float, float]:
        """Many producers set every font at size 1 and scale it with the text matrix."""
        matrix = raw.FS_MATRIX()
        raw.FPDFText_GetMatrix(self._layer, place, matrix)
        size = raw.FPDFText_GetFontSize(self._layer, place)
        scaled = abs(size) * math.hypot(matrix.c, matrix.d)
        angle = math.degrees(math.atan2(matrix.b * size, matrix.a * size))
        return round(scaled, 1) if math.isfinite(scaled) else 0.0, angle

    def _bold(self, place: int) -> bool:
        name = ctypes.create_string_buffer(128)
        raw.FPDFText_GetFontInfo(self._layer, place, name, len(name), None)
        return bool(_BOLD.search(name.value)) or raw.FPDFText_GetFontWeight(self._layer, place) >= 600


def _rows(pieces: Iterator[_Piece]) -> list[list[_Piece]]:
    """PDFium ends a line at a raised figure, or at every word of some files, yet runs on from column to column."""
    rows: list[list[_Piece]] = []
    for piece in pieces:
        if rows and _follows(rows[-1][-1], piece):
            rows[-1].append(piece)
        else:
            rows.append([piece])
    return rows


def _follows(last: _Piece, piece: _Piece) -> bool:
    small, large = sorted((last.size, piece.size))
    overlap = min(last.box[3], piece.box[3]) - max(last.box[1], piece.box[1])
    gap = piece.box[0] - last.box[2]
    return not (last.turned or piece.turned) and overlap > 0.5 * small and -large / 2 < gap < _COLUMN_GAP * large


def _line(text: str, row: list[_Piece], exact: bool) -> Line:
    typical = max(row, key=lambda piece: piece.end - piece.start)
    words = text[row[0].start : row[0].end]
    for last, piece in pairwise(row):
        touching = text[last.end] == "\r" and piece.box[0] - last.box[2] < 0.08 * typical.size
        words += ("" if touching else " ") + text[piece.start : piece.end]
    words = _ACCENTED.sub(
        lambda match: (match[1] or match[4]) + _ACCENTS[match[2] or match[3]], words.replace("\ufffe", "-")
    )
    left, top, right, bottom = (round(side, 1) for side in enclosing(piece.box for piece in row))
    measured = tuple(word for piece in row if (word := _word(text, piece)).text) if exact else ()
    box = (left, top, right, bottom)
    return Line(clean(words), box, typical.size, typical.bold, turned=typical.turned, measured=measured)


def _word(text: str, piece: _Piece) -> Word:
    left, top, right, bottom = (round(side, 1) for side in piece.box)
    return Word(
        clean(text[piece.start : piece.end].replace("\ufffe", "-")), (left, top, right, bottom), piece.size, piece.bold
    )
