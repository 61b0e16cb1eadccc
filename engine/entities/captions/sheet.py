"""A page's lines by their places, since the reading order around a figure or a table is not to be trusted."""

import re
from bisect import bisect_left
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, replace
from itertools import pairwise

from engine.entities.captions.labels import read_label
from engine.entities.turning import turned
from engine.metadata.line_numbers import LEADING_NUMBER, are_numbered_in_any_order
from engine.reading.document import Box, Line, Page, Word, enclosing

PROSE_LETTERS = 30
_LINES_OF_A_COLUMN = 5
_MOST_NEIGHBOURS = 100
_LONGEST_LINE = 400  # letters, of one that may hold a second caption
_SCAN = 0.8  # the share of the page that its picture covers
_INNER_LABEL = re.compile(r" (?:F(?i:ig)|T(?i:ab)|Cuadro|Algorithm)\w{0,3}\.? ?[\dIVA]")


@dataclass(frozen=True, slots=True)
class Row:
    """One printed line, in the pieces that the reader made of it. Its box is level even if they are turned."""

    lines: tuple[Line, ...]
    text: str
    box: Box
    size: float

    @property
    def middle(self) -> float:
        return (self.box[1] + self.box[3]) / 2


def is_scan(page: Page) -> bool:
    areas = ((right - left) * (bottom - top) for left, top, right, bottom in page.pictures)
    return page.ocr or sum(areas) > _SCAN * page.width * page.height > 0


def shared_width(one: Box, other: Box) -> float:
    """It is negative where they stand apart."""
    return min(one[2], other[2]) - max(one[0], other[0])


class Sheet:
    """`turn` is 0 for a page's level lines, and 90 or 270 for those that read up or down the page.

    The numbers of a manuscript's lines are left out, unless `numbered`.
    """

    def __init__(self, page: Page, lines: Iterable[Line], turn: int = 0, *, numbered: bool = False) -> None:
        self.page, self.turn, self.is_scan = page, turn, is_scan(page)
        kept = lines if numbered else _without_line_numbers(list(lines))
        parts = (part for line in kept for part in _parted(line))
        self.rows = [self._row(line, line.box) for line in parts if line.box]
        self._by_height = sorted(self.rows, key=lambda row: row.middle)
        self._middles = [row.middle for row in self._by_height]
        self._edges = Counter(round(row.box[0] / 3) for row in self.rows if len(row.text) >= PROSE_LETTERS)

    def between(self, top: float, bottom: float) -> list[Row]:
        """From the top down."""
        start = bisect_left(self._middles, top)
        return self._by_height[start : min(bisect_left(self._middles, bottom), start + _MOST_NEIGHBOURS)]

    def level_with(self, row: Row) -> list[Row]:
        """From left to right."""
        reach = 0.45 * row.size
        return sorted(self.between(row.middle - reach, row.middle + reach), key=lambda each: each.box[0])

    def whole(self, row: Row, *, reach: float = 0) -> Row:
        """With the pieces that go on from it to the right. The first may be `reach` font sizes away."""
        for piece in self.level_with(row):
            if piece.box[0] > row.box[2] - 0.8 * row.size and piece.box[2] > row.box[2]:
                if not self._joins(row, piece, reach):
                    break
                longer = max(row, piece, key=lambda each: len(each.text))
                box = row.box[0], longer.box[1], piece.box[2], longer.box[3]
                row = Row(row.lines + piece.lines, f"{row.text} {piece.text}", box, longer.size)
                reach = 0
        return row

    def before(self, row: Row) -> Row | None:
        """The piece that it goes on from, on the same line."""
        left = [piece for piece in self.level_with(row) if piece.box[2] <= row.box[0] + 1 and piece is not row]
        return left[-1] if left and self._is_close(left[-1], row, 0) else None

    def above(self, row: Row, reach: float) -> list[Row]:
        near = self.between(row.middle - reach, row.middle - 0.55 * row.size)
        return self._first_level([each for each in reversed(near) if shared_width(each.box, row.box) > 0], row.size)

    def below(self, row: Row, reach: float) -> list[Row]:
        """The pieces of the next line that stand under it, from left to right."""
        near = self.between(row.middle + 0.55 * row.size, row.middle + reach)
        return self._first_level([each for each in near if shared_width(each.box, row.box) > 0], row.size)

    @staticmethod
    def _first_level(rows: list[Row], size: float) -> list[Row]:
        rows = [row for row in rows if row.size > 0.8 * size or len(row.text) > 4]  # not an index or an exponent
        level = (row for row in rows if abs(row.middle - rows[0].middle) < 0.5 * size)
        return sorted(level, key=lambda row: row.box[0])

    def _joins(self, row: Row, piece: Row, reach: float) -> bool:
        return self._is_close(row, piece, reach) and not (read_label(piece.text) and read_label(row.text))

    def _is_close(self, row: Row, piece: Row, reach: float) -> bool:
        gap, edge = (piece.box[0] - row.box[2]) / row.size, round(piece.box[0] / 3)
        starts_column = sum(self._edges[edge + step] for step in (-1, 0, 1)) >= _LINES_OF_A_COLUMN
        return gap < 0.5 or (gap < max(reach, 6 if self.is_scan else 1.2) and not starts_column)

    def _row(self, line: Line, box: Box) -> Row:
        size = line.size
        if line.measured and not line.turned and box[3] - box[1] > 1.4 * size:
            # A formula gives the line the height of its symbols, or the size of its indices.
            word = max(line.measured, key=lambda word: sum(map(str.isalpha, word.text)))
            _, top, _, bottom = word.box or box
            box, size = (box[0], top, box[2], bottom), max(size, word.size)
        box = turned(box, self.turn, self.page)
        return Row((line,), line.text, box, size or max(box[3] - box[1], 1))


def _without_line_numbers(lines: list[Line]) -> list[Line]:
    if not are_numbered_in_any_order(lines):
        return lines
    kept = (line for line in lines if not line.text.isdigit())
    return [_of_words(line, line.words[1:]) if LEADING_NUMBER.match(line.text) else line for line in kept]


def _parted(line: Line) -> list[Line]:
    """The reader joins a caption to what is close beside it: another caption, or a column of text."""
    if line.turned or len(line.text) > _LONGEST_LINE or not _INNER_LABEL.search(line.text):
        return [line]
    words = line.words
    cuts = [place for place in range(1, len(words) - 1) if _starts_caption(line, words, place)]
    return [_of_words(line, words[start:end]) for start, end in pairwise([0, *cuts, len(words)])] if cuts else [line]


def _starts_caption(line: Line, words: tuple[Word, ...], place: int) -> bool:
    last, word = words[place - 1 : place + 1]
    label = word.text[:1].isupper() and read_label(" ".join(each.text for each in words[place : place + 4]))
    if not (label and last.box and word.box):
        return False
    first = read_label(line.text)
    is_twin = bool(first and label.mark and (first.word, first.mark) == (label.word, label.mark))
    return word.box[0] - last.box[2] > 0.9 * line.size or (is_twin and not last.text.islower())


def _of_words(line: Line, words: tuple[Word, ...]) -> Line:
    boxes = [word.box for word in words if word.box]
    box = enclosing(boxes) if boxes and not line.turned else line.box
    return replace(line, text=" ".join(word.text for word in words), box=box, measured=words if line.measured else ())
