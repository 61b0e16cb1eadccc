"""The objects of a PDF page that may be a watermark: large type, and large pictures or outlines in its middle.

Looking at every object would cost half as much as reading the page. A watermark is drawn first or last, so only the
ends of the list are looked at, unless the text shows large type.
"""

import ctypes
import math
import struct
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import islice
from typing import Any

import pypdfium2 as pdfium
from pypdfium2 import raw

from engine.reading.document import Box
from engine.reading.pdf.artwork import drawn, own_matrix
from engine.reading.pdf.calls import get_bounds, object_of_page, type_of_object
from engine.reading.pdf.characters import Frame

LARGE = 0.038  # of the page's shorter side: 24 points on letter paper
_AT_EACH_END, _MOST_AT_EACH_END, _MOST_IN_FORMS, _MOST_PIECES = 6, 1500, 1000, 200
_SEGMENTS_OF_A_LETTER = 8
_FOUR_FLOATS = struct.Struct("4f").unpack_from


@dataclass(frozen=True, slots=True)
class Piece:
    """A string of large type, which may be one letter."""

    handle: Any
    size: float
    angle: int
    corners: tuple[tuple[float, float], ...]  # in the page's own coordinates
    pale: bool
    marked: bool


@dataclass(frozen=True, slots=True)
class Shape:
    index: int  # among the page's objects
    box: Box
    weight: int  # its segments or pixels, which tell it from another in the same place
    is_outline: bool
    marked: bool


@dataclass(slots=True)
class Overlays:
    pieces: list[Piece] = field(default_factory=list)
    shapes: list[Shape] = field(default_factory=list)


def find_overlays(page: pdfium.PdfPage, frame: Frame, *, thorough: bool) -> Overlays:
    found, least, room = Overlays(), LARGE * min(frame.width, frame.height), _MOST_IN_FORMS
    for index, each, box in _tall(page, frame, _MOST_AT_EACH_END if thorough else _AT_EACH_END, 0.55 * least):
        kind, count = type_of_object(each), len(found.pieces)
        if kind == raw.FPDF_PAGEOBJ_TEXT or (kind == raw.FPDF_PAGEOBJ_FORM and (thorough or _is_marked(each))):
            for inner, inner_kind, matrix in islice(drawn(iter([each]), pdfium.PdfMatrix(), 0), room + 1):
                room -= inner is not each
                if inner_kind == raw.FPDF_PAGEOBJ_TEXT and (piece := _piece(inner, each, matrix, least)):
                    found.pieces.append(piece)
        if len(found.pieces) > _MOST_PIECES:
            return Overlays()  # a poster
        if len(found.pieces) == count and (shape := _shape(index, each, kind, box, frame)):
            found.shapes.append(shape)
    if not thorough and (any(p.marked or p.angle for p in found.pieces) or any(s.is_outline for s in found.shapes)):
        return find_overlays(page, frame, thorough=True)  # for the rest of the letters
    return found


def is_central(box: Box, frame: Frame, reach: float) -> bool:
    """Its centre is within that share of the page's width and height from the page's."""
    across, down = (box[0] + box[2] - frame.width) / 2, (box[1] + box[3] - frame.height) / 2
    return abs(across) < reach * frame.width and abs(down) < reach * frame.height


def _tall(page: pdfium.PdfPage, frame: Frame, reach: int, least: float) -> Iterator[tuple[int, Any, Box]]:
    count, handle, sides = raw.FPDFPage_CountObjects(page), page.raw, (ctypes.c_float * 4)()
    places, last = [ctypes.byref(sides, 4 * side) for side in range(4)], -math.inf
    for index in (*range(min(reach, count)), *range(max(reach, count - reach), count)):
        if get_bounds(each := object_of_page(handle, index), *places):
            left, bottom, right, top = _FOUR_FLOATS(sides)
            # A hyphen in large type is small too, so it is kept when it follows something tall.
            is_tall = top - bottom > least and right - left > 0.2 * least
            if is_tall or (reach > _AT_EACH_END and index - last <= 3):
                last, box = index if is_tall else last, frame.box(left, top, right, bottom)
                if frame.shows(box) and (reach > _AT_EACH_END or is_central(box, frame, 0.35)):
                    yield index, each, box


def _piece(text: Any, holder: Any, outer: pdfium.PdfMatrix, least: float) -> Piece | None:
    stated, quad, matrix = ctypes.c_float(), raw.FS_QUADPOINTSF(), own_matrix(text).multiply(outer)
    raw.FPDFTextObj_GetFontSize(text, stated)
    size = abs(stated.value) * math.hypot(matrix.c, matrix.d)
    if not least <= size < 1e4 or raw.FPDFTextObj_GetTextRenderMode(text) == raw.FPDF_TEXTRENDERMODE_INVISIBLE:
        return None
    raw.FPDFPageObj_GetRotatedBounds(text, quad)
    corners = tuple(outer.on_point(getattr(quad, f"x{n}"), getattr(quad, f"y{n}")) for n in range(1, 5))
    angle = math.degrees(math.atan2(matrix.b, matrix.a))
    if not all(abs(value) < 1e6 for point in (*corners, [angle]) for value in point):
        return None
    return Piece(text, size, round(angle), corners, _is_pale(text, holder), _is_marked(holder) or _is_marked(text))


def _is_pale(text: Any, holder: Any) -> bool:
    """On white paper. White itself is a title on a dark ground."""
    red, green, blue, alpha, outer = (ctypes.c_uint(255) for _ in range(5))
    if holder is not text:
        raw.FPDFPageObj_GetFillColor(holder, red, green, blue, outer)
    raw.FPDFPageObj_GetFillColor(text, red, green, blue, alpha)
    darkness = 1 - (0.3 * red.value + 0.59 * green.value + 0.11 * blue.value) / 255
    return 0.02 < darkness * min(alpha.value, outer.value) / 255 <= 0.42


def _is_marked(each: Any) -> bool:
    """An artifact with a subtype. PDFium does not tell which, but the others, Header and Footer, lie at the edges."""
    marks = (raw.FPDFPageObj_GetMark(each, index) for index in range(min(raw.FPDFPageObj_CountMarks(each), 8)))
    return any(raw.FPDFPageObjMark_GetParamValueType(mark, b"Subtype") == raw.FPDF_OBJECT_NAME for mark in marks)


def _shape(index: int, each: Any, kind: int, box: Box, frame: Frame) -> Shape | None:
    width, height = (box[2] - box[0]) / max(frame.width, 1), (box[3] - box[1]) / max(frame.height, 1)
    if kind == raw.FPDF_PAGEOBJ_PATH:
        weight = raw.FPDFPath_CountSegments(each)
        is_letter = weight >= _SEGMENTS_OF_A_LETTER and height > LARGE and is_central(box, frame, 0.4)
        return Shape(index, box, weight, True, _is_marked(each)) if is_letter and width < 0.95 else None
    if kind == raw.FPDF_PAGEOBJ_TEXT or not is_central(box, frame, 0.1) or width < 0.25:
        return None
    if min(width, height) > 0.85:
        return None  # a scan or a slide's background
    if kind == raw.FPDF_PAGEOBJ_IMAGE:
        return Shape(index, box, _pixels(each), False, _is_marked(each))
    return Shape(index, box, 0, False, True) if _is_marked(each) else None  # any other form may be the whole text


def _pixels(image: Any) -> int:
    columns, rows = ctypes.c_uint(), ctypes.c_uint()
    raw.FPDFImageObj_GetImagePixelSize(image, columns, rows)
    return columns.value * rows.value
