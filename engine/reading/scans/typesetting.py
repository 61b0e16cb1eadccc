"""From the words that were seen to a page's lines, with size and weight measured on the ink."""

from collections.abc import Iterator
from dataclasses import dataclass
from statistics import median

import numpy as np

from engine.reading.document import Box, Line, Word, enclosing
from engine.reading.scans.ink import Ink
from engine.reading.scans.sightings import Row, Sighting, confidence

_LEAST_CONFIDENCE = 0.4
_WIDEST_SPACE = 3  # ems; a wider one parts cells or columns
_BOLDER_THAN_BODY = 1.25
_BOLD_STROKE = 0.1  # ems
_DISPLAY_SIZE = 14  # points; smaller type is thickened too much by printing for its stroke alone to tell


@dataclass(frozen=True, slots=True)
class _Measured:
    seen: Sighting
    size: float  # points
    stroke: float  # points


def set_lines(rows: list[Row], ink: Ink, dpi: float) -> tuple[Line, ...]:
    points = 72 / dpi
    pieces = [
        (index if row.paragraph is None else row.paragraph, piece)
        for index, row in enumerate(rows)
        for piece in _pieces([_measure(word, ink, points) for word in row.words if not _is_dirt(word)], points)
        if _is_legible([word.seen for word in piece])
    ]
    body = _typical([word for _, piece in pieces for word in piece])
    lines: list[Line] = []
    for index, (paragraph, piece) in enumerate(pieces):
        region = lines[-1].region + (paragraph != pieces[index - 1][0]) if lines else 0
        lines.append(_line(piece, body, region, points))
    return tuple(lines)


def _is_dirt(word: Sighting) -> bool:
    return not word.letters and (word.confidence < 0.6 or not word.text.strip("|_~"))


def _is_legible(words: list[Sighting]) -> bool:
    """A signature or a picture gives a few doubtful letters. One sure word is enough to keep a line."""
    letters = sum(word.letters for word in words)
    least = _LEAST_CONFIDENCE if letters > 2 else 0.6 if any(word.text[0].isdigit() for word in words) else 0.75
    is_sure = any(word.letters >= 4 and word.confidence >= 0.8 for word in words)
    return letters > 0 and (confidence(words) >= least or is_sure)


def _pieces(words: list[_Measured], points: float) -> Iterator[list[_Measured]]:
    widest, start = _WIDEST_SPACE * _typical(words)[0] / points, 0
    for index in range(1, len(words)):
        is_page_number = (
            index == len(words) - 1 and len(words[index].seen.text) < 4 and words[index].seen.text.isdigit()
        )
        if words[index].seen.box[0] - words[index - 1].seen.box[2] > widest and not is_page_number:
            yield words[start:index]
            start = index
    yield words[start:]


def _measure(word: Sighting, ink: Ink, points: float) -> _Measured:
    left, top, right, bottom = map(round, word.box)
    patch = ink[top:bottom, left:right]
    inked = np.flatnonzero(patch.any(axis=1))
    height = inked[-1] - inked[0] + 1 if len(inked) else bottom - top
    outline = sum(np.count_nonzero(np.diff(patch, axis=axis, prepend=False, append=False)) for axis in (0, 1))
    stroke = 2 * np.count_nonzero(patch) / max(outline, 1)
    return _Measured(word, float(height * points / _ems(word.text)), float(stroke * points))


def _ems(text: str) -> float:
    """The height of a word's ink depends on whether it has tall or descending letters."""
    tall = any(letter.isupper() or letter.isdigit() or letter in "bdfhijkltáéíóúñ'’\"()/" for letter in text)
    depth = 0.21 if any(letter in "gjpqy()" for letter in text) else 0.13 * any(letter in ",;" for letter in text)
    return (0.71 if tall else 0.5) + depth


def _typical(words: list[_Measured]) -> tuple[float, float]:
    """Size and stroke, by letter."""
    each = [word for word in words for _ in range(word.seen.letters)] or words
    return (median(word.size for word in each), median(word.stroke for word in each)) if each else (0.0, 0.0)


def _is_bold(size: float, stroke: float, body: tuple[float, float]) -> bool:
    body_size, body_stroke = body
    plain = body_stroke * (size / max(body_size, 1)) ** 0.85
    return stroke > _BOLDER_THAN_BODY * plain or (size >= _DISPLAY_SIZE and stroke > _BOLD_STROKE * size)


def _line(words: list[_Measured], body: tuple[float, float], region: int, points: float) -> Line:
    size, stroke = _typical(words)
    measured = tuple(
        Word(
            word.seen.text,
            _in_points(word.seen.box, points),
            # A label and its value may share a line, but a small difference is only the measure's error.
            round(word.size if word.seen.letters > 2 and abs(word.size - size) > 0.15 * size else size, 1),
            _is_bold(size, word.stroke if word.seen.letters > 2 else stroke, body),
            round(word.seen.confidence, 2),
        )
        for word in words
    )
    box = _in_points(enclosing(word.seen.box for word in words), points)
    text = " ".join(word.text for word in measured)
    return Line(text, box, round(size, 1), _is_bold(size, stroke, body), region=region, measured=measured)


def _in_points(box: Box, points: float) -> Box:
    left, top, right, bottom = (round(edge * points, 1) for edge in box)
    return left, top, right, bottom
