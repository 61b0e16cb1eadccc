"""Cells that stand no further apart than words do, and so were taken for one piece."""

from collections import Counter
from collections.abc import Iterator

from engine.entities.tables.pieces import Piece, banded, joined

_MOST_WORDS = 12  # of a piece that may be several cells
_MOST_COMPARED = 200  # pieces, that show whether a gap runs down the table
_FEWEST_ROWS, _SHARE_OF_ROWS = 3, 0.5  # that make a column
_Mark = tuple[int, int]  # a left side, a middle or a right side, and its place in half points


def parted(pieces: list[Piece]) -> list[Piece]:
    """A piece is parted where all its words then stand exactly in line with columns."""
    marks = Counter(mark for piece in pieces for mark in _marks(piece))
    fewest = max(_FEWEST_ROWS, _SHARE_OF_ROWS * len(banded(pieces)))
    near = {(side, at + step) for side, at in marks for step in (-1, 0, 1)}
    columns = {(side, at) for side, at in near if sum(marks[side, at + step] for step in (-1, 0, 1)) >= fewest}
    sample = pieces[:_MOST_COMPARED]
    return [part for piece in pieces for part in _parts(piece, columns, sample) or [piece]]


def _marks(piece: Piece) -> Iterator[_Mark]:
    return ((side, round(2 * x)) for side, x in enumerate((piece.left, piece.x, piece.right)))


def _parts(piece: Piece, columns: set[_Mark], others: list[Piece]) -> list[Piece]:
    words, parts, start = piece.words, list[Piece](), 0
    if piece.prose or len(words) > _MOST_WORDS:
        return []
    for end in range(1, len(words) + 1):
        part = joined(list(words[start:end]))
        is_in_line = bool(columns.intersection(_marks(part)))
        if is_in_line and (end == len(words) or _is_channel((part.right + words[end].left) / 2, others)):
            parts.append(part)
            start = end
    return parts if start == len(words) and len(parts) > 1 else []


def _is_channel(x: float, pieces: list[Piece]) -> bool:
    """No word crosses it, and most rows part there already."""
    crossing = [piece for piece in pieces if piece.left < x < piece.right]
    if any(word.left < x < word.right for piece in crossing for word in piece.words or (piece,)):
        return False
    return len(crossing) <= len({round(piece.y / piece.size) for piece in pieces}) / 3
