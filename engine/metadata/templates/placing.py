"""Selectors that go by where a line stands: in the scroll, on the page, or beside an earlier block."""

from collections.abc import Callable

from engine.metadata.layout import Spot, is_below
from engine.metadata.templates.scroll import Search, size_of
from engine.metadata.templates.typeface import in_size, in_weight
from engine.reading.document import Box, enclosing

Relation = Callable[[Box, Box], bool]  # of a line to a block

_LINE_HEIGHT = 1.15  # of the height of a line's box
_EMPTY_LINE = 0.7  # of a line's height
_WITHIN_A_BLOCK = 0.8  # of the size of its type


def current_line(search: Search) -> int | None:
    return next(iter(search.lines), None)


def last_line(search: Search) -> int | None:
    return search.lines[-1] if search.lines else None


def last_part(search: Search) -> int | None:
    return search.previous[-1] if search.previous else None


def next_page(search: Search) -> int | None:
    return search.page.stop if search.page.stop < len(search.spots) else None


def edge_of(search: Search, name: str) -> int | None:
    """A rule begins where the named block ends, and ends where it begins."""
    return start_of(search, name) if search.for_end else end_of(search, name)


def start_of(search: Search, *names: str) -> int | None:
    return next((search.blocks[name][0] for name in names if name in search.blocks), None)


def end_of(search: Search, *names: str) -> int | None:
    return next((search.blocks[name][-1] for name in names if name in search.blocks), None)


def before_block(search: Search, count: float, name: str) -> int | None:
    start = start_of(search, name)
    return None if start is None else start - int(count)


def paragraph_end(search: Search) -> int | None:
    return search.last_before(_parts_paragraphs)


def paragraph_start(search: Search) -> int | None:
    return search.first_break(_parts_paragraphs)


def block_end(search: Search) -> int | None:
    def parts(upper: Spot, lower: Spot) -> bool:
        in_column = upper.page is lower.page and is_below(upper, lower, _WITHIN_A_BLOCK)
        is_apart = not in_column if upper.line.box else _parts_paragraphs(upper, lower)
        return is_apart or in_size(upper, lower) or in_weight(upper, lower)

    return search.last_before(parts)


def after_empty_line(search: Search) -> int | None:
    return search.first_break(lambda upper, lower: _space(upper, lower) >= _EMPTY_LINE)


def before_space(search: Search, scale: float) -> int | None:
    return search.last_before(lambda upper, lower: _space(upper, lower) >= scale)


def vertical_split(search: Search, one: float, other: float) -> int | None:
    """Flynn (2014) gives the two numbers in both orders; the greater can only be the number of blocks."""
    which, count = sorted((int(one), int(other)))
    spots = search.spots
    downwards = sorted(search.page, key=lambda at: spots[at].box[1])
    gaps, lowest = {}, spots[downwards[0]].box[3]
    for place, at in enumerate(downwards[1:], 1):
        gaps[place] = spots[at].box[1] - lowest
        lowest = max(lowest, spots[at].box[3])
    starts = [0, *sorted(sorted(gaps, key=lambda place: -gaps[place])[: max(count - 1, 0)])]
    if which == count > 0:
        return downwards[-1]
    return downwards[starts[which]] if which < len(starts) else None


def is_right_of(line: Box, block: Box) -> bool:
    return is_level(line, block) and line[0] >= block[2] - 1


def is_left_of(line: Box, block: Box) -> bool:
    return is_level(line, block) and line[2] <= block[0] + 1


def is_level(line: Box, block: Box) -> bool:
    """The middle of either lies within the height of the other."""
    return block[1] <= (line[1] + line[3]) / 2 <= block[3] or line[1] <= (block[1] + block[3]) / 2 <= line[3]


def is_under(line: Box, block: Box) -> bool:
    return (line[1] + line[3]) / 2 > block[3] and line[0] <= block[2] and block[0] <= line[2]


def is_over(line: Box, block: Box) -> bool:
    return is_under(block, line)


def nearest(relation: Relation) -> Callable[[Search, str], int | None]:
    """It looks all over the block's page: the order of reading does not say what is beside what."""

    def find(search: Search, name: str) -> int | None:
        if name not in search.blocks:
            return None
        block, related = _related(search, name, relation)
        boxes = {at: search.spots[at].box for at in related}
        if relation in (is_under, is_over):
            return min(related, key=lambda at: abs(boxes[at][1] - block[1]), default=None)
        return min(related, default=None)

    return find


def first_not(relation: Relation) -> Callable[[Search, str], int | None]:
    def find(search: Search, name: str) -> int | None:
        if name not in search.blocks:
            return None
        related = _related(search, name, relation)[1]
        return next((at for at in search.lines if at not in related), None)

    return find


def _related(search: Search, name: str, relation: Relation) -> tuple[Box, set[int]]:
    lines, page = search.blocks[name], search.scroll.page_around(search.blocks[name][0])
    block = enclosing(search.spots[at].box for at in lines if at in page)
    return block, {at for at in page if at not in lines and relation(search.spots[at].box, block)}


def _parts_paragraphs(upper: Spot, lower: Spot) -> bool:
    return upper.line.region != lower.line.region or _space(upper, lower) >= _EMPTY_LINE


def _space(upper: Spot, lower: Spot) -> float:
    """In lines. A new page or column is as far away as can be."""
    if not (upper.line.box and lower.line.box):
        return float(upper.page is not lower.page or upper.line.region != lower.line.region)
    if upper.page is not lower.page or lower.box[3] <= upper.box[1]:
        return float("inf")
    return (lower.box[1] - upper.box[3]) / (_LINE_HEIGHT * (upper.box[3] - upper.box[1] or size_of(upper)))
