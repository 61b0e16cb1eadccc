"""Selectors that go by a line's type: its size, weight and capitals."""

from collections.abc import Callable, Sequence

from engine.metadata.layout import Spot
from engine.metadata.templates.scroll import Search, size_of
from engine.metadata.templates.wording import is_capitalised

Difference = Callable[[Spot, Spot], bool]

_SHORT = 10  # characters; a shorter line is often a page number or a logo
_ROUNDING = 0.5  # points


def in_size(one: Spot, other: Spot) -> bool:
    """OCR's measure of one size wavers from line to line."""
    sizes = size_of(one), size_of(other)
    return max(sizes) - min(sizes) > max(_ROUNDING, max(sizes) * (0.15 if one.page.ocr else 0.03))


def in_weight(one: Spot, other: Spot) -> bool:
    return one.line.bold != other.line.bold


def in_all_capitals(one: Spot, other: Spot) -> bool:
    return one.text.isupper() != other.text.isupper()


def in_title_case(one: Spot, other: Spot) -> bool:
    return is_capitalised(one.text) != is_capitalised(other.text)


def change(*differences: Difference) -> Callable[[Search], int | None]:
    return lambda search: search.first(lambda spot: any(differs(search.current, spot) for differs in differences))


def size_change(search: Search, least: float) -> int | None:
    return search.first(lambda spot: abs(size_of(spot) - size_of(search.current)) >= max(least, 0.01))


def percent_change(search: Search, percent: float) -> int | None:
    size = size_of(search.current)
    return search.first(lambda spot: abs(size_of(spot) - size) > size * percent / 100)


def size_between(search: Search, one: float, other: float) -> int | None:
    return search.first(lambda spot: min(one, other) <= round(size_of(spot), 1) <= max(one, other))


def larger(search: Search) -> int | None:
    return search.first(lambda spot: len(spot.text) >= _SHORT and _exceeds(spot, search.current))


def smaller(search: Search) -> int | None:
    return search.first(lambda spot: len(spot.text) >= _SHORT and _exceeds(search.current, spot))


def largest_phrase(search: Search, top: float, bottom: float) -> int | None:
    def is_phrase(text: str) -> bool:
        words = text.split()
        return len(text) > 11 and len(words) > 1 and 4 <= len("".join(words)) / len(words) <= 13

    return _largest(search, [at for at in _lettered(search, top, bottom) if is_phrase(search.spots[at].text)])


def largest_lettering(search: Search, top: float, bottom: float) -> int | None:
    return _largest(search, _lettered(search, top, bottom))


def largest_free(search: Search, top: float = 0, bottom: float = 1) -> int | None:
    """Earlier blocks are passed over, but for one that holds the whole search. A title may begin with figures."""
    wide = (search.lines.start, search.lines.stop - 1)
    taken = {at for block in search.blocks.values() if not all(end in block for end in wide) for at in block}
    free = (at for at in search.lines if at not in taken and top <= search.spots[at].depth <= bottom)
    return _largest(search, [at for at in free if sum(map(str.isalnum, search.spots[at].text)) > 2])


def _exceeds(one: Spot, other: Spot) -> bool:
    return size_of(one) > size_of(other) and in_size(one, other)


def _lettered(search: Search, top: float, bottom: float) -> list[int]:
    def counts(spot: Spot) -> bool:
        inked = spot.text.replace(" ", "")
        is_within = spot.page is search.current.page and top <= spot.depth <= bottom
        return is_within and sum(map(str.isalpha, inked)) > 0.7 * len(inked)

    return [at for at in search.lines if counts(search.spots[at])]


def _largest(search: Search, lines: Sequence[int]) -> int | None:
    spots = search.spots
    greatest = max((spots[at] for at in lines), key=size_of, default=None)
    return next((at for at in lines if greatest and not in_size(spots[at], greatest)), None)
