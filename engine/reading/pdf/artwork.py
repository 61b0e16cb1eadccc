"""What a PDF page shows besides its text."""

import ctypes
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import islice
from typing import Any

import pypdfium2 as pdfium
from pypdfium2 import raw

from engine.reading.document import Box, rounded
from engine.reading.pdf.calls import count_segments, object_of_page, type_of_object
from engine.reading.pdf.characters import Frame

_MOST_OBJECTS = 3000  # a map has a hundred times as many, and the first tell enough
_DEEPEST = 6
_SEGMENTS_OF_A_LETTER = 10  # a rule or a box has five at most
_SMALLEST_PICTURE = 8  # points


@dataclass(frozen=True, slots=True)
class Picture:
    box: Box
    dpi: float

    @property
    def area(self) -> float:
        return (self.box[2] - self.box[0]) * (self.box[3] - self.box[1])


@dataclass(slots=True)
class Artwork:
    pictures: list[Picture] = field(default_factory=list)
    outlines: float = 0  # about how many letters its intricate shapes would make, if they were letters

    @property
    def boxes(self) -> tuple[Box, ...]:
        sides = ((each.box, min(each.box[2] - each.box[0], each.box[3] - each.box[1])) for each in self.pictures)
        return tuple(rounded(box) for box, shorter in sides if shorter >= _SMALLEST_PICTURE)


def survey(page: pdfium.PdfPage, frame: Frame) -> Artwork:
    artwork, handle = Artwork(), page.raw
    members = (object_of_page(handle, index) for index in range(raw.FPDFPage_CountObjects(page)))
    for each, kind, matrix in islice(drawn(members, pdfium.PdfMatrix(), 0), _MOST_OBJECTS):
        if kind == raw.FPDF_PAGEOBJ_PATH and (segments := count_segments(each)) >= _SEGMENTS_OF_A_LETTER:
            artwork.outlines += max(segments / 40, 1)
        elif kind == raw.FPDF_PAGEOBJ_IMAGE and (picture := _picture(each, matrix, frame)):
            artwork.pictures.append(picture)
    return artwork


def drawn(members: Iterator[Any], matrix: pdfium.PdfMatrix, depth: int) -> Iterator[tuple[Any, int, Any]]:
    for each in members:
        kind = type_of_object(each)
        yield each, kind, matrix
        if kind == raw.FPDF_PAGEOBJ_FORM and depth < _DEEPEST:
            inner = (raw.FPDFFormObj_GetObject(each, index) for index in range(raw.FPDFFormObj_CountObjects(each)))
            yield from drawn(inner, own_matrix(each).multiply(matrix), depth + 1)


def own_matrix(each: object) -> pdfium.PdfMatrix:
    matrix = raw.FS_MATRIX()
    raw.FPDFPageObj_GetMatrix(each, matrix)
    return pdfium.PdfMatrix.from_raw(matrix)


def _picture(image: object, matrix: pdfium.PdfMatrix, frame: Frame) -> Picture | None:
    left, bottom, right, top = own_matrix(image).multiply(matrix).on_rect(0, 0, 1, 1)
    box, area = frame.box(left, top, right, bottom), (right - left) * (top - bottom)
    if not (frame.shows(box) and area > 0):
        return None
    columns, rows = ctypes.c_uint(), ctypes.c_uint()
    raw.FPDFImageObj_GetImagePixelSize(image, columns, rows)
    shown = max(box[0], 0), max(box[1], 0), min(box[2], frame.width), min(box[3], frame.height)
    return Picture(shown, 72 * (columns.value * rows.value / area) ** 0.5)
