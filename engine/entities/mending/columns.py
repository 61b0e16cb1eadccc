"""A page of two columns may be read from the right one, or to and fro, where one column starts with a float."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import groupby, pairwise
from typing import NamedTuple

from engine.reading.document import Box, Line, Page

_NARROWEST, _WIDEST = 0.33, 0.48  # of the page's width: a full line of a column
_FEWEST_FULL_LINES, _FULL_LETTERS = 3, 35
_BREAK = 28  # points free of text right across the page, after which the columns may start again
_LEFT, _RIGHT, _ACROSS = range(3)


class _Block(NamedTuple):
    lines: tuple[Line, ...]
    box: Box
    side: int
    is_text: bool


def left_column_first(page: Page) -> Page:
    if (gutter := _gutter(page)) is None:
        return page
    blocks = [
        _Block(region.lines, box, _side(box, gutter), any(_is_full(line, page) for line in region.lines))
        for region in page.regions
        if (box := region.box) and not region.lines[0].turned
    ]
    zones = dict(_zones(blocks))
    ordered = sorted(blocks, key=lambda block: (zones[id(block)], block.side))
    if not any(_is_out_of_order(list(zone)) for _, zone in groupby(blocks, lambda block: zones[id(block)])):
        return page
    lines = [line for block in ordered for line in block.lines]
    known = set(map(id, lines))
    return replace(page, lines=(*lines, *(line for line in page.lines if id(line) not in known)))


def _is_full(line: Line, page: Page) -> bool:
    is_wide = line.box and _NARROWEST * page.width < line.box[2] - line.box[0] < _WIDEST * page.width
    return bool(is_wide) and len(line.text) >= _FULL_LETTERS


def _gutter(page: Page) -> float | None:
    """Between two columns of one width."""
    boxes = [line.box for line in page.lines if line.box and _is_full(line, page)]
    left = [box for box in boxes if box[2] < 0.54 * page.width]
    right = [box for box in boxes if box[0] > 0.46 * page.width]
    if min(len(left), len(right)) < _FEWEST_FULL_LINES:
        return None
    end, start = sorted(box[2] for box in left)[-len(left) // 10], sorted(box[0] for box in right)[len(right) // 10]
    widths = end - min(box[0] for box in left), max(box[2] for box in right) - start
    return (end + start) / 2 if 0 < start - end < 0.08 * page.width and min(widths) > 0.9 * max(widths) else None


def _side(box: Box, gutter: float) -> int:
    return _LEFT if box[2] <= gutter else _RIGHT if box[0] >= gutter else _ACROSS


def _zones(blocks: list[_Block]) -> Iterator[tuple[int, int]]:
    """Each block's id with its zone. One ends at what crosses the gutter, or at a break under text in both columns."""
    zone, bottom, sides = 0, 0.0, set[int]()
    for block in sorted(blocks, key=lambda block: block.box[1]):
        if block.side == _ACROSS or _ACROSS in sides or (len(sides) > 1 and block.box[1] - bottom > _BREAK):
            zone, sides = zone + 1, set()
        if block.is_text or block.side == _ACROSS:
            sides.add(block.side)
        bottom = max(bottom, block.box[3])
        yield id(block), zone


def _is_out_of_order(zone: list[_Block]) -> bool:
    """Only running text counts, so that a wide table is still read row by row."""
    sides = [block.side for block in zone if block.is_text and len(block.lines) >= _FEWEST_FULL_LINES]
    return any(later < earlier for earlier, later in pairwise(sides))
