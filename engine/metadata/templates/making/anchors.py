"""Choosing the wording without which a template must not fit."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from engine.metadata.layout import Spot
from engine.metadata.names import is_byline
from engine.metadata.templates.java_dates import MONTH
from engine.metadata.templates.making.shapes import shape_of
from engine.metadata.templates.scroll import Scroll
from engine.metadata.vocabulary import vocabulary, words

_MOST_ANCHORS = 3
_OF_A_SERIES = 2  # the least promise of a line that names or numbers one
_ENOUGH_TO_CONFIRM = 4  # similar documents
_LONGEST = 100  # characters
_NOT_WORDING = re.compile(rf"\b{MONTH}|\b(?:page|of|updated|revised)\b|[\W\d_]", re.IGNORECASE)
_SERIES = re.compile(
    r"\b(?:report|note|bulletin|series|publication|sheet|circular|memorandum|brief|paper|digest|order|handbook|update"
    r"|newsletter|advisory|insight|focus|thesis|dissertation)s?\b",
    re.IGNORECASE,
)
_ADDRESS = re.compile(r"\w\.(?:gov|mil|edu|org)\b", re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class Anchor:
    spot: Spot
    promise: float  # from its own words and place
    alike: frozenset[int]  # the similar documents that have it
    others: frozenset[int]  # and those of other kinds

    @property
    def names_series(self) -> bool:
        return self.promise >= _OF_A_SERIES


def shapes_in(scroll: Scroll) -> set[str]:
    return {shape_of(spot.text).casefold() for spot in scroll.spots}


def choose_anchors(
    free: Sequence[Spot], numbered: Sequence[Spot], alike: Sequence[set[str]], others: Sequence[set[str]]
) -> list[Anchor]:
    """`free` lines hold none of the sample's own values. `numbered` ones hold its number, which a pattern forgets."""
    by_shape = {shape_of(spot.text).casefold(): spot for spot in reversed(free) if _is_wording(spot, spot in numbered)}
    anchors = [
        Anchor(spot, _promise(spot, spot in numbered), _having(shape, alike), _having(shape, others))
        for shape, spot in reversed(by_shape.items())
    ]
    shared = [each for each in anchors if each.alike and (each.names_series or 2 * len(each.alike) >= len(alike))]
    if not (anchors := shared or [each for each in anchors if each.promise >= 1]):
        return []

    def worth(each: Anchor) -> tuple[bool, float]:
        """A body's other series look alike too, so being widely shared is not the first virtue."""
        spread = len(each.alike) / (len(alike) or 1) - len(each.others) / (len(others) or 1)
        return each.names_series, each.promise + 2 * spread

    first, *rest = sorted(anchors, key=worth, reverse=True)
    return _narrowed(first, rest)


def _narrowed(first: Anchor, rest: Sequence[Anchor]) -> list[Anchor]:
    """Another is added if it shuts out no similar document, and either other kinds or the first says too little."""
    chosen, others = [first], first.others
    for each in rest:
        is_safe = first.alike <= each.alike and (not first.names_series or len(first.alike) >= _ENOUGH_TO_CONFIRM)
        is_needed = others - each.others or (len(chosen) == 1 and not first.names_series)
        if is_safe and is_needed and len(chosen) < _MOST_ANCHORS:
            chosen, others = [*chosen, each], others & each.others
    return chosen


def _having(shape: str, documents: Sequence[set[str]]) -> frozenset[int]:
    return frozenset(at for at, shapes in enumerate(documents) if shape in shapes)


def _is_wording(spot: Spot, is_numbered: bool) -> bool:
    letters = len(_NOT_WORDING.sub("", spot.text))
    return len(spot.text) <= _LONGEST and letters >= (2 if is_numbered else 6) and "@" not in spot.text


def _promise(spot: Spot, is_numbered: bool) -> float:
    """The name of a series says most, and that of a body less: it issues other series too."""
    text = spot.text
    if is_numbered:
        return 3 if len(text.split()) <= 6 else 1
    names_body = not vocabulary("body_words").isdisjoint(words(text)) or _ADDRESS.search(text)
    if spot.in_prose or (is_byline(text) and not names_body and not _SERIES.search(text)):
        return 0
    names_series = _SERIES.search(text) and len(text.split()) <= 7
    in_margin = not 0.15 < spot.depth < 0.85
    return _OF_A_SERIES * bool(names_series) + bool(names_body) + 0.5 * in_margin
