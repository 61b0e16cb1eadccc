"""Which lines a caption takes up."""

import re
from dataclasses import replace
from itertools import pairwise

from engine.entities.captions.labels import Label, read_label, says_continued
from engine.entities.captions.sheet import PROSE_LETTERS, Row, Sheet
from engine.entities.captions.surroundings import leads_on
from engine.reading.document import enclosing

_MOST_ROWS = 60
_WIDEST_GUTTER = 30  # points
_SINGLE_SPACING, _DOUBLE_SPACING = 1.6, 2.9  # in font sizes, from line to line
_AFTER_A_CAPTION = re.compile(r"(?i)(?:doi: ?|https?://(?:dx\.)?doi\.org/)\S+$|full-size\b|(?:sources?|fuente|notes?):")
PSEUDOCODE = re.compile(
    r"(?i)\d{1,3}[:.)]? |\d{1,3}:?$"
    r"|(?:inputs?|outputs?|steps|require|ensure|data|result|given|parameters?|initiali[sz]\w+)\b ?[:(]"
    r"|(?:step \d|begin\b|procedure\b|function\b|input\b)"
    r"|(?:for|while|if) .{1,100} (?:do|then)$|.{1,30}(?:←|:=)"
)


def rows_of_caption(sheet: Sheet, first: Row, label: Label, body_size: float) -> list[Row]:
    rows = _column(sheet, first, label, body_size)
    if label.kind == "figure" and first.size < body_size - 0.4 and (second := _second_column(sheet, rows)):
        rows += _column(sheet, second, replace(label, end=0), body_size)
    return rows


def _second_column(sheet: Sheet, rows: list[Row]) -> Row | None:
    """The first line of the rest, where a legend is set in two columns under a wide figure."""
    first, right = rows[0], max(row.box[2] for row in rows)
    if sheet.is_scan or len(first.text) < 1.5 * PROSE_LETTERS or rows[-1].box[2] < right - first.size:
        return None
    beside = next((row for row in sheet.level_with(first) if 0 < row.box[0] - right < _WIDEST_GUTTER), None)
    if (
        beside is None
        or abs(beside.size - first.size) > 0.2
        or read_label(beside.text)
        or sheet.above(beside, 1.5 * first.size)
    ):
        return None
    return sheet.whole(beside)


def _column(sheet: Sheet, first: Row, label: Label, body_size: float) -> list[Row]:
    rows = [first]
    is_bare = label.end >= len(first.text)
    if says_continued(first.text[label.end :]) and len(first.text) - label.end < PROSE_LETTERS:
        return rows
    while len(rows) < _MOST_ROWS and (row := _next_row(sheet, rows)):
        if _AFTER_A_CAPTION.match(row.text) or (label.kind == "algorithm" and _ends_title(rows[-1], row, label)):
            break
        if _is_another_caption(rows[-1], row):
            break
        if not (_is_title(first, row) if is_bare and len(rows) == 1 else _goes_on(sheet, rows, row, label, body_size)):
            break
        rows.append(row)
    return rows


def _ends_title(last: Row, row: Row, label: Label) -> bool:
    """Of an algorithm, whose pseudocode follows with no gap."""
    return bool(PSEUDOCODE.match(row.text)) or label.end < len(last.text) < 1.3 * PROSE_LETTERS


def _next_row(sheet: Sheet, rows: list[Row]) -> Row | None:
    """None where the next line is in cells."""
    last, (left, _, right, _) = rows[-1], enclosing(row.box for row in rows)
    pieces = sheet.below(replace(last, box=(left, last.box[1], right, last.box[3])), _DOUBLE_SPACING * last.size)
    if not pieces:
        return None
    row = sheet.whole(pieces[0])
    has_cells = any(piece.box[0] > row.box[2] for piece in pieces)
    return None if has_cells or (not sheet.is_scan and _has_wide_gaps(row)) else row


def _has_wide_gaps(row: Row) -> bool:
    boxes = [word.box for line in row.lines for word in line.measured if word.box]
    gaps = sorted(right[0] - left[2] for left, right in pairwise(boxes))
    return bool(gaps) and gaps[-1] > 1.3 * row.size and gaps[-1] > 2.5 * gaps[0]


def _is_another_caption(last: Row, row: Row) -> bool:
    label = read_label(row.text)
    if not label or leads_on(last.text):
        return False
    after = row.text[label.end : label.end + 1]
    return not (after.islower() or after in (",", ")", ";"))


def _is_title(label: Row, row: Row) -> bool:
    """Under a label that has a line to itself."""
    return _is_aligned([label], row) and 0.7 < row.size / label.size < 1.5 and any(map(str.isalpha, row.text))


def _goes_on(sheet: Sheet, rows: list[Row], row: Row, label: Label, body_size: float) -> bool:
    last = rows[-1]
    if not (_is_aligned(rows, row) and _is_evenly_spaced(sheet, rows, row)):
        return False
    if label.kind == "table" and _follows_stub(sheet, last, row):
        return False
    is_small = label.kind == "figure" and max(row.size, last.size) < body_size - 0.4
    if abs(row.size - last.size) > (0.3 if sheet.is_scan or is_small else 0.07) * last.size:
        return _is_broken_off(last, row) and abs(row.size - last.size) < 0.35 * last.size and row.size != body_size
    if _is_broken_off(last, row) and (
        label.kind == "figure" or (_is_full(rows, row) and not _is_stub(sheet, rows, row))
    ):
        return True
    if last.lines[-1].bold and not row.lines[0].bold and row.box[0] < last.box[0] - row.size and not is_small:
        return False  # the text, under a centred caption
    if label.kind == "figure" and (is_small or last.lines[-1].bold) and len(row.text) >= PROSE_LETTERS:
        return True  # the legend, under its title
    if _is_centred(last, row) and abs(last.box[0] - row.box[0]) > 1:
        return not last.text.endswith(".") or _is_full(rows, row)
    return _is_full(rows, row) and (label.kind == "figure" or not _is_stub(sheet, rows, row))


def _is_broken_off(last: Row, row: Row) -> bool:
    is_open = row.text[0].islower() or last.text.endswith("-") or leads_on(last.text)
    return is_open and len(last.text) > 20 and not last.text.endswith(".")


def _is_stub(sheet: Sheet, rows: list[Row], row: Row) -> bool:
    """The first cell of a table that is wider than its caption."""
    beside = (piece for piece in sheet.level_with(row) if 0 < piece.box[0] - row.box[2] < 15 * row.size)
    return len(rows) == 1 and len(row.text) < PROSE_LETTERS and any(len(piece.text) < 20 for piece in beside)


def _follows_stub(sheet: Sheet, last: Row, row: Row) -> bool:
    """The later headers of a table that is wider than its finished caption."""
    if not last.text.endswith(".") or row.box[0] < last.box[0] + row.size or row.box[2] < last.box[2] + row.size:
        return False
    return any(0 < row.box[0] - each.box[2] < 15 * row.size and len(each.text) < 20 for each in sheet.level_with(row))


def _is_full(rows: list[Row], row: Row) -> bool:
    """Whether the first word of the row had no room on the line before."""
    right = max(each.box[2] for each in (*rows, row))
    word = (len(row.text.split(" ")[0]) + 4) * (row.box[2] - row.box[0]) / len(row.text)
    return rows[-1].box[2] + word + row.size > right


def _is_centred(last: Row, row: Row) -> bool:
    return abs(last.box[0] + last.box[2] - row.box[0] - row.box[2]) < 3 * row.size


def _is_aligned(rows: list[Row], row: Row) -> bool:
    last, shift = rows[-1], (row.box[0] - rows[-1].box[0]) / row.size
    hangs = len(rows) == 1 and -4 < shift < 9
    return abs(shift) < 1 or hangs or _is_centred(last, row) or abs(last.box[2] - row.box[2]) < 1


def _is_evenly_spaced(sheet: Sheet, rows: list[Row], row: Row) -> bool:
    last = rows[-1]
    step = row.box[3] - last.box[3]
    if len(rows) > 1:
        return step < max(last.box[3] - rows[-2].box[3], 1.1 * last.size) + 0.4 * last.size
    is_close = step < (_SINGLE_SPACING + 0.4 * sheet.is_scan) * last.size
    return is_close or row.lines[0].region == last.lines[0].region or _is_broken_off(last, row)
