"""From rows and dividers to cells, of which some span several."""

from bisect import bisect
from collections import defaultdict
from collections.abc import Iterator
from itertools import groupby, pairwise

from engine.entities.tables.cells import MOST_LETTERS, Cells
from engine.entities.tables.edges import Rule, enclosed
from engine.entities.tables.pieces import Piece, banded
from engine.entities.tables.rows import Row
from engine.metadata.values.hyphenation import unbroken
from engine.reading.document import Box

MOST_PLACES_OF_A_SPAN = 300  # rows times columns, that pdfplumber is given at once
_SLACK = 3  # points


class Lattice:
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
            if not all(floor) and (row - start + 2) * columns <= MOST_PLACES_OF_A_SPAN:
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
            if (row, index) == (0, 1) and len(pieces) > 1 and self._leaves_corner(pieces[0]):
                return True
            before, after = self._xs[index - 1], self._xs[index + 1]
            return any(before < each.x < x for each in pieces) and any(x < each.x < after for each in pieces)
        return not any(self._gathers(rule, x, pieces) for rule in self._under[row])

    def _leaves_corner(self, first: Piece) -> bool:
        """The first header is not centred over two columns, so the corner is merely empty."""
        left, x, right = self._xs[:3]
        return first.left > x and abs(first.x - (left + right) / 2) > 2 * _SLACK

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
    return unbroken(band.text for band in banded(pieces[: MOST_LETTERS // 4]))
