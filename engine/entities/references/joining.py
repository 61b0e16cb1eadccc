"""Mending the rows of a page: labels beside their text, columns one after another, and pieces joined."""

import re
from bisect import bisect_left, bisect_right
from collections import defaultdict
from dataclasses import replace
from itertools import groupby, pairwise

from engine.entities.references.row import WIDEST_TAB, Row

_LONE_LABEL = re.compile(r"\[? ?\d{1,3} ?[\]).]{0,2}|\[[^\]]{2,20}\]|[-_—–―]{2,}[.,]?|[a-zA-Z]\.|•")
_ROUND_LABEL = re.compile(r"\(\d{1,3}\)")  # joined only to the next line read, since equations have them too
_WIDEST_SPACE, _WIDEST_JUSTIFIED = 3.5, 9  # in ems
_NARROW_TAB = 2.5
_LETTERS_OF_A_COLUMN = 15
_ROWS_OF_A_COLUMN = 4
_MOST_GUTTERS = 12  # that are tried
_ZIGZAGS = 5
_LONGEST_ROW = 300
_REACH = 12  # rows


def whole_rows(rows: list[Row]) -> list[Row]:
    rows = _with_labels(rows)
    gutters = _gutters(rows)
    return _joined(_by_column(rows, gutters), gutters)


def _with_labels(rows: list[Row]) -> list[Row]:
    """A column of labels may be read before the column of their entries."""
    labels = [place for place, row in enumerate(rows) if row.placed and _LONE_LABEL.fullmatch(row.text)]
    levels: defaultdict[int, list[int]] = defaultdict(list)
    for place in set(range(len(rows))).difference(labels) if labels else ():
        levels[round(rows[place].bottom / 4)].append(place)
    joined: list[Row | None] = list(rows)
    printed = {rows[place].text for place in labels}
    for place in labels:
        label, level = rows[place], round(rows[place].bottom / 4)
        near = (each for step in (0, 1, -1) for each in levels[level + step][:12])
        reach = _NARROW_TAB if _is_stray(label.text, printed) else WIDEST_TAB
        beside = [each for each in near if -1 < rows[each].left - label.right < reach * rows[each].em]
        if beside and joined[text := min(beside, key=lambda each: rows[each].left)] is rows[text]:
            joined[place] = None
            joined[text] = replace(rows[text], text=f"{label.text} {rows[text].text}", left=label.left)
    return [row for row in joined if row]


def _is_stray(label: str, labels: set[str]) -> bool:
    """A bare number without its neighbours may be on the axis of a figure."""
    return label.isdecimal() and labels.isdisjoint((str(int(label) - 1), str(int(label) + 1)))


def _gutters(rows: list[Row]) -> list[float]:
    """Just left of an edge at which many rows start, and which few of the rows beside them cross."""
    long = [row for row in rows if row.placed and len(row.text) >= _LETTERS_OF_A_COLUMN]
    edges: defaultdict[int, list[Row]] = defaultdict(list)
    for row in long:
        edges[round(row.left / 4)].append(row)
    gutters: list[float] = []
    for starting in sorted(edges.values(), key=len, reverse=True)[:_MOST_GUTTERS]:
        if len(starting) >= _ROWS_OF_A_COLUMN:
            top, bottom = min(row.bottom for row in starting), max(row.bottom for row in starting)
            edge = min(row.left for row in starting) - 1
            before = [row for row in long if row.left < edge and top <= row.bottom <= bottom]
            crossing = [row for row in before if row.right > edge]
            if before and len(crossing) <= len(starting) / 5:
                gutters.append(min([edge, *(row.left - 1 for row in crossing if edge - row.left < 4 * row.em)]))
    return sorted(gutters)


def _by_column(rows: list[Row], gutters: list[float]) -> list[Row]:
    """Only where the reader went to and fro between the columns."""
    ordered: list[Row] = []
    for spans, group in groupby(rows, lambda row: bisect_left(gutters, row.left) != bisect_left(gutters, row.right)):
        band = [(bisect_left(gutters, row.left), row) for row in group]
        zigzags = sum(one > other for (one, _), (other, _) in pairwise(band))
        if not spans and (zigzags >= _ZIGZAGS or _breaks_a_paragraph(band)):
            band.sort(key=lambda each: (each[0], round(each[1].bottom / 3), each[1].left))
        ordered += [row for _, row in band]
    return ordered


def _breaks_a_paragraph(band: list[tuple[int, Row]]) -> bool:
    """Whether the reader came back to a column for the very next row of its text."""
    latest: dict[int, Row] = {}
    for (before, left_off), (column, row) in pairwise(band):
        latest[before] = left_off
        above = latest.get(column) if column != before and len(row.text) >= 2 * _LETTERS_OF_A_COLUMN else None
        if above and len(above.text) >= 2 * _LETTERS_OF_A_COLUMN and 0 < row.bottom - above.bottom < 1.5 * row.em:
            return True
    return False


def _joined(rows: list[Row], gutters: list[float]) -> list[Row]:
    """The pieces of a scan's row may come with those of other rows between them."""
    joined: list[Row] = []
    for row in rows:
        if (place := _start_of(row, joined, gutters)) is None:
            joined.append(row)
        else:
            start = joined[place]
            size = max(start, row, key=lambda each: len(each.text)).size
            joined[place] = replace(start, text=f"{start.text} {row.text}", right=row.right, size=size)
    return joined


def _start_of(piece: Row, rows: list[Row], gutters: list[float]) -> int | None:
    """The place of the row that it is the rest of."""
    last = len(rows) - 1
    follows_label = bool(rows and (_LONE_LABEL.fullmatch(rows[last].text) or _ROUND_LABEL.fullmatch(rows[last].text)))
    if not piece.placed:
        return last if follows_label else None
    for place in range(last, max(last - _REACH, -1), -1):
        row = rows[place]
        if abs(piece.bottom - row.bottom) > piece.em / 2 or len(row.text) > _LONGEST_ROW:
            continue
        gap = (piece.left - row.right) / piece.em
        is_parted = bisect_left(gutters, row.right - 1) < bisect_right(gutters, piece.left)
        if gap < -0.5 or (is_parted and not (follows_label and place == last)):
            continue
        if place == last and gap < _WIDEST_SPACE and min(len(row.text), len(piece.text)) < 2 * _LETTERS_OF_A_COLUMN:
            return place
        if gap < _WIDEST_JUSTIFIED and any(_bridges(each, row, piece) for each in rows[-_REACH:]):
            return place
    return None


def _bridges(other: Row, start: Row, piece: Row) -> bool:
    """A row near by that runs across the gap shows that it is no gutter."""
    return (
        other.left < start.right
        and other.right > piece.left + piece.em
        and abs(other.bottom - piece.bottom) < 5 * piece.em
    )
