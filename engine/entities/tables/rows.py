"""Which of a table's bands are rows, and which are further lines of the cells above them."""

import re
from bisect import bisect
from dataclasses import dataclass
from itertools import pairwise

from engine.entities.tables.pieces import Band, Piece, is_number

_MOST_BANDS_OF_A_HEADER = 7
_FEWEST_RULED_ROWS = 4
_UNFINISHED = re.compile(r"(?:[^\W\d][-/]|[,;&±]|\b(?:and|or|of|the|in|for|to|with|by|per|de|y))$")

Row = list[Band]
_Cells = dict[int, Piece]  # the last piece in each column


@dataclass(frozen=True, slots=True)
class _Layout:
    dividers: list[float]
    widths: dict[int, float]  # of the longest piece in each column
    tight: float  # the lines of a cell are nearer than this, and rows are not; 0 if the spacing tells nothing

    def cells(self, bands: Row) -> _Cells:
        return {bisect(self.dividers, piece.left + 1): piece for band in bands for piece in band.pieces}

    def spans(self, piece: Piece) -> bool:
        return bisect(self.dividers, piece.left + 1) != bisect(self.dividers, piece.right - 1)


def rows_of(strips: list[list[Band]], dividers: list[float], headers: int, *, is_grid: bool) -> list[list[Row]]:
    """The rows of each strip between two rules. The first `headers` strips are the header."""
    layout = _layout(strips[headers:], dividers)
    is_ruled = is_grid or len(strips) - headers >= _FEWEST_RULED_ROWS
    found = []
    for index, strip in enumerate(strips):
        if index < headers and len(strip) <= _MOST_BANDS_OF_A_HEADER:
            found.append([strip] if is_grid else _header_rows(strip, layout))
        elif is_ruled and not _holds_records(strip, layout, is_grid=is_grid):
            found.append([strip])
        else:
            found.append(_body_rows(strip, layout))
    return found


def _layout(strips: list[list[Band]], dividers: list[float]) -> _Layout:
    layout = _Layout(dividers, {}, 0)
    for piece in (piece for strip in strips for band in strip for piece in band.pieces if not layout.spans(piece)):
        column = bisect(dividers, piece.x)
        layout.widths[column] = max(layout.widths.get(column, 0), piece.right - piece.left)
    pairs = [(a, b) for strip in strips for a, b in pairwise(strip) if b.y - a.y > 0.8 * b.size]
    pitches = sorted(b.y - a.y for a, b in pairs)
    tight = next(((near + far) / 2 for near, far in pairwise(pitches) if far > 1.12 * near), 0)
    close = [(a, b) for a, b in pairs if b.y - a.y < tight]
    records = sum(_is_record(layout.cells([a]), layout.cells([b])) for a, b in close)
    is_telling = records <= len(close) / 8 and len(pairs) - len(close) >= max(2, len(pairs) / 10)
    return _Layout(dividers, layout.widths, tight if is_telling else 0)


def _is_record(above: _Cells, cells: _Cells) -> bool:
    """It has a number under a number."""
    return any(
        column in above
        and is_number(piece.text)
        and is_number(above[column].text)
        and above[column].text[-1] not in ",;–-±"
        for column, piece in cells.items()
    )


def _holds_records(strip: list[Band], layout: _Layout, *, is_grid: bool) -> bool:
    """Rules part groups of rows, and this is one."""
    rows = _body_rows(strip, layout)
    cells = [layout.cells(row) for row in rows]
    records = sum(_is_record(above, below) and len(below) > 1 for above, below in pairwise(cells))
    if is_grid:
        return (
            records > 0 and sum(len(each) > len(layout.widths) / 2 and 0 in each for each in cells) > 1
        ) or records > 2
    return records > 0 or sum(len(each) >= max(len(layout.widths) - 1, 2) for each in cells) > max(1, 0.7 * len(strip))


def _header_rows(strip: list[Band], layout: _Layout) -> list[Row]:
    rows = [strip[:1]]
    for band in strip[1:]:
        over = [piece for piece in rows[-1][-1].pieces if layout.spans(piece)]
        heads_several = any(sum(a.left < b.right and b.left < a.right for b in band.pieces) > 1 for a in over)
        is_narrower = bool(over) and len(band.pieces) > len(rows[-1][-1].pieces) + 1
        if heads_several or is_narrower or _is_record(layout.cells(rows[-1]), layout.cells([band])):
            rows.append([band])
        else:
            rows[-1].append(band)
    return rows


def _body_rows(strip: list[Band], layout: _Layout) -> list[Row]:
    rows, above = [strip[:1]], layout.cells(strip[:1])
    for last, band in pairwise(strip):
        cells = layout.cells([band])
        if _continues(above, cells, band.y - last.y, band.size, layout):
            rows[-1].append(band)
            above |= cells
        else:
            rows.append([band])
            above = cells
    return rows


def _continues(above: _Cells, cells: _Cells, pitch: float, size: float, layout: _Layout) -> bool:
    if _is_record(above, cells):
        return False
    shared = [(above[column], piece, column) for column, piece in cells.items() if column in above]
    if pitch < 0.8 * size:  # cells are centred on their row
        return not (0 in above and 0 in cells and cells[0].y - above[0].y > (layout.tight or 1.7 * size))
    if pitch < 1.5 * size and sum(_is_broken(last, x, layout.widths.get(column, 0)) for last, x, column in shared) > 1:
        return True
    if 0 not in cells and all(piece.text[0] == "•" or _reads_on(last.text, piece.text) for last, piece, _ in shared):
        if any(piece.text[0] == "•" for piece in cells.values()):
            return True
    if pitch > (layout.tight or 1.7 * size):
        return False
    if layout.tight:
        return (
            len(shared) == len(cells)
            or any(_reads_on(last.text, piece.text) for last, piece, _ in shared)
            or 0 not in cells
        )
    if not shared or any(layout.spans(last) for last, *_ in shared):
        return False
    reading = [_reads_on(last.text, piece.text) for last, piece, _ in shared]
    full = [_is_full(last, piece, layout.widths.get(column, 0)) for last, piece, column in shared]
    if len(shared) < len(cells):  # a long stub, with the numbers on its last line
        return list(above) == [0] and all(reading) and all(full)
    if 0 in cells:
        return reading[0] and (full[0] or cells[0].text[0] == "(") and (len(cells) < len(above) or all(reading))
    return (any(reading) and all(map(max, reading, full))) or (all(full) and len(cells) <= len(above) / 2)


def _reads_on(last: str, text: str) -> bool:
    starts_small = text[0].islower() and not (last[0].islower() and " " not in last)
    return starts_small or text[0] in "([±" or bool(_UNFINISHED.search(last[-6:])) or last.count("(") > last.count(")")


def _is_broken(last: Piece, piece: Piece, width: float) -> bool:
    """In mid-sentence."""
    return piece.text[0].islower() and last.text.count(" ") > 1 and _is_full(last, piece, width)


def _is_full(last: Piece, piece: Piece, width: float) -> bool:
    """The next word would not have fitted on the line."""
    word = (piece.right - piece.left) * (len(piece.text.split()[0]) + 1) / len(piece.text)
    return last.right - last.left + word > width - 1.5 * piece.size and not is_number(last.text)
