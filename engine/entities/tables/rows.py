"""Which of a table's bands are rows, and which are further lines of the cells above them."""

import re
from bisect import bisect
from dataclasses import dataclass
from itertools import pairwise, starmap
from typing import NamedTuple

from engine.entities.tables.pieces import Band, Piece, is_number

_MOST_BANDS_OF_A_HEADER = 7
_FEWEST_RULED_ROWS = 4
# In font sizes, from band to band. Bands are nearer than lines can be where cells are centred on their row.
_STAGGERED, _WIDEST_PITCH = 0.8, 1.7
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


class _Pair(NamedTuple):
    """Two pieces, one under the other, in a column of that width."""

    last: Piece
    piece: Piece
    width: float

    @property
    def reads_on(self) -> bool:
        return _reads_on(self.last.text, self.piece.text)

    @property
    def is_full(self) -> bool:
        """The next word would not have fitted on the upper line."""
        last, piece, width = self
        word = (piece.right - piece.left) * (len(piece.text.partition(" ")[0]) + 1) / len(piece.text)
        return last.right - last.left + word > width - 1.5 * piece.size and not is_number(last.text)

    @property
    def is_broken(self) -> bool:
        """In mid-sentence."""
        return self.piece.text[0].islower() and self.last.text.count(" ") > 1 and self.is_full


def rows_of(strips: list[list[Band]], dividers: list[float], headers: int, *, is_grid: bool) -> list[Row]:
    """A strip lies between two rules. The first `headers` strips are the header."""
    layout = _layout(strips[headers:], dividers)
    is_ruled = is_grid or len(strips) - headers >= _FEWEST_RULED_ROWS
    found: list[Row] = []
    for index, strip in enumerate(strips):
        if index < headers and len(strip) <= _MOST_BANDS_OF_A_HEADER:
            found += [strip] if is_grid else _header_rows(strip, layout)
        elif _is_lists(strip, layout) or (is_ruled and not _holds_records(strip, layout, is_grid=is_grid)):
            found.append(strip)
        else:
            found += _body_rows(strip, layout)
    return found


def _layout(strips: list[list[Band]], dividers: list[float]) -> _Layout:
    layout = _Layout(dividers, {}, 0)
    for piece in (piece for strip in strips for band in strip for piece in band.pieces if not layout.spans(piece)):
        column = bisect(dividers, piece.x)
        layout.widths[column] = max(layout.widths.get(column, 0), piece.right - piece.left)
    pairs = [(a, b) for strip in strips for a, b in pairwise(strip) if b.y - a.y > _STAGGERED * b.size]
    pitches = sorted(b.y - a.y for a, b in pairs)
    tight = next(((near + far) / 2 for near, far in pairwise(pitches) if far > 1.12 * near), 0)
    close = [(a, b) for a, b in pairs if b.y - a.y < tight]
    cells = [(layout.cells([a]), layout.cells([b])) for a, b in close]
    are_rows = sum(starmap(_is_record, cells)) > len(close) / 8 or sum(starmap(_starts_afresh, cells)) > 0.7 * len(
        close
    )
    is_telling = not are_rows and len(pairs) - len(close) >= max(2, len(pairs) / 10)
    return _Layout(dividers, layout.widths, tight if is_telling else 0)


def _is_record(above: _Cells, cells: _Cells) -> bool:
    """It has a number under a number."""
    pairs = ((above[column].text, piece.text) for column, piece in cells.items() if column in above)
    return any(is_number(text) and is_number(last) and last[-1] not in ",;–-±" for last, text in pairs)


def _starts_afresh(above: _Cells, cells: _Cells) -> bool:
    """It fills the same columns, from the first on, and none of its cells reads on from the one above."""
    is_filled = 0 in cells and len(cells) > 1 and cells.keys() == above.keys()
    return is_filled and not any(_reads_on(above[column].text, piece.text) for column, piece in cells.items())


def _is_lists(strip: list[Band], layout: _Layout) -> bool:
    """Each column holds a list, and their items do not keep step."""
    opens_so = len(strip[0].pieces) > 1 and all(piece.text[0] == "•" for piece in strip[0].pieces)
    return opens_so and 0 in layout.cells(strip[:1])


def _holds_records(strip: list[Band], layout: _Layout, *, is_grid: bool) -> bool:
    """Rules part groups of rows, and this is one."""
    rows = [layout.cells(row) for row in _body_rows(strip, layout)]
    records = sum(_is_record(above, below) and len(below) > 1 for above, below in pairwise(rows))
    filled = sum(len(row) >= max(len(layout.widths) - 1, 2) for row in rows)
    if not is_grid:
        return records > 0 or filled > max(1, 0.7 * len(strip))
    with_stubs = sum(len(row) > max(len(layout.widths) / 2, 1) and 0 in row for row in rows)
    if records:
        return records > 2 or with_stubs > 1
    return sum(_starts_afresh(above, row) and not row[0].text[0].islower() for above, row in pairwise(rows)) > max(
        2, 0.7 * len(strip)
    )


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
    widest = layout.tight or _WIDEST_PITCH * size
    if pitch < _STAGGERED * size:
        return not (0 in above and 0 in cells and cells[0].y - above[0].y > widest)
    pairs = [
        _Pair(above[column], piece, layout.widths.get(column, 0)) for column, piece in cells.items() if column in above
    ]
    if pitch < 1.5 * size and sum(pair.is_broken for pair in pairs) > 1:
        return True
    is_item = 0 not in cells and any(piece.text[0] == "•" for piece in cells.values())
    if is_item and all(pair.piece.text[0] == "•" or pair.reads_on for pair in pairs):
        return True
    if pitch > widest:
        return False
    if layout.tight:
        return len(pairs) == len(cells) or 0 not in cells or any(pair.reads_on for pair in pairs)
    return bool(pairs) and not any(layout.spans(pair.last) for pair in pairs) and _wraps(above, cells, pairs)


def _wraps(above: _Cells, cells: _Cells, pairs: list[_Pair]) -> bool:
    """By the wording alone, where all lines are evenly spaced."""
    first = pairs[0]
    if len(pairs) < len(cells):  # a long stub, with the numbers on its last line
        return list(above) == [0] and first.reads_on and first.is_full
    if 0 in cells:
        stub_wraps = first.reads_on and (first.is_full or first.piece.text[0] == "(")
        return stub_wraps and (len(cells) < len(above) or all(pair.reads_on for pair in pairs))
    if any(pair.reads_on for pair in pairs):
        return all(pair.reads_on or pair.is_full for pair in pairs)
    return all(pair.is_full for pair in pairs) and len(cells) <= len(above) / 2


def _reads_on(last: str, text: str) -> bool:
    starts_small = text[0].islower() and not (last[0].islower() and " " not in last)
    return starts_small or text[0] in "([±" or bool(_UNFINISHED.search(last[-6:])) or last.count("(") > last.count(")")
