"""The cells within a table's box."""

from bisect import bisect
from collections import defaultdict
from collections.abc import Iterator
from itertools import groupby, pairwise

from engine.entities.tables.cells import Cells, trimmed
from engine.entities.tables.columns import dividers_of
from engine.entities.tables.edges import Rule, enclosed
from engine.entities.tables.pieces import Band, Piece, banded
from engine.entities.tables.rows import Row, rows_of
from engine.entities.tables.sheets import Sheet
from engine.metadata.values.hyphenation import unbroken
from engine.reading.document import Box

MOST_ROWS_OF_A_SPAN = 40
_ACROSS = 0.9  # of the table's width
_SLACK = 3  # points


def cells_in(sheet: Sheet, box: Box) -> Cells:
    left, top, right, bottom = box
    pieces = [each for each in sheet.pieces if left <= each.x <= right and top <= each.y <= bottom]
    if not pieces:
        return []
    rules = _rules_in(sheet, box, pieces)
    walls = [wall for wall in sheet.walls if left + _SLACK < wall.at < right - _SLACK and wall.shared(top, bottom) > 6]
    heights = sorted({rule.at for rule in rules})
    in_strips = groupby(sorted(pieces, key=lambda each: each.y), lambda each: bisect(heights, each.y))
    strips = [banded(strip) for _, strip in in_strips]
    bands = [band for strip in strips for band in strip]
    is_grid = len(strips) > 2 and _is_grid(bands, walls)
    dividers = dividers_of(bands, walls, is_grid=is_grid)
    in_rows = rows_of(strips, dividers, _count_headers(strips, rules, right - left), is_grid=is_grid)
    rows = [row for strip in in_rows for row in strip]
    lattice = _Lattice(rows, [left, *dividers, right], rules, walls, is_grid=is_grid)
    return trimmed(lattice.cells())


def _rules_in(sheet: Sheet, box: Box, pieces: list[Piece]) -> list[Rule]:
    """Without the lines under words, and the edges of shades that are not those of whole rows."""
    left, top, right, bottom = box
    rules = [rule for rule in sheet.rules if rule.shared(left, right) > 8]
    rules += [edge for edge in sheet.shades if edge.shared(left, right) > _ACROSS * (right - left)]
    pieces = sorted(pieces, key=lambda each: each.y)
    middles = [each.y for each in pieces]

    def underlines(rule: Rule) -> bool:
        near = pieces[bisect(middles, rule.at - 10) : bisect(middles, rule.at + 3)]
        return any(rule.at < x.bottom + 1 and x.left - 2 < rule.start and rule.end < x.right + 2 for x in near)

    return sorted(rule for rule in rules if top < rule.at < bottom and not underlines(rule))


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


class _Lattice:
    """Edges are numbered by row and column. One is left out where a cell spans it."""

    def __init__(self, rows: list[Row], xs: list[float], rules: list[Rule], walls: list[Rule], *, is_grid: bool):
        self._rows, self._xs, self._is_grid = rows, xs, is_grid
        self._pieces = [[piece for band in row for piece in band.pieces] for row in rows]
        self._walls = [[wall for wall in walls if abs(wall.at - x) < 2 * _SLACK] for x in xs]
        heights = [rule.at for rule in rules]
        self._under = [rules[bisect(heights, a[-1].y) : bisect(heights, b[0].y)] for a, b in pairwise(rows)] + [[]]

    def cells(self) -> Cells:
        owners = {
            (row, column): (int(top), int(left))
            for left, top, right, bottom in self._boxes()
            for row in range(int(top), int(bottom))
            for column in range(int(left), int(right))
        }
        held = defaultdict(list)
        for row, pieces in enumerate(self._pieces):
            for piece in pieces:
                slot = row, min(max(bisect(self._xs, piece.x) - 1, 0), len(self._xs) - 2)
                held[owners.get(slot, slot)].append(piece)
        return [[_text(held[row, column]) for column in range(len(self._xs) - 1)] for row in range(len(self._rows))]

    def _boxes(self) -> Iterator[Box]:
        """Of the cells in the rows that have spans."""
        columns, start, floors = len(self._xs) - 1, 0, list[Rule]()
        for row in range(len(self._rows)):
            floor = [self._has_floor(row, column) for column in range(columns)]
            if not all(floor) and row - start < MOST_ROWS_OF_A_SPAN:
                floors += [Rule(row + 1, *run) for run in _runs(floor)]
                continue
            sides = [[self._has_side(each, x) for each in range(start, row + 1)] for x in range(columns + 1)]
            if row > start or not all(map(all, sides)):
                down = [Rule(x, start + a, start + b) for x, side in enumerate(sides) for a, b in _runs(side)]
                yield from enclosed([Rule(start, 0, columns), *floors, Rule(row + 1, 0, columns)], down)
            start, floors = row + 1, []

    def _has_floor(self, row: int, column: int) -> bool:
        middle, under = (self._xs[column] + self._xs[column + 1]) / 2, self._under[row]
        return not (self._is_grid and under) or any(rule.start < middle < rule.end for rule in under)

    def _has_side(self, row: int, index: int) -> bool:
        x, pieces, y = self._xs[index], self._pieces[row], self._rows[row][0].y
        if index in (0, len(self._xs) - 1) or any(wall.start < y < wall.end for wall in self._walls[index]):
            return True
        if any(piece.left < x - 1 and piece.right > x + 1 for piece in pieces):
            return False
        if self._is_grid and self._walls[index]:
            before, after = self._xs[index - 1], self._xs[index + 1]
            return any(before < each.x < x for each in pieces) and any(x < each.x < after for each in pieces)
        return not any(self._gathers(rule, x, pieces) for rule in self._under[row])

    def _gathers(self, rule: Rule, x: float, pieces: list[Piece]) -> bool:
        """It is the short rule under a header of several columns."""
        if not rule.start + 2 * _SLACK < x < rule.end - 2 * _SLACK or rule.start < self._xs[0] + _SLACK:
            return False
        over = [piece for piece in pieces if rule.start < piece.x < rule.end]
        return bool(over) and max(piece.left for piece in over) < min(piece.right for piece in over)


def _runs(flags: list[bool]) -> Iterator[tuple[int, int]]:
    start = 0
    for flag, run in groupby(flags):
        end = start + len(list(run))
        if flag:
            yield start, end
        start = end


def _text(pieces: list[Piece]) -> str:
    if len(pieces) < 2:
        return pieces[0].text if pieces else ""
    return unbroken(band.text for band in banded(pieces))
