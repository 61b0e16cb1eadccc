"""The cells within a table's box."""

from bisect import bisect
from dataclasses import dataclass
from itertools import groupby, pairwise

from engine.entities.tables.cells import Cells
from engine.entities.tables.columns import dividers_of
from engine.entities.tables.edges import Rule
from engine.entities.tables.lattices import Lattice
from engine.entities.tables.pieces import Band, Piece, banded
from engine.entities.tables.rows import rows_of
from engine.entities.tables.sheets import Sheet
from engine.reading.document import Box

_DRIFT = 0.15  # by which a table's width may change from page to page
_ACROSS = 0.9  # of the table's width
_SLACK = 3  # points


@dataclass(frozen=True, slots=True)
class Grid:
    cells: Cells
    dividers: list[float]  # from the table's left side
    width: float
    has_walls: bool

    def is_like(self, other: "Grid") -> bool:
        is_as_wide = abs(self.width - other.width) < _DRIFT * self.width
        return is_as_wide and len(self.dividers) == len(other.dividers) and self.has_walls == other.has_walls


def grid_in(sheet: Sheet, box: Box, like: Grid | None = None) -> Grid:
    """`like` is the part before, which knows of columns that are empty in this one."""
    left, top, right, bottom = box
    if not (pieces := sheet.within(box)):
        return Grid([], [], right - left, False)
    rules = _rules_in(sheet, box, pieces)
    walls = [wall for wall in sheet.walls if left + _SLACK < wall.at < right - _SLACK and wall.shared(top, bottom) > 6]
    strips = _strips(pieces, rules)
    bands = [band for strip in strips for band in strip]
    is_grid = len(strips) > 2 and _is_grid(bands, walls)
    dividers = dividers_of(bands, walls, is_grid=is_grid)
    if like and len(like.dividers) > len(dividers) and _fit(earlier := [left + x for x in like.dividers], pieces):
        dividers = earlier
    rows = rows_of(strips, dividers, _count_headers(strips, rules, right - left), is_grid=is_grid)
    cells = Lattice(rows, [left, *dividers, right], rules, walls, is_grid=is_grid).cells()
    return Grid([row for row in cells if any(row)], [x - left for x in dividers], right - left, bool(walls))


def _strips(pieces: list[Piece], rules: list[Rule]) -> list[list[Band]]:
    """The bands between one rule and the next."""
    heights = [rule.at for rule in rules]
    strips = groupby(sorted(pieces, key=lambda each: each.y), lambda each: bisect(heights, each.y))
    return [banded(strip) for _, strip in strips]


def _fit(dividers: list[float], pieces: list[Piece]) -> bool:
    return sum(bisect(dividers, each.left) != bisect(dividers, each.right) for each in pieces) <= len(pieces) / 10


def _rules_in(sheet: Sheet, box: Box, pieces: list[Piece]) -> list[Rule]:
    """Without the lines under or through words, and the edges of shades that are not those of whole rows."""
    left, top, right, bottom = box
    rules = [rule for rule in sheet.rules if rule.shared(left, right) > 8]
    rules += [edge for edge in sheet.shades if edge.shared(left, right) > _ACROSS * (right - left)]
    pieces = sorted(pieces, key=lambda each: each.y)
    middles = [each.y for each in pieces]

    def marks_text(rule: Rule) -> bool:
        near = pieces[bisect(middles, rule.at - 10) : bisect(middles, rule.at + 3)]
        if any(abs(rule.at - x.y) < 0.15 * x.size and rule.start < x.x < rule.end for x in near):
            return True
        return any(rule.at < x.bottom + 1 and x.left - 2 < rule.start and rule.end < x.right + 2 for x in near)

    return sorted(rule for rule in rules if top < rule.at < bottom and not marks_text(rule))


def _is_grid(bands: list[Band], walls: list[Rule]) -> bool:
    """Vertical rules part most of what stands side by side."""
    places = [wall.at for wall in walls]
    gaps = [(a.x, b.x) for band in bands for a, b in pairwise(band.pieces)]
    return sum(bisect(places, a) < bisect(places, b) for a, b in gaps) > 0.7 * len(gaps)


def _count_headers(strips: list[list[Band]], rules: list[Rule], width: float) -> int:
    """The strips above the first rule that goes right across, if they are the lesser part."""
    total, count = sum(map(len, strips)), 0
    for index, (strip, following) in enumerate(pairwise(strips[:5]), 1):
        count += len(strip)
        between = [rule for rule in rules if strip[-1].y < rule.at < following[0].y]
        if sum(rule.length for rule in between) > _ACROSS * width and (len(between) < 3 or index > 1):
            return index if count <= max(total / 2, 3) else 0
    return int(len(strips) > 1 and len(strips[0]) <= total / 2)
