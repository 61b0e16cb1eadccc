"""The words laid across a PDF's pages, gathered as the pages are read."""

import ctypes
import math
from collections import Counter, defaultdict
from collections.abc import Iterator
from contextlib import closing
from functools import partial
from itertools import pairwise
from statistics import median_low

import pypdfium2 as pdfium
from pypdfium2 import raw

from engine.reading.document import Box, Page, enclosing
from engine.reading.excerpts import watermarks_of
from engine.reading.ocr import Tesseract
from engine.reading.pdf.characters import Frame
from engine.reading.pdf.fields import string_from
from engine.reading.pdf.overlays import LARGE, Piece, Shape, find_overlays, is_central
from engine.reading.pdf.stamps import read_stamps
from engine.reading.pdf.text import TextLayer

_VERY_LARGE, _SHORTEST = 0.07, 0.12  # of the page's shorter side
_LEAST_SLANT = 15  # degrees
_SPACE = 0.17  # in font sizes, beyond the usual gap between letters
_MOST_PICTURES_READ = 2
_MOST_PHRASES_A_PAGE, _MOST_LETTERS = 10, 120


class Watermarks:
    def __init__(self) -> None:
        self._found: list[str] = []
        self._level: Counter[str] = Counter()
        self._pictures: Counter[object] = Counter()
        # The index of a page, and of the objects on it that are to be seen. None of them: its annotations.
        self._suspects: dict[object, tuple[int, list[int]]] = {}

    def look_at(self, page: pdfium.PdfPage, layer: TextLayer) -> None:
        for text in read_stamps(page):
            self._found.append(text)
            if not text:
                self._suspects.setdefault("annotation", (layer.page.number - 1, []))
        overlays = find_overlays(page, layer.frame, thorough=_has_large_type(layer.page))
        self._note_type(page, layer, overlays.pieces)
        self._note_pictures(layer, overlays.shapes)

    def phrases(self, pdf: pdfium.PdfDocument, tesseract: Tesseract | None) -> tuple[str, ...]:
        """Call it last: it renders pages, which changes the state of fonts."""
        found = watermarks_of([*self._found, *(text for text, pages in self._level.items() if pages > 1)])
        if found or not (tesseract and self._suspects):
            return found
        from engine.reading.pdf.pictured_words import pictured_words  # it loads NumPy

        suspects = list(self._suspects.values())[:_MOST_PICTURES_READ]
        return watermarks_of(pictured_words(pdf, *suspect, tesseract) for suspect in suspects)

    def _note_type(self, page: pdfium.PdfPage, layer: TextLayer, pieces: list[Piece]) -> None:
        side, alike = min(layer.frame.width, layer.frame.height), defaultdict(list)
        for piece in pieces:
            is_faint = piece.pale and piece.size >= _VERY_LARGE * side
            if _is_diagonal(piece) or piece.marked or is_faint:
                alike[round(piece.angle / 3), round(piece.size / 2)].append(piece)
        for group in list(alike.values())[:_MOST_PHRASES_A_PAGE]:
            first, box = group[0], _box(group, layer.frame)
            is_long = math.dist(box[:2], box[2:]) > _SHORTEST * side
            if not (is_long and is_central(box, layer.frame, 0.35 if _is_diagonal(first) else 0.2)):
                continue
            if not 3 <= sum(map(str.isalpha, text := _phrase(page, group))) <= _MOST_LETTERS:
                continue
            if _is_diagonal(first) or _covers_text(box, first.size, layer.page):
                self._found.append(text)
            else:
                self._level[text] += 1  # on one page alone, it is a title

    def _note_pictures(self, layer: TextLayer, shapes: list[Shape]) -> None:
        groups = [[shape] for shape in shapes if not shape.is_outline] + _outlined_words(shapes)
        looks = {}
        for group in groups:
            box = enclosing(shape.box for shape in group)
            if is_central(box, layer.frame, 0.1) and box[2] - box[0] > 0.25 * layer.frame.width:
                looks[tuple(map(round, box)), sum(shape.weight for shape in group)] = group
        for key, group in looks.items():
            self._pictures[key] += 1
            if group[0].marked or self._pictures[key] > 1:
                self._suspects.setdefault(key, (layer.page.number - 1, [shape.index for shape in group]))


def _has_large_type(page: Page) -> bool:
    side = min(page.width, page.height)
    return any(line.size >= side * LARGE and (line.turned or line.size >= side * _VERY_LARGE) for line in page.lines)


def _is_diagonal(piece: Piece) -> bool:
    return _LEAST_SLANT <= piece.angle % 90 <= 90 - _LEAST_SLANT


def _box(pieces: list[Piece], frame: Frame) -> Box:
    across, up = zip(*(corner for piece in pieces for corner in piece.corners), strict=True)
    return frame.box(min(across), max(up), max(across), min(up))


def _covers_text(box: Box, size: float, page: Page) -> bool:
    small = (line.box for line in page.lines if line.box and line.size < size / 2)
    return any(box[1] < (top + foot) / 2 < box[3] and left < box[2] and box[0] < end for left, top, end, foot in small)


def _outlined_words(shapes: list[Shape]) -> list[list[Shape]]:
    """Outlines that are drawn one after another. A plain letter such as I may be missing between two."""
    groups: list[list[Shape]] = []
    for shape in (shape for shape in shapes if shape.is_outline):
        if groups and shape.index - groups[-1][-1].index <= 3:
            groups[-1].append(shape)
        else:
            groups.append([shape])
    return [group for group in groups if sum(shape.weight for shape in group) >= 30]


def _phrase(page: pdfium.PdfPage, pieces: list[Piece]) -> str:
    with closing(page.get_textpage()) as layer:
        texts = [string_from(partial(_fetch_text, piece, layer)).strip() for piece in pieces]
    spelled = [(text, *_reach(piece)) for text, piece in zip(texts, pieces, strict=True) if text]
    return " ".join(dict.fromkeys(_lines(spelled))).strip()  # once, though it is tiled or has a shadow


def _fetch_text(piece: Piece, layer: pdfium.PdfTextPage, buffer: "ctypes.Array[ctypes.c_ushort]", room: int) -> int:
    return int(raw.FPDFTextObj_GetText(piece.handle, layer, buffer, room))


def _reach(piece: Piece) -> tuple[float, float, float]:
    """Where it starts and ends along its baseline, and where its foot is across that, in font sizes."""
    cos, sin = math.cos(math.radians(piece.angle)), math.sin(math.radians(piece.angle))
    along = [(x * cos + y * sin) / piece.size for x, y in piece.corners]
    return min(along), max(along), min((y * cos - x * sin) / piece.size for x, y in piece.corners)


def _lines(spelled: list[tuple[str, float, float, float]]) -> Iterator[str]:
    """PDFium puts spaces and line ends between slanted letters at random, so the gaps decide."""
    gaps = [piece[1] - last[2] for last, piece in pairwise(spelled) if len(last[0]) == len(piece[0]) == 1]
    widest = _SPACE + (median_low(gaps) if len(gaps) > 2 else 0.05)
    line = spelled[0][0] if spelled else ""
    for (_, _, end, last_foot), (text, start, _, foot) in pairwise(spelled):
        if abs(foot - last_foot) > 0.7 or not -0.3 < start - end < widest + 1:
            yield line
            line = text
        else:
            line += " " * (start - end > widest) + text
    yield line
