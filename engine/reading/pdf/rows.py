"""From runs to the lines that a reader sees.

PDFium ends a line at a raised figure, or at every word of some files, yet runs on from column to column.
"""

import re
from bisect import bisect_left, bisect_right
from collections import defaultdict
from dataclasses import replace
from itertools import pairwise

from engine.reading.legibility import COMMON_WORDS
from engine.reading.pdf.runs import WIDE_GAP, Run

_COLUMN_GAP = 3  # in font sizes: nothing joins across it
_ROWS_OF_A_GUTTER = 3
_LETTERS_OF_A_COLUMN = 15  # less is a label or the number of an item
_MOST_DROP_CAPITALS = 10

Row = list[Run]


def rows_of(runs: list[Run]) -> list[Row]:
    runs = _with_drop_capitals(runs)
    neighbours = [(last, run, _gap(last, run)) for last, run in pairwise(runs)]
    gutters = _gutters([(last, run) for last, run, gap in neighbours if gap is not None and gap >= WIDE_GAP])
    rows = [[run] for run in runs[:1]]
    for last, run, gap in neighbours:
        if gap is not None and (gap < WIDE_GAP or (gap < _COLUMN_GAP and not _straddle(last, run, gutters))):
            rows[-1].append(run)
        else:
            rows.append([run])
    return _rejoined(rows)


def _gap(last: Run, run: Run) -> float | None:
    """In font sizes, if the run is to the right of the last and level with it."""
    (_, last_top, last_right, last_bottom), (left, top, _, bottom) = last.box, run.box
    if top >= last_bottom or left < last.box[0] or last.turned or run.turned:
        return None
    small, large = sorted((last.size, run.size))
    level = min(last_bottom, bottom) - max(last_top, top) > 0.5 * small
    return (left - last_right) / large if level and large > 0 and left - last_right > -large / 2 else None


def _gutters(pairs: list[tuple[Run, Run]]) -> list[float]:
    """Where a file that draws its columns row by row leaves a gap in one row after another."""
    by_edge = defaultdict(list)
    for last, run in pairs:
        if len(last.text) >= _LETTERS_OF_A_COLUMN and not last.text.endswith(":"):
            by_edge[round(run.box[0] / 2)].append(run)
    gutters = []
    for edge, runs in by_edge.items():
        column = sorted(runs + by_edge.get(edge + 1, []), key=lambda run: run.box[1])
        reaches = zip(column, column[_ROWS_OF_A_GUTTER - 1 :], strict=False)
        if any(lower.box[1] - upper.box[1] < 1.6 * _ROWS_OF_A_GUTTER * upper.size for upper, lower in reaches):
            gutters.append(runs[0].box[0] - runs[0].size / 2)
    return sorted(gutters)


def _straddle(last: Run, run: Run, gutters: list[float]) -> bool:
    return bisect_left(gutters, last.box[2]) < bisect_right(gutters, run.box[0])


def _rejoined(rows: list[Row]) -> list[Row]:
    """A line whose parts the file draws at different times. They have one baseline, and only a space between."""
    by_baseline = defaultdict(list)
    for row in rows:
        by_baseline[round(row[0].box[3])].append(row)
    for level in by_baseline.values():
        if len(level) > 1:
            level.sort(key=lambda row: row[0].box[0], reverse=True)
            for right, left in pairwise(level):
                gap = _gap(left[-1], right[0])
                if gap is not None and -0.1 < gap < 0.45 and left[-1].size == right[0].size:
                    right[0].spaced = gap > 0.1
                    left += right
                    right.clear()
    return [row for row in rows if row]


def _with_drop_capitals(runs: list[Run]) -> list[Run]:
    capitals = [run for run in runs if len(run.text) == 1 and run.size >= 18 and run.text.isupper()]
    for capital in capitals[:_MOST_DROP_CAPITALS]:
        beside = [run for run in runs if _is_beside(capital, run)]
        first = min(beside, key=lambda run: run.box[1], default=None)
        if first and first.text[0].isalpha() and (len(beside) > 1 or first.text[0].islower()):
            _prefix(first, capital, runs)
            runs = [run for run in runs if run is not capital]
    return runs


def _is_beside(capital: Run, run: Run) -> bool:
    _, top, right, bottom = capital.box
    close = -run.size < run.box[0] - right < 1.2 * run.size and top < (run.box[1] + run.box[3]) / 2 < bottom
    return close and capital.size > 1.7 * run.size and len(run.text) > 10


def _prefix(run: Run, capital: Run, runs: list[Run]) -> None:
    """A drop capital "A" or "I" may be a word of its own."""
    joined = (capital.text + re.split(r"\W", run.text)[0]).lower()
    known = joined in COMMON_WORDS or any(joined in each.text.lower() for each in runs)
    apart = capital.text in "AI" and not known
    run.text = capital.text + " " * apart + run.text
    run.box = (capital.box[0], *run.box[1:])
    if run.words and apart:
        run.words = (replace(run.words[0], text=capital.text, box=capital.box), *run.words)
    elif run.words:
        first = run.words[0]
        run.words = (replace(first, text=capital.text + first.text, box=run.box[:2] + first.box[2:]), *run.words[1:])
