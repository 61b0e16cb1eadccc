"""What PDFium knows of the characters on a page, asked as cheaply as it can be."""

import ctypes
import math
import re
import struct
from bisect import bisect_left
from collections.abc import Callable
from typing import NamedTuple

import pypdfium2 as pdfium
from pypdfium2 import raw

from engine.reading.document import Box
from engine.reading.pdf.calls import unchecked

_BOLD = re.compile(rb"bold|black|heavy|demi|cmbx|-medi(?:ital)?$", re.IGNORECASE)
_ITALIC = re.compile(rb"(?i:ital|obli|slant|cm(?:bx)?ti|cmsl)|(?:[-,]|Bold|Semibold|Light)It(?![a-z])")
_ITALIC_FLAG = 1 << 6
_FOUR_FLOATS, _FOUR_DOUBLES = struct.Struct("4f").unpack_from, struct.Struct("4d").unpack_from


_loose_box = unchecked(raw.FPDFText_GetLooseCharBox)
_matrix = unchecked(raw.FPDFText_GetMatrix)
_font_size = unchecked(raw.FPDFText_GetFontSize, ctypes.c_double)
_font_info = unchecked(raw.FPDFText_GetFontInfo, ctypes.c_ulong)
_count_rects = unchecked(raw.FPDFText_CountRects)
_rect = unchecked(raw.FPDFText_GetRect)
_text_object = unchecked(raw.FPDFText_GetTextObject, raw.FPDF_PAGEOBJECT)
_render_mode = unchecked(raw.FPDFTextObj_GetTextRenderMode)
_char_index = unchecked(raw.FPDFText_GetCharIndexFromTextIndex)


class Style(NamedTuple):
    size: float  # 0 for a Type 3 font, which has a scale of its own
    bold: bool
    italic: bool
    angle: int  # degrees anticlockwise, on the page as displayed


class Frame:
    """From a page's own coordinates to those of the page as displayed."""

    def __init__(self, page: pdfium.PdfPage) -> None:
        self._left, self._bottom, self._right, self._top = page.get_bbox()
        self.rotation: int = page.get_rotation()
        self.width: float = page.get_width()
        self.height: float = page.get_height()

    def box(self, left: float, top: float, right: float, bottom: float) -> Box:
        if not self.rotation:
            return left - self._left, self._top - top, right - self._left, self._top - bottom
        margins = [left - self._left, self._top - top, self._right - right, bottom - self._bottom]
        for _ in range(self.rotation // 90):
            margins.insert(0, margins.pop())
        return margins[0], margins[1], self.width - margins[2], self.height - margins[3]

    def shows(self, box: Box) -> bool:
        """It is neither cropped away nor infinite."""
        return 0 <= box[2] < 1e6 and -1e6 < box[0] <= self.width and 0 <= box[3] < 1e6 and -1e6 < box[1] <= self.height


class Characters:
    """A place is an index into `text`."""

    def __init__(self, layer: pdfium.PdfTextPage, frame: Frame) -> None:
        self.text: str = layer.get_text_range(errors="replace")
        self.frame = frame
        self._layer = layer.raw
        self._index = self._indexer(layer.count_chars())
        self._floats, self._doubles = (ctypes.c_float * 6)(), (ctypes.c_double * 4)()
        self._sides = [ctypes.byref(self._doubles, 8 * side) for side in range(4)]
        self._name, self._name_room = ctypes.create_string_buffer(128), ctypes.c_ulong(128)
        self._flags = (ctypes.c_int * 1)()
        self._styles: dict[object, Style] = {}

    def _indexer(self, count: int) -> Callable[[int], int]:
        """PDFium counts some characters that it leaves out of the text, and counts in UTF-16."""
        if len(self.text) == count:
            return int
        units = [place for place, each in enumerate(self.text) for _ in range(1 + (each > "\uffff"))]
        if len(units) == len(self.text):
            return lambda place: _char_index(self._layer, place)
        return lambda place: _char_index(self._layer, bisect_left(units, place))

    def box(self, place: int) -> Box:
        _loose_box(self._layer, self._index(place), self._floats)
        return self.frame.box(*_FOUR_FLOATS(self._floats))

    def style(self, place: int) -> Style:
        index = self._index(place)
        _matrix(self._layer, index, self._floats)
        self._name[0] = b"\0"  # a name that does not fit is not written
        _font_info(self._layer, index, self._name, self._name_room, self._flags)
        key = self._name.value, _font_size(self._layer, index), _FOUR_FLOATS(self._floats)
        if key not in self._styles:
            self._styles[key] = self._new_style(index, *key)
        return self._styles[key]

    def _new_style(self, index: int, name: bytes, size: float, matrix: tuple[float, ...]) -> Style:
        """Many producers set every font at size 1, and scale or slant it with the text matrix."""
        a, b, c, d = matrix
        scaled, area = abs(size) * math.hypot(c, d), math.hypot(a, b) * math.hypot(c, d)
        if not (math.isfinite(scaled) and 0 < area < math.inf):
            return Style(0.0, False, False, 0)
        angle = round(math.degrees(math.atan2(b * size, a * size)) - self.frame.rotation) % 360
        bold = bool(_BOLD.search(name)) or raw.FPDFText_GetFontWeight(self._layer, index) >= 600
        italic = bool(_ITALIC.search(name) or self._flags[0] & _ITALIC_FLAG) or (a * c + b * d) / area > 0.15
        return Style(round(scaled, 1) if scaled >= 1 else 0.0, bold, italic, angle)

    def is_hidden(self) -> bool:
        """The text is not drawn, as when OCR has put it behind a scan."""
        places = (len(self.text) * part // 7 for part in range(1, 7))
        strings = (_text_object(self._layer, self._index(place)) for place in places)
        modes = [_render_mode(each) for each in strings if each]  # a space that PDFium added has none
        return 2 * modes.count(raw.FPDF_TEXTRENDERMODE_INVISIBLE) > len(modes)

    def is_unbroken(self, start: int, end: int, widest_gap: float) -> bool:
        """Each string that draws these characters begins where the last one ended. False if asking costs too much."""
        first = self._index(start)
        count = _count_rects(self._layer, first, self._index(end - 1) - first + 1)
        if count == 1:
            return True
        if self.frame.rotation or count > (end - start) / 2:
            return False
        edge = None
        for each in range(count):
            _rect(self._layer, each, *self._sides)
            left, _, right, _ = _FOUR_DOUBLES(self._doubles)
            if edge is not None and not -widest_gap / 2 < left - edge < widest_gap:
                return False
            edge = right
        return True
