"""The learned proposer: it labels each line as title, author or neither, on a layout that it has never seen."""

from collections.abc import Iterator

import numpy as np

from engine.arrays import Array
from engine.metadata.layout import Layout, Spot
from engine.metadata.learning.forest import Forest
from engine.metadata.learning.line_features import Lines, lines_of
from engine.metadata.offers import Offer
from engine.metadata.proposers.authors import names_in
from engine.metadata.proposers.titles import LABEL
from engine.metadata.proposers.typography import join, runs_into
from engine.metadata.validation import Reference
from engine.metadata.values.title_checks import is_imprint, plausibility

CLASSES = NEITHER, TITLE, AUTHOR = range(3)
_STRENGTH = 0.6  # of a certain answer


def offer_labels(layout: Layout, forest: Forest, reference: Reference) -> Iterator[Offer]:
    lines = lines_of(layout, reference)
    if lines.spots:
        chances = forest.chances(lines.features)
        yield from _titles(layout, lines, chances[:, TITLE])
        yield from _authors(layout, lines, chances[:, AUTHOR])


def _titles(layout: Layout, lines: Lines, chances: Array) -> Iterator[Offer]:
    """The two likeliest runs of lines."""
    left = chances.copy()
    for _ in range(2):
        if left.max() < 0.15:
            return
        run = _run_around(lines, left, int(left.argmax()))
        strength = _STRENGTH * float(left[run].mean())
        left[run] = 0
        spots = [lines.spots[index] for index in run]
        parted = next((at for at in range(1, len(spots)) if _starts_subtitle(spots[at - 1], spots[at])), len(spots))
        main, rest = spots[:parted], spots[parted:]
        if text := LABEL.sub("", join(main), count=1).rstrip(":"):
            below = (Offer("subtitle", join(rest), strength, layout.evidence(rest), "labeller"),) if rest else ()
            yield Offer("title", text, strength * plausibility(text), layout.evidence(main), "labeller", None, below)


def _starts_subtitle(upper: Spot, lower: Spot) -> bool:
    return lower.line.size < 0.82 * upper.line.size and not runs_into(upper, lower)


def _run_around(lines: Lines, chances: Array, peak: int) -> list[int]:
    def belongs(index: int, beside: int) -> bool:
        if not 0 <= index < len(chances):
            return False
        spot, other = lines.spots[index], lines.spots[beside]
        if is_imprint(spot.text) and not runs_into(*sorted((spot, other), key=lambda each: each.index)):
            return False
        share = 0.4 if lines.blocks[index] == lines.blocks[beside] else 0.75
        return spot.page is other.page and abs(spot.index - other.index) == 1 and chances[index] > share * chances[peak]

    first = last = peak
    while belongs(first - 1, first):
        first -= 1
    while belongs(last + 1, last):
        last += 1
    return list(range(first, last + 1))


def _authors(layout: Layout, lines: Lines, chances: Array) -> Iterator[Offer]:
    best = lines.spots[int(chances.argmax())]
    if chances.max() < 0.55:
        return
    sheet = next(sheet for sheet in layout.front if best in sheet.spots)
    likely = [index for index in np.flatnonzero(chances > 0.25) if lines.spots[index].page is best.page]
    named = {index: names for index in likely if (names := names_in(layout, sheet, lines.spots[index]))}
    if named:
        persons = tuple(dict.fromkeys(name.text for names in named.values() for name in names))
        evidence = layout.evidence([lines.spots[index] for index in named])
        # Among running text, capitalised words are as often a heading, a place or someone who is quoted.
        strength = _STRENGTH * float(chances[list(named)].mean()) * (1 if sheet.is_sparse or len(persons) > 1 else 0.3)
        yield Offer("authors", persons, strength, evidence, "labeller")
