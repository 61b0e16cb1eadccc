"""Reading order, from the boxes of a page's lines alone.

The page is cut into bands from top to bottom. Neighbouring bands that share a gutter are read column by column, each
column in the same way, unless they are a table or labels beside their values, which are read row by row.
"""

from bisect import bisect_right
from collections.abc import Iterable
from dataclasses import dataclass, replace
from statistics import mean

from engine.reading.document import Line, Page
from engine.reading.paragraphs import Placed, paragraphs_of

_DEEPEST = 8  # columns within columns
_NEAR = 2.2  # in font sizes, between the middles of the letters' bodies: a blank line is nearer
_PROSE_LETTERS = 25

_Span = tuple[float, float]


@dataclass(slots=True)
class _Band:
    lines: list[Placed]
    top: float
    bottom: float
    columns: list[_Span]


def in_reading_order(page: Page) -> Page:
    """With its regions numbered afresh. A page on which some line has no box stays as it is."""
    level, turned = list[Placed](), list[Placed]()
    for index, line in enumerate(page.lines):
        if line.box is None:
            return page
        size = line.size or line.box[3] - line.box[1]
        (turned if line.turned else level).append(Placed(index, line.text, line.box, size, line.bold))
    lines: list[Line] = []
    for number, region in enumerate(regions_of(level, turned)):
        lines += (replace(page.lines[placed.index], region=number) for placed in region)
    return replace(page, lines=tuple(lines))


def regions_of(level: list[Placed], turned: list[Placed]) -> list[list[Placed]]:
    """Watermarks and stamps in the margin belong to no column, and come last."""
    return paragraphs_of(_ordered(level, 0)) + [[line] for line in turned]


def _ordered(lines: list[Placed], depth: int) -> list[Placed]:
    if len(lines) < 2 or depth > _DEEPEST:
        return lines
    ordered: list[Placed] = []
    for band in _joined(_joined_to_neighbours(_bands(lines))):
        if len(band.lines) == 1:
            ordered += band.lines
        elif len(band.columns) == 1:  # they overlap one another, and only the file can say which is first
            ordered += sorted(band.lines, key=lambda line: line.index)
        else:
            columns = _columns(band)
            for cell in _cells(columns) if _is_tabular(columns) else _with_head_first(columns):
                ordered += _ordered(cell, depth + 1)
    return ordered


def _body(line: Placed) -> _Span:
    """The boxes of closely set lines overlap, but their middles do not."""
    _, top, _, bottom = line.box
    margin = (bottom - top) * 0.3
    return top + margin, bottom - margin


def _bands(lines: list[Placed]) -> list[_Band]:
    bands: list[_Band] = []
    for (top, bottom), line in sorted(((_body(line), line) for line in lines), key=lambda pair: pair[0]):
        if bands and top <= bands[-1].bottom:
            bands[-1].lines.append(line)
            bands[-1].bottom = max(bands[-1].bottom, bottom)
        else:
            bands.append(_Band([line], top, bottom, [line.box[::2]]))
    for band in bands:
        if len(band.lines) > 1:
            band.columns = _merged(line.box[::2] for line in band.lines)
    return bands


def _merged(spans: Iterable[_Span]) -> list[_Span]:
    merged: list[_Span] = []
    for left, right in sorted(spans):
        if not merged or left > merged[-1][1]:
            merged.append((left, right))
        elif right > merged[-1][1]:
            merged[-1] = merged[-1][0], right
    return merged


def _absorb(upper: _Band, lower: _Band, fewest_columns: int) -> bool:
    columns = _merged(upper.columns + lower.columns)
    if len(columns) < fewest_columns:
        return False
    upper.lines += lower.lines
    upper.bottom, upper.columns = lower.bottom, columns
    return True


def _joined_to_neighbours(bands: list[_Band]) -> list[_Band]:
    """A band with columns takes in the close bands above and below it, as long as they close no gutter."""
    joined: list[_Band] = []
    for band in bands:
        joined.append(band)
        while len(joined) > 1:
            upper, lower = joined[-2:]
            most = max(len(upper.columns), len(lower.columns))
            if not (most > 1 and _are_near(upper, lower) and _absorb(upper, lower, most)):
                break
            joined.pop()
    return joined


def _are_near(upper: _Band, lower: _Band) -> bool:
    return lower.top - upper.bottom < _NEAR * min(upper.lines[-1].size, lower.lines[0].size)


def _joined(bands: list[_Band]) -> list[_Band]:
    """Columns of running text go on past pictures, tables and formulas, where a running head or foot stays apart."""
    joined: list[_Band] = []
    in_columns = False
    for band in bands:
        goes_on = in_columns and (_are_near(joined[-1], band) or _has_prose_columns(band))
        if not (goes_on and _absorb(joined[-1], band, 2)):
            joined.append(band)
            in_columns = _has_prose_columns(band)
    return joined


def _has_prose_columns(band: _Band) -> bool:
    return len(band.columns) > 1 and sum(map(_is_prose, _columns(band))) > 1


def _is_prose(column: list[Placed]) -> bool:
    return sum(len(line.text) >= _PROSE_LETTERS for line in column) >= max(3, len(column) / 3)


def _columns(band: _Band) -> list[list[Placed]]:
    lefts = [left for left, _ in band.columns]
    columns: list[list[Placed]] = [[] for _ in lefts]
    for line in band.lines:
        columns[bisect_right(lefts, line.box[0]) - 1].append(line)
    return columns


def _with_head_first(columns: list[list[Placed]]) -> list[list[Placed]]:
    """A title or a date line over the second column is read before a first column that starts lower."""
    first, second, *others = columns
    if len(others) == 1 and max(_body(line)[1] for line in others[0]) < min(line.box[1] for line in second):
        return [first, others[0], second]  # both ends of a running head come before the heading between and below them
    top = min(line.box[1] for line in first)
    head = [line for line in second if _body(line)[1] < top]
    if len(head) > 2 and max(line.size for line in head) < 1.2 * min(line.size for line in second):
        return columns
    return [head, first, [line for line in second if _body(line)[1] >= top], *others]


def _is_tabular(columns: list[list[Placed]]) -> bool:
    first, second = columns[:2]
    if len(first) < 2 or sum(map(_is_prose, columns)) == len(columns):
        return False
    if 2 * sum(line.text.endswith(":") for line in first) >= len(first):
        return True
    fewer, more = sorted((first, second), key=len)
    rows = _count_level(fewer, more)
    if rows < max(2, 0.8 * len(fewer)):
        return False
    left, right = (mean(len(line.text) for line in column) for column in (first, second))
    if len(columns) == 2 and (right <= 6 or (left <= 16 and 1.3 * left < right)):
        return True  # entries with their page numbers, or labels with no colon
    return rows >= 6 and min(left, right) < 20 and not (_is_prose(first) and _is_prose(second))


def _count_level(lines: list[Placed], others: list[Placed]) -> int:
    """How many of the lines have one of the others beside them."""
    bottoms = sorted(line.box[3] for line in others)
    reaches = ((line.box[3] - 0.3 * line.size, line.box[3] + 0.3 * line.size) for line in lines)
    return sum(bisect_right(bottoms, high) < bisect_right(bottoms, low) for high, low in reaches)


def _cells(columns: list[list[Placed]]) -> list[list[Placed]]:
    """A row begins at each line of the first column that has a line beside it."""
    middles = sorted((line.box[1] + line.box[3]) / 2 for column in columns[1:] for line in column)
    beside = (line for line in columns[0] if bisect_right(middles, line.box[1]) < bisect_right(middles, line.box[3]))
    starts = sorted(line.box[1] for line in beside)
    cells: dict[tuple[int, int], list[Placed]] = {}
    for place, column in enumerate(columns):
        for line in column:
            cells.setdefault((bisect_right(starts, (line.box[1] + line.box[3]) / 2), place), []).append(line)
    return [cells[key] for key in sorted(cells)]
