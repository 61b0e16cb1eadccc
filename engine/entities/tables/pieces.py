"""Words that stand together, as a line of a cell does, and the bands that they make across a table."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator
from itertools import pairwise
from statistics import median
from typing import NamedTuple

from engine.entities.tables.edges import Rule
from engine.reading.document import Box, Line, enclosing

_NARROWEST_GAP, _WIDEST_SPACE = 0.48, 1.1  # in font sizes
_LEVEL = 0.36  # of a piece's height, between the middles of those in one band
_NUMBER = re.compile(r"[-−–+<>≤≥~$€£ ]{0,3}[.,]?\d(?:[^A-Za-z]|[eE][-−+]?\d)*(?:[A-Za-z]{1,2}\W{0,3})?")
_LEADERS = re.compile(r"[.…·]{4,}|…{2,}|_{3,}|(?<=[^\W\d_])-{3,}|^-{7,}")
_BULLET = re.compile("^[\uf06e\uf076\uf0a7\uf0b7\uf0d8]$")  # of the Symbol and Wingdings fonts
_LIST = re.compile(r"\d,? \d+,? \d")
_SIGNS = frozenset("± $ € £ • ● ▪ ◦ · = × < > ≤ ≥".split())  # noqa: SIM905


class Piece(NamedTuple):
    left: float
    top: float
    right: float
    bottom: float
    text: str
    size: float
    bold: bool = False
    prose: bool = False  # it is part of a full line of the running text
    words: tuple["Piece", ...] = ()  # where it has several

    @property
    def box(self) -> Box:
        return self.left, self.top, self.right, self.bottom

    @property
    def x(self) -> float:
        return (self.left + self.right) / 2

    @property
    def y(self) -> float:
        return (self.top + self.bottom) / 2


class Band:
    """Pieces that are level with one another, from left to right."""

    def __init__(self, pieces: Iterable[Piece]) -> None:
        self.pieces = _without_overlaps(sorted(pieces))
        longest = max(self.pieces, key=lambda piece: len(piece.text))
        self.size, self.y = longest.size, longest.y
        self.left, self.top, self.right, self.bottom = enclosing(piece.box for piece in self.pieces)
        self.prose = self.pieces[0].prose or (self.pieces[-1].prose and len(self.pieces) == 2)
        self.tabular = any(b.left - a.right > 0.6 * self.size for a, b in pairwise(self.pieces))

    @property
    def text(self) -> str:
        return " ".join(piece.text for piece in self.pieces)


def _without_overlaps(pieces: list[Piece]) -> list[Piece]:
    """A subscript under a superscript starts a line of its own."""
    groups = [pieces[:1]]
    for last, piece in pairwise(pieces):
        if piece.left < last.right - 0.2 * piece.size and piece.right > last.right - piece.size:
            groups[-1].append(piece)
        else:
            groups.append([piece])
    return [joined(group) for group in groups]


def is_number(text: str) -> bool:
    return len(text) < 40 and bool(_NUMBER.fullmatch(text)) and not _LIST.search(text)


def banded(pieces: Iterable[Piece]) -> list[Band]:
    groups: list[list[Piece]] = []
    for piece in sorted(pieces, key=lambda piece: piece.y):
        last = groups[-1][len(groups[-1]) // 2] if groups else None
        if last and (piece.y - last.y <= _LEVEL * max(piece.size, last.size) or _is_raised(groups[-1], piece)):
            groups[-1].append(piece)
        else:
            groups.append([piece])
    bands = [Band(group) for group in groups]
    for upper, lower in pairwise(bands):  # a cell may be centred beside the two lines of another
        if (
            lower.y - upper.y < 0.8 * lower.size
            and max(lower.left - upper.right, upper.left - lower.right) > lower.size
        ):
            upper.tabular = lower.tabular = True
    return bands


def _is_raised(group: list[Piece], piece: Piece) -> bool:
    """One of the two is a superscript or a subscript of the other."""
    small, large = sorted((group[-1].size, piece.size))
    return small < 0.8 * large and piece.y - group[-1].y < 0.55 * large


def pieces_of(lines: list[tuple[Line, bool]], walls: list[Rule]) -> list[Piece]:
    """Each line comes with whether it is prose. Nothing joins across a vertical rule."""
    words = [list(_words(line, prose)) for line, prose in lines]
    spaces = [(b.left - a.right) / a.size for each in words for a, b in pairwise(each) if b.text[0].islower()]
    gap = min(max(_NARROWEST_GAP, 1.5 * median(spaces or [0])), _WIDEST_SPACE)  # as on a typewritten scan
    gaps = [_WIDEST_SPACE if _is_typewritten(line) else gap for line, _ in lines]
    return [joined(group) for each, gap in zip(words, gaps, strict=True) for group in _groups(each, gap, walls)]


def _is_typewritten(line: Line) -> bool:
    pitches = [(word.box[2] - word.box[0]) / len(word.text) for word in line.measured if word.box and word.text]
    return len(pitches) > 1 and 0.58 * line.size < min(pitches) <= max(pitches) < 0.62 * line.size


def _words(line: Line, prose: bool) -> Iterator[Piece]:
    if line.box is None:
        return
    size, dotted = max(line.size or line.box[3] - line.box[1], 1), ". . ." in line.text
    for word in line.words:
        text = _BULLET.sub("•", _LEADERS.sub("", word.text.strip("|") if word.confidence < 1 else word.text))
        if word.box and text and not (dotted and text == "."):
            left, top, right, bottom = word.box
            if len(text) < len(word.text):
                width = min(right - left, (right - left) * len(text) / len(word.text) + 0.1 * size * len(text))
                left, right = (left, left + width) if word.text.startswith(text) else (right - width, right)
            yield Piece(left, top, right, bottom, text, size, word.bold, prose)


def _groups(words: list[Piece], gap: float, walls: list[Rule]) -> Iterator[list[Piece]]:
    start = 0
    for index, (last, word) in enumerate(pairwise(words), 1):
        if (not last.prose and _are_apart(last, word, gap)) or (walls and _is_walled(last, word, walls)):
            yield words[start:index]
            start = index
    if words:
        yield words[start:]


def _are_apart(last: Piece, word: Piece, usual: float) -> bool:
    gap = (word.left - last.right) / last.size
    if gap <= _NARROWEST_GAP:
        return False
    if last.text in _SIGNS or word.text[0] == "±":
        return gap > 2
    return gap > usual or (is_number(last.text) and is_number(word.text) and last.text[-1].isdigit())


def _is_walled(last: Piece, word: Piece, walls: list[Rule]) -> bool:
    between = walls[bisect_left(walls, (last.right - 1,)) : bisect_right(walls, (word.left + 1,))]
    return any(wall.start < word.y < wall.end for wall in between)


def joined(words: list[Piece]) -> Piece:
    """It has the height of its longest word, since the box of a symbol can be several lines tall."""
    if len(words) == 1:
        return words[0]
    longest = max(words, key=lambda word: len(word.text))
    text, right = " ".join(word.text for word in words), max(word.right for word in words)
    return longest._replace(left=words[0].left, right=right, text=text, words=tuple(words))
