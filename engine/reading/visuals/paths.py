"""The vector graphics of a PDF page."""

import ctypes
from itertools import compress
from typing import Any

import numpy as np
import pypdfium2 as pdfium
from pypdfium2 import raw

from engine.reading.document import Box
from engine.reading.pdf.calls import (
    count_segments,
    get_draw_mode,
    get_fill_colour,
    get_point,
    segment_of_path,
    type_of_segment,
    unchecked,
)
from engine.reading.pdf.characters import Frame
from engine.reading.visuals.model import Strokes

_BACKDROP = 0.85  # the share of the page that a box behind or around everything spans
_POINTS_OF_A_BOX = 5
_PAPER = 250  # in each channel

_matrix = unchecked(raw.FPDFPageObj_GetMatrix)


class Pen:
    """Follows the paths of one page, up to `most` segments in all."""

    def __init__(self, frame: Frame, most: int) -> None:
        self.segments, self.ran_out = 0, False
        self._frame, self._most = frame, most
        self._coordinates: list[float] = []
        self._starts: list[bool] = []
        self._counts: list[int] = []
        self._matrices: list[tuple[float, ...]] = []

    def follow(self, path: Any, outer: pdfium.PdfMatrix) -> None:
        count = count_segments(path)
        if count < 2 or (count <= _POINTS_OF_A_BOX and _is_blank(path)):
            return
        if self.segments + count > self._most:
            self.ran_out = True
            return
        x, y, own = ctypes.c_float(), ctypes.c_float(), raw.FS_MATRIX()
        to_x, to_y = ctypes.byref(x), ctypes.byref(y)
        for index in range(count):
            segment = segment_of_path(path, index)
            get_point(segment, to_x, to_y)
            self._coordinates += x.value, y.value
            self._starts.append(index == 0 or type_of_segment(segment) == raw.FPDF_SEGMENT_MOVETO)
        _matrix(path, ctypes.byref(own))
        self._matrices.append(pdfium.PdfMatrix.from_raw(own).multiply(outer).get())
        self._counts.append(count)
        self.segments += count

    def drawing(self, lines: list[Box]) -> tuple[Strokes, list[Box]]:
        """The paths that are on the page, and the boxes that they cover. A mere box around text covers nothing."""
        if not self._counts:
            return Strokes(np.zeros((0, 2)), np.zeros(0, bool)), []
        x, y = np.array(self._coordinates).reshape(-1, 2).T
        a, b, c, d, e, f = np.repeat(self._matrices, self._counts, axis=0).T
        with np.errstate(all="ignore"):  # what is infinite is not on the page
            points = np.column_stack([a * x + c * y + e, b * x + d * y + f])
        firsts = np.cumsum([0, *self._counts[:-1]])
        corners = np.hstack([np.minimum.reduceat(points, firsts), np.maximum.reduceat(points, firsts)]).tolist()
        boxes = [self._frame.box(left, top, right, bottom) for left, bottom, right, top in corners]
        shown = list(map(self._is_content, boxes, self._counts))
        kept = np.repeat(shown, self._counts)
        strokes = Strokes(points[kept], np.array(self._starts)[kept])
        is_layout = (np.array(self._counts) <= _POINTS_OF_A_BOX) & _hold_any(boxes, lines)
        return strokes, list(compress(boxes, shown & ~is_layout))

    def _is_content(self, box: Box, count: int) -> bool:
        spans_page = (box[2] - box[0]) * (box[3] - box[1]) > _BACKDROP * self._frame.width * self._frame.height
        return self._frame.shows(box) and not (spans_page and count <= _POINTS_OF_A_BOX)


def _hold_any(boxes: list[Box], lines: list[Box]) -> np.ndarray:
    lefts, tops, rights, bottoms = np.array(boxes).T
    holds = np.zeros(len(boxes), bool)
    for left, top, right, bottom in lines:
        x, y = (left + right) / 2, (top + bottom) / 2
        holds |= (lefts < x) & (x < rights) & (tops < y) & (y < bottoms)
    return holds


def _is_blank(path: Any) -> bool:
    """Word processors and browsers lay white boxes behind their text."""
    filled, stroked = ctypes.c_int(), ctypes.c_int()
    get_draw_mode(path, ctypes.byref(filled), ctypes.byref(stroked))
    if stroked.value or not filled.value:
        return not stroked.value
    *channels, opacity = colour = [ctypes.c_uint() for _ in range(4)]
    known = get_fill_colour(path, *map(ctypes.byref, colour))
    return bool(known) and (opacity.value == 0 or all(each.value >= _PAPER for each in channels))
