"""The learned proposer: it labels each line as title, author or neither, on a layout that it has never seen."""

from collections.abc import Iterator

import numpy as np

from engine.arrays import Array
from engine.metadata.layout import Layout
from engine.metadata.learning.forest import Forest
from engine.metadata.learning.line_features import Lines, lines_of
from engine.metadata.names import leading_names
from engine.metadata.offers import Offer
from engine.metadata.titles import LABEL
from engine.metadata.typography import join
from engine.metadata.validation import Reference

CLASSES = NEITHER, TITLE, AUTHOR = range(3)
_STRENGTH = 0.8  # of a certain answer


def offer_labels(layout: Layout, forest: Forest, reference: Reference) -> Iterator[Offer]:
    lines = lines_of(layout, reference)
    if lines.spots:
        chances = forest.chances(lines.features)
        yield from _titles(layout, lines, chances[:, TITLE])
        yield from _authors(layout, lines, chances[:, AUTHOR])


def _titles(layout: Layout, lines: Lines, chances: Array) -> Iterator[Offer]:
    """The two likeliest runs of lines. What follows a run's first block is its subtitle."""
    left = chances.copy()
    for _ in range(2):
        if left.max() < 0.15:
            return
        run = _run_around(lines, left, int(left.argmax()))
        strength = _STRENGTH * float(left[run].mean())
        left[run] = 0
        spots = [lines.spots[index] for index in run]
        if text := LABEL.sub("", join(spots), count=1):
            yield Offer("title", text, strength, layout.evidence(spots), "labeller")


def _run_around(lines: Lines, chances: Array, peak: int) -> list[int]:
    def belongs(index: int, beside: int) -> bool:
        if not 0 <= index < len(chances):
            return False
        spot, other = lines.spots[index], lines.spots[beside]
        share = 0.4 if lines.blocks[index] == lines.blocks[beside] else 0.75
        return spot.page is other.page and abs(spot.index - other.index) == 1 and chances[index] > share * chances[peak]

    first = last = peak
    while belongs(first - 1, first):
        first -= 1
    while belongs(last + 1, last):
        last += 1
    return list(range(first, last + 1))


def _authors(layout: Layout, lines: Lines, chances: Array) -> Iterator[Offer]:
    page = lines.spots[int(chances.argmax())].page
    likely = [
        index for index in np.flatnonzero(chances > max(0.3, chances.max() / 2)) if lines.spots[index].page is page
    ]
    named = {index: names for index in likely if (names := leading_names(lines.spots[index].text)[0])}
    if named:
        persons = tuple(dict.fromkeys(name.text for names in named.values() for name in names))
        evidence = layout.evidence([lines.spots[index] for index in named])
        yield Offer("authors", persons, _STRENGTH * float(chances[list(named)].mean()), evidence, "labeller")
