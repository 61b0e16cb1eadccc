"""Reading a page image: one look if that goes well; else the page is turned, or its doubtful parts are read again."""

import math
from functools import partial
from typing import Protocol

import numpy as np
from PIL import Image, ImageChops, ImageFilter

from engine.reading.document import Page
from engine.reading.scans.ink import Ink, as_image, find_ink, paper_level, without_rules, without_specks
from engine.reading.scans.lettering import most_lettered, shows_lettering
from engine.reading.scans.sightings import Row, Sighting, merge, parse_rows, words_of
from engine.reading.scans.straightening import find_skew, turned
from engine.reading.scans.typesetting import set_lines


class Recogniser(Protocol):
    def __call__(self, image: Image.Image, dpi: float, segmentation: int, language: str | None = None) -> str:
        """Tesseract's table of words, read in that language alone, or else in all that it has."""


_FIND_COLUMNS, _ONE_BLOCK, _SCATTERED = 3, 6, 11
_BEST_DPI = 300
_SECOND_DPI = 150
_MOST_PIXELS = 25_000_000
_LONGEST_SIDE = 20_000  # Tesseract takes 32,767, and turning lengthens
_DARKEST_PAPER = 70
_SURE = 0.85
_SAMPLE_INCHES = 4
_FEW_WORDS = 150
_SPARSE_INK = 0.015  # of the page
_PLAINLY_SPANISH = 0.14
_SPANISH = frozenset({"de", "del", "la", "las", "el", "los", "y", "en", "para", "por", "que", "con", "una"})


def recognise(image: Image.Image, dpi: float, number: int, recogniser: Recogniser) -> Page:
    width, height = (round(side * 72 / dpi, 1) for side in image.size)
    grey, dpi = _resampled(image.convert("L"), dpi)
    if paper_level(grey) < _DARKEST_PAPER:  # a negative, as from microfilm
        grey = ImageChops.invert(grey)
    ink = find_ink(grey, dpi)
    if not ink.any():
        return Page(number, (), width, height, ocr=True)
    if turn := find_skew(ink):
        grey = turned(grey, turn)
    rows = parse_rows(recogniser(grey, dpi, _FIND_COLUMNS))
    if not _reads_well(rows) and (quarters := _find_orientation(grey, dpi, recogniser)):
        upright = turned(grey, quarters)
        again = parse_rows(recogniser(upright, dpi, _FIND_COLUMNS))
        if _sure_letters(again) > _sure_letters(rows):
            grey, rows, turn = upright, again, turn + quarters
    if turn:
        ink = find_ink(grey, dpi)
        width, height = (round(side * 72 / dpi, 1) for side in grey.size)
    if _spanish_share(words_of(rows)) > _PLAINLY_SPANISH:
        # With both models at hand, it reads a word as English wherever that can be done by dropping the accent.
        recogniser = partial(_in_spanish, recogniser)
        rows = parse_rows(recogniser(grey, dpi, _FIND_COLUMNS))
    if _is_speckled(rows):
        rows, ink = _despeckled(rows, ink, dpi, recogniser)
    rows = merge(rows, _second_look(rows, ink, dpi, recogniser))
    return Page(number, set_lines(rows, ink, dpi), width, height, ocr=True, turn=round(turn, 1))


def _spanish_share(words: list[Sighting]) -> float:
    return sum(word.text.lower() in _SPANISH for word in words) / max(len(words), 1)


def _in_spanish(
    recogniser: Recogniser, image: Image.Image, dpi: float, segmentation: int, language: object = None
) -> str:
    return recogniser(image, dpi, segmentation, "spa")


def _resampled(grey: Image.Image, dpi: float) -> tuple[Image.Image, float]:
    wanted = 1.0 if 190 <= dpi <= 410 else min(_BEST_DPI / dpi, 2.5)
    scale = min(wanted, math.sqrt(_MOST_PIXELS / math.prod(grey.size)), _LONGEST_SIDE / max(grey.size))
    return _scaled(grey, scale), dpi * scale


def _scaled(grey: Image.Image, scale: float) -> Image.Image:
    return grey.resize((max(1, round(grey.width * scale)), max(1, round(grey.height * scale))))


def _sure_letters(rows: list[Row]) -> int:
    """Of level words only, since Tesseract also reads some that run down the page."""
    level = (word for word in words_of(rows) if word.box[2] - word.box[0] > word.box[3] - word.box[1])
    return sum(word.letters for word in level if word.letters > 2 and word.confidence >= 0.75)


def _reads_well(rows: list[Row]) -> bool:
    return _sure_letters(rows) > max(10, 0.45 * sum(word.letters for word in words_of(rows)))


def _is_speckled(rows: list[Row]) -> bool:
    words = words_of(rows)
    crumbs = sum(word.letters < 3 and word.confidence < _SURE for word in words)
    return crumbs > max(15, len(words) / 4)


def _despeckled(rows: list[Row], ink: Ink, dpi: float, recogniser: Recogniser) -> tuple[list[Row], Ink]:
    """As they were, if the specks turn out to have been faint print."""
    cleaned = without_specks(ink, dpi)
    again = parse_rows(recogniser(as_image(cleaned), dpi, _FIND_COLUMNS))
    return (again, cleaned) if _sure_letters(again) > 0.95 * _sure_letters(rows) else (rows, ink)


def _find_orientation(grey: Image.Image, dpi: float, recogniser: Recogniser) -> int:
    """By trying a sample each way up. Tesseract's own detector costs as much, and fails on pages of few words."""
    if not shows_lettering(grey):
        return 0
    scale = min(1, _SECOND_DPI / dpi)
    sample = _scaled(most_lettered(grey, _SAMPLE_INCHES * dpi), scale)
    letters = {}
    for degrees in (0, 90, 270, 180):
        rows = parse_rows(recogniser(turned(sample, degrees), dpi * scale, _ONE_BLOCK))
        if _reads_well(rows):
            return degrees
        letters[degrees] = _sure_letters(rows)
    return max(letters, key=lambda degrees: letters[degrees])


def _second_look(rows: list[Row], ink: Ink, dpi: float, recogniser: Recogniser) -> list[Row]:
    """At the lines that were read poorly or not at all: cleaned, and softened so that broken strokes join."""
    words = words_of(rows)
    doubtful = sum(map(_is_doubtful, words))
    is_poor = doubtful > (0 if len(words) < _FEW_WORDS else len(words) / 20)
    if not is_poor and not _has_unread_print(_erased(ink, words, dpi), dpi):
        return []
    settled = [row for row in rows if not any(map(_is_doubtful, row.words))]
    rest = _erased(without_rules(ink, dpi), words_of(settled), dpi)
    # The pieces of a broken letter are no specks.
    rest = without_specks(rest, dpi) | (rest & ~_erased(rest, [word for word in words if word.letters > 3], dpi))
    is_sparse = len(words) < _FEW_WORDS and rest.mean() < _SPARSE_INK
    scale = min(1, _SECOND_DPI / dpi)
    softened = _scaled(as_image(rest), scale).filter(ImageFilter.GaussianBlur(0.5))
    # The Spanish model makes accents of specks, so English gets a look without it.
    language = None if _spanish_share(words) > 0.04 or len(words) < 5 else "eng"
    return parse_rows(recogniser(softened, dpi * scale, _ONE_BLOCK if is_sparse else _SCATTERED, language), scale)


def _is_doubtful(word: Sighting) -> bool:
    return word.letters > 0 and word.confidence < _SURE


def _erased(ink: Ink, words: list[Sighting], dpi: float) -> Ink:
    rest, margin = ink.copy(), round(dpi / 100)
    for word in words:
        left, top, right, bottom = map(round, word.box)
        rest[max(top - margin, 0) : bottom + margin, max(left - margin, 0) : right + margin] = False
    return rest


def _has_unread_print(rest: Ink, dpi: float) -> bool:
    """Some patch the size of a short word is crossed by as many strokes as one is."""
    side = max(1, round(dpi / 6))
    rows, columns = rest.shape[0] // side, (rest.shape[1] - 1) // side
    strokes = (rest[:, 1:] & ~rest[:, :-1])[: rows * side, : columns * side]
    return bool(np.any(strokes.reshape(rows, side, columns, side).sum(axis=(1, 3), dtype=np.int32) > 1.3 * side))
