"""A layout, ready to be searched for the words that announce a statement."""

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from itertools import accumulate

from engine.metadata.layout import Layout, Sheet, Spot, is_below
from engine.metadata.offers import Offer, Value
from engine.metadata.values.printed_values import READERS

_LONGEST_TAG = 8000


class Leaves:
    def __init__(self, layout: Layout) -> None:
        self.layout = layout
        self._spots = layout.spots()
        lowered = [spot.text.lower() for spot in self._spots]
        self._text = "\n".join(lowered)
        self._ends = list(accumulate(len(text) + 1 for text in lowered))
        self._sheets = {spot: sheet for sheet in layout.sheets for spot in sheet.spots}

    def holding(self, *needles: str) -> list[Spot]:
        """The lines with any of these in lower case: far quicker than meeting every line with a pattern."""
        found = set()
        for needle in needles:
            at = self._text.find(needle)
            while at >= 0:
                found.add(line := bisect_right(self._ends, at))
                at = self._text.find(needle, self._ends[line])
        return [self._spots[line] for line in sorted(found)]

    def sheet(self, spot: Spot) -> Sheet:
        return self._sheets[spot]

    def on_title_page(self, spot: Spot) -> bool:
        """Of a text without pages, only the head."""
        sheet = self.sheet(spot)
        return sheet in self.layout.title_pages and (
            sheet.has_boxes or spot.index < 15 or self.layout.is_a_cover(sheet)
        )

    def in_front(self, spot: Spot) -> bool:
        return self.sheet(spot) in self.layout.front

    def in_colophon(self, spot: Spot) -> bool:
        sheet = self.sheet(spot)
        return sheet in self.layout.sheets[-2:] and spot.line.box is not None and (sheet.is_sparse or spot.depth > 0.85)

    def under(self, spot: Spot, most: int, gap: float = 0.7) -> Iterator[Spot]:
        """The lines that follow it closely, one under the other. `gap` is in font sizes."""
        for below in self.sheet(spot).spots[spot.index + 1 : spot.index + 1 + most]:
            if not is_below(spot, below, gap):
                return
            yield below
            spot = below

    def offer(self, field: str, value: Value | None, strength: float, spots: Sequence[Spot]) -> Iterator[Offer]:
        if value:
            yield Offer(field, value, strength, self.layout.evidence(spots), "statement")

    def tagged(self, field: str, strength: float, *tags: str) -> Iterator[Offer]:
        """From the first of these properties that holds such a value."""
        for tag in tags:
            text = "; ".join(self.layout.document.properties.get(tag, ()))[:_LONGEST_TAG]
            if text and (value := READERS[field](text)):
                yield Offer(field, value, strength, self.layout.embedded_evidence(text), "properties")
                return
