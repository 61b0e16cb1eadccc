"""The rows that belong to each label."""

from collections.abc import Sequence
from dataclasses import replace

from engine.entities.references.entries import MOST_ROWS, Entry, differs_in_size, pitch_of
from engine.entities.references.headings import ends_list, interrupts_list, opens_list
from engine.entities.references.row import WIDEST_TAB, Row

NEAR, FARTHEST = 25, 600  # rows
_LONGEST_LETTERING = 35
_DEEPEST_LABEL = 4  # in ems, where the first row of an entry is the indented one

Start = tuple[int, int, str | None]  # the place of a row, the end of its label, and the label


def entries_at(rows: Sequence[Row], marks: Sequence[Start]) -> list[Entry]:
    pitch = pitch_of(rows[marks[0][0] : marks[-1][0] + 3]) if marks else 0.0
    stops = [place for place, _, _ in marks[1:]]
    entries = []
    for (place, end, label), stop in zip(marks, [*stops, None], strict=False):
        first = replace(rows[place], text=rows[place].text[end:])
        following = rows[place + 1 : min(stop or len(rows), place + FARTHEST)]
        if stop:
            following = [row for row in following if not _is_lettering(row, rows[place], rows[stop])]
        entries.append(Entry(_own_rows(first, following, pitch, is_last=stop is None), label))
    return entries


def _is_lettering(row: Row, *labelled: Row) -> bool:
    """Of a figure between two entries: it is short, and in line with neither."""
    if not row.placed or len(row.text) > _LONGEST_LETTERING:
        return False
    before, after = _DEEPEST_LABEL * row.em, WIDEST_TAB * row.em
    return not any(
        row.page == each.page and each.left - before < row.left < max(each.right, each.left + after)
        for each in labelled
    )


def _own_rows(first: Row, following: Sequence[Row], pitch: float, *, is_last: bool) -> tuple[Row, ...]:
    """Without what comes between two entries, such as a footer or a table, or after the last."""
    own, missed = [first], 0
    for row in following:
        is_other = interrupts_list(row) or ends_list(row) or opens_list(row) or row.heading
        is_next = not missed or row.is_under(own[-1]) or not own[-1].text.endswith(".")
        if not is_other and is_next and _goes_on(own[-1], row, pitch, is_last=is_last):
            own.append(row)
            missed = 0
        else:
            missed += 1
        is_over = is_other and (is_last or row.is_under(own[-1]))
        if len(own) == MOST_ROWS or is_over or (missed and not row.placed) or missed > (NEAR if is_last else FARTHEST):
            break
    return tuple(own)


def _goes_on(above: Row, row: Row, pitch: float, *, is_last: bool) -> bool:
    is_open = not above.text.endswith(".")
    if not row.placed:
        return row.shares_region(above) or not above.text or (is_open and not is_last and len(above.text) < 100)
    if row.is_under(above):
        is_near = row.bottom - above.bottom < (1.35 if is_last else 1.9) * (pitch or 1.3 * row.em)
        return is_near and not (is_last and row.size > 1.15 * above.size)
    in_next_column = row.page > above.page or row.left > above.right
    return in_next_column and not differs_in_size(row, above.size) and (not is_last or (is_open and not row.bold))
