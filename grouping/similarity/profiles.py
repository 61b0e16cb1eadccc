"""A document's statistics: all that similarity and the integrity tests need of it."""

import re
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

from engine.reading.document import Document
from engine.reading.visuals.model import Visuals
from engine.running_text import RunningText
from grouping.integrity.measures import Measures, measures_of
from grouping.similarity.palettes import Palette, colours_of, palettes_of
from grouping.similarity.shapes import shapes_of

_MOST_TERMS = 50_000  # of each kind; the rarest are dropped
_LONGEST_WORD = 60
_INTEGER = re.compile(r"[-+]?(?:\d+|\d{1,3}(?:,\d{3})+)")
_DECIMAL = re.compile(r"[-+]?(?:\d*|\d{1,3}(?:,\d{3})+)\.\d+")
# Any two texts in one language share these, in much the same proportions.
_FUNCTION_WORDS = frozenset(
    "a about all also an and any are as at be been being between but by can could do does each for from had has have "  # noqa: SIM905
    "he her his i if in into is it its may more no not of on or other our over she should so some such than that the "
    "their them then there these they this those through to under was we were what when where which while who will "
    "with would you your al como con de del el en entre es esta este la las lo los más o para pero por que se sin "
    "sobre son su sus un una y".split()
)


@dataclass(frozen=True, slots=True)
class Areas:
    """In square points, over all pages. It is 0 for a kind of which there is nothing to compare."""

    words: float
    images: float
    graphics: float


@dataclass(frozen=True, slots=True)
class Profile:
    """Each table of frequencies has the commonest first."""

    words: dict[str, int]  # without function words
    integers: dict[str, int]
    decimals: dict[str, int]
    colours: dict[str, int]  # pixels
    palettes: tuple[Palette, ...]
    shapes: dict[str, int]
    areas: Areas
    measures: Measures
    omissions: tuple[str, ...] = ()  # what was beyond a limit, or damaged


def profile_from(path: Path, document: Document, text: RunningText, visuals: Visuals) -> Profile:
    """`document` is the file at `path`, read whole."""
    words, integers, decimals = _terms(text)
    shapes: Counter[str] = Counter()
    for strokes in visuals.strokes:
        shapes.update(shapes_of(strokes))
    palettes = palettes_of(visuals.images)
    areas = Areas(
        _area(visuals.text_area, bool(words or integers or decimals)),
        _area(visuals.image_area, bool(palettes)),
        _area(visuals.graphics_area, bool(shapes)),
    )
    return Profile(
        _commonest(words),
        _commonest(integers),
        _commonest(decimals),
        colours_of(visuals.images),
        palettes,
        _commonest(shapes),
        areas,
        measures_of(path, document, text, visuals),
        tuple(sorted(visuals.omissions)),
    )


def _terms(text: RunningText) -> tuple[Counter[str], Counter[str], Counter[str]]:
    words, integers, decimals = Counter[str](), Counter[str](), Counter[str]()
    for key, count in Counter(text.keys).items():
        number = key.lstrip("<>≤≥$+").rstrip("%")
        if len(key) > _LONGEST_WORD or key in _FUNCTION_WORDS or not number:
            continue
        if _INTEGER.fullmatch(number):
            integers[number.replace(",", "")] += count
        elif _DECIMAL.fullmatch(number):
            decimals[number.replace(",", "")] += count
        else:
            words[key] += count
    return words, integers, decimals


def _commonest(counts: Counter[str]) -> dict[str, int]:
    return dict(sorted(counts.items(), key=lambda item: (-item[1], item[0]))[:_MOST_TERMS])


def _area(covered: float, is_present: bool) -> float:
    return max(round(covered, 1), 1.0) if is_present else 0.0
