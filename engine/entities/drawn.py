"""What is drawn on one page of a PDF: rules, shades, shapes and pictures."""

import ctypes
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import islice, pairwise
from typing import Any

import pypdfium2 as pdfium
from pypdfium2 import raw

from engine.reading.document import Box, rounded
from engine.reading.pdf.artwork import own_matrix
from engine.reading.pdf.calls import (
    count_segments,
    get_bounds,
    get_draw_mode,
    get_fill_colour,
    get_point,
    object_of_page,
    segment_of_path,
    type_of_object,
    type_of_segment,
    unchecked,
)
from engine.reading.pdf.characters import Frame

MOST_OBJECTS = 20_000  # of a page
MOST_SEGMENTS = 20_000  # of a page, that are searched for rules
_MOST_SEGMENTS_OF_A_GRID = 2000  # in one path
_MOST_SEGMENTS_OF_A_CLIP = 64
_DEEPEST = 6  # forms within forms
_THICKEST_RULE, _SHORTEST_RULE, _SLANT = 3.0, 3.0, 0.5  # points
_PAPER = 250  # in each channel

_stroke_colour = unchecked(raw.FPDFPageObj_GetStrokeColor)
_clip = unchecked(raw.FPDFPageObj_GetClipPath, raw.FPDF_CLIPPATH)
_count_clips = unchecked(raw.FPDFClipPath_CountPaths)
_count_clip_segments = unchecked(raw.FPDFClipPath_CountPathSegments)
_clip_segment = unchecked(raw.FPDFClipPath_GetPathSegment, raw.FPDF_PATHSEGMENT)

_Point = tuple[float, float]


@dataclass(slots=True)
class Drawn:
    """Each box is cut to what clipping and the page's edges leave of it. It is shared, so do not change it."""

    horizontal: list[Box] = field(default_factory=list)  # rules, white ones and the sides of stroked boxes too
    vertical: list[Box] = field(default_factory=list)
    shades: list[Box] = field(default_factory=list)  # rectangles that are filled, not with white
    shapes: list[Box] = field(default_factory=list)  # every path or gradient that is not white, rules and shades too
    pictures: list[Box] = field(default_factory=list)
    forms: list[Box] = field(default_factory=list)  # the outermost form objects, with their text: often a whole figure
    capped: bool = False  # the page has more than MOST_OBJECTS


def drawn_on(page: pdfium.PdfPage) -> Drawn:
    return _Walk(page).drawn


def _overlap(one: Box, other: Box) -> Box | None:
    box = max(one[0], other[0]), max(one[1], other[1]), min(one[2], other[2]), min(one[3], other[3])
    return box if box[0] <= box[2] and box[1] <= box[3] else None


class _Walk:
    def __init__(self, page: pdfium.PdfPage) -> None:
        self.drawn, self._frame, self._segments_left = Drawn(), Frame(page), MOST_SEGMENTS
        self._floats, self._integers = (ctypes.c_float * 4)(), (ctypes.c_uint * 4)()
        self._to_floats = [ctypes.byref(self._floats, 4 * index) for index in range(4)]
        self._to_integers = [ctypes.byref(self._integers, 4 * index) for index in range(4)]
        members = (object_of_page(page.raw, index) for index in range(raw.FPDFPage_CountObjects(page)))
        objects = self._objects(members, pdfium.PdfMatrix(), (0, 0, self._frame.width, self._frame.height), 0)
        for _ in islice(objects, MOST_OBJECTS):
            pass
        self.drawn.capped = any(objects)

    def _objects(self, members: Iterator[Any], matrix: pdfium.PdfMatrix, window: Box, depth: int) -> Iterator[bool]:
        """Notes each object, and yields once for it so that they can be counted."""
        for each in members:
            yield True
            if (kind := type_of_object(each)) == raw.FPDF_PAGEOBJ_TEXT or not (
                box := self._shown(each, matrix, window)
            ):
                continue
            if kind == raw.FPDF_PAGEOBJ_PATH:
                self._path(each, matrix, box)
            elif kind == raw.FPDF_PAGEOBJ_IMAGE:
                self.drawn.pictures.append(box)
                self._rule(box)
            elif kind == raw.FPDF_PAGEOBJ_SHADING:
                self.drawn.shapes.append(box)
            elif kind == raw.FPDF_PAGEOBJ_FORM and depth < _DEEPEST:
                self.drawn.forms += [box] * (depth == 0)
                inner = (raw.FPDFFormObj_GetObject(each, index) for index in range(raw.FPDFFormObj_CountObjects(each)))
                yield from self._objects(inner, own_matrix(each).multiply(matrix), box, depth + 1)

    def _shown(self, each: Any, matrix: pdfium.PdfMatrix, window: Box) -> Box | None:
        if not get_bounds(each, *self._to_floats):
            return None
        left, bottom, right, top = self._floats
        box: Box | None = self._around([(left, bottom), (right, top), (left, top), (right, bottom)], matrix)
        for edge in (window, *self._clips(each, matrix)):
            box = box and _overlap(edge, box)
        return box and rounded(box)

    def _clips(self, each: Any, matrix: pdfium.PdfMatrix) -> Iterator[Box]:
        clip = _clip(each)
        for path in range(min(_count_clips(clip), _DEEPEST) if clip else 0):
            if 0 < (count := _count_clip_segments(clip, path)) <= _MOST_SEGMENTS_OF_A_CLIP:
                yield self._around([self._place(_clip_segment(clip, path, index)) for index in range(count)], matrix)

    def _path(self, path: Any, outer: pdfium.PdfMatrix, box: Box) -> None:
        get_draw_mode(path, *self._to_integers[:2])
        filled, stroked = self._integers[:2]
        shaded = bool(filled) and self._is_ink(get_fill_colour, path)
        if shaded or (stroked and self._is_ink(_stroke_colour, path)):
            self.drawn.shapes.append(box)
        if not (filled or stroked) or self._rule(box) or max(box[2] - box[0], box[3] - box[1]) < 2 * _SHORTEST_RULE:
            return
        matrix = own_matrix(path).multiply(outer)
        for points in self._straight_parts(path):
            sides = [self._around(list(ends), matrix) for ends in pairwise(points)]
            square = [side for side in sides if min(side[2] - side[0], side[3] - side[1]) <= _SLANT]
            for side in square if stroked else ():
                self._rule(_overlap(box, side))
            if filled and len(square) == len(sides) > 2:
                part = _overlap(box, self._around(points, matrix))
                if part and not self._rule(part) and shaded:
                    self.drawn.shades.append(rounded(part))

    def _straight_parts(self, path: Any) -> list[list[_Point]]:
        """Its runs of straight segments."""
        parts: list[list[_Point]] = []
        if (count := count_segments(path)) <= min(_MOST_SEGMENTS_OF_A_GRID, self._segments_left):
            self._segments_left -= count
            for index in range(count):
                segment = segment_of_path(path, index)
                if not parts or type_of_segment(segment) != raw.FPDF_SEGMENT_LINETO:
                    parts.append([])
                parts[-1].append(self._place(segment))
        return [points for points in parts if len(points) > 1]

    def _rule(self, box: Box | None) -> bool:
        """Notes it, if it is one."""
        if box is None:
            return False
        width, height = box[2] - box[0], box[3] - box[1]
        if is_rule := min(width, height) <= _THICKEST_RULE and max(width, height) > _SHORTEST_RULE:
            (self.drawn.horizontal if width > height else self.drawn.vertical).append(rounded(box))
        return is_rule

    def _is_ink(self, colour_of: Any, path: Any) -> bool:
        if not colour_of(path, *self._to_integers):
            return True
        *channels, opacity = self._integers
        return bool(opacity and min(channels) < _PAPER)

    def _place(self, segment: Any) -> _Point:
        get_point(segment, *self._to_floats[:2])
        return self._floats[0], self._floats[1]

    def _around(self, points: list[_Point], matrix: pdfium.PdfMatrix) -> Box:
        a, b, c, d, e, f = matrix.get()
        xs, ys = [a * x + c * y + e for x, y in points], [b * x + d * y + f for x, y in points]
        return self._frame.box(min(xs), max(ys), max(xs), min(ys))
