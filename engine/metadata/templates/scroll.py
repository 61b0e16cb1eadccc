"""The lines that a template reads, one after another, and a selector's search among them."""

import string
import time
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

import regex

from engine.metadata.layout import Layout, Spot

OPENING = 0  # stands for the first page that is neither blank nor a notice
_PLAIN_SIZE = 12
_UNSPOKEN = (string.punctuation + string.whitespace).encode()


def packed(text: str) -> bytes:
    """Without case, spaces or plain punctuation. Every document pays for it, and bytes are many times faster."""
    return text.casefold().encode(errors="replace").translate(None, _UNSPOKEN)


class Scroll:
    def __init__(self, layout: Layout, pages: Sequence[range]) -> None:
        """A negative page counts from the end."""
        count = layout.document.page_count or len(layout.sheets)
        self.spots: list[Spot] = []
        for sheet in layout.sheets:
            names = [sheet.number, sheet.number - count - 1, *([OPENING] if sheet is layout.opening else [])]
            if any(name in run for name in names for run in pages):
                self.spots += sheet.spots

    @cached_property
    def wording(self) -> bytes:
        return packed("".join(spot.text for spot in self.spots))

    def page_around(self, at: int) -> range:
        same = [index for index, spot in enumerate(self.spots) if spot.page is self.spots[at].page]
        return range(same[0], same[-1] + 1)


@dataclass(frozen=True, slots=True)
class Clock:
    """It counts processor time, so that a busy machine gives the same answer as an idle one."""

    deadline: float

    def left(self) -> float:
        if (seconds := self.deadline - time.process_time()) <= 0:
            raise TimeoutError
        return seconds


@dataclass(frozen=True, slots=True)
class Search:
    """Lines are known by their place in the scroll."""

    scroll: Scroll
    lines: range  # from the current line to the end of the scope
    blocks: Mapping[str, range]  # the latest under each name
    previous: range | None  # the block that was located last
    for_end: bool
    clock: Clock

    @property
    def spots(self) -> list[Spot]:
        return self.scroll.spots

    @property
    def current(self) -> Spot:
        return self.spots[min(self.lines.start, len(self.spots) - 1)]

    @property
    def page(self) -> range:
        """A block that ends at the foot of a page leaves that page the current one."""
        at = self.previous[-1] if self.previous and not self.for_end else self.lines.start
        return self.scroll.page_around(at)

    def first(self, test: Callable[[Spot], object], lines: range | None = None) -> int | None:
        self.clock.left()
        return next((at for at in (self.lines if lines is None else lines) if test(self.spots[at])), None)

    def first_break(self, parts: Callable[[Spot, Spot], bool]) -> int | None:
        """The first line that is parted from the one before it. A block's own first line does not end it."""
        later = range(max(self.lines.start + self.for_end, 1), self.lines.stop)
        return next((at for at in later if parts(self.spots[at - 1], self.spots[at])), None)

    def last_before(self, parts: Callable[[Spot, Spot], bool]) -> int | None:
        """The first line that is parted from the one after it, or else the last."""
        ends = (at for at in self.lines if at == self.lines[-1] or parts(self.spots[at], self.spots[at + 1]))
        return next(ends, None)

    def matching(self, pattern: regex.Pattern[str]) -> int | None:
        return self.first(lambda spot: pattern.search(spot.text, timeout=self.clock.left()))


def size_of(spot: Spot) -> float:
    """Where the format has no sizes, headings count as larger type."""
    return spot.line.size or _PLAIN_SIZE + (2 * (7 - spot.line.heading) if spot.line.heading else 0)
