"""Splitting a list that has no labels."""

from collections.abc import Iterator, Sequence
from itertools import groupby

from engine.entities.references.dashes import with_drawn_dashes
from engine.entities.references.entries import MOST_ROWS, Entry, differs_in_size, pitch_of, size_of
from engine.entities.references.headings import ends_list, interrupts_list, opens_appendix
from engine.entities.references.keeping import Breaks, entries_among
from engine.entities.references.likeness import (
    SURE,
    has_year,
    is_about_an_author,
    likeness,
    opens_like_reference,
    opens_with_person,
)
from engine.entities.references.row import Row
from engine.entities.references.starts import DEEPEST_INDENT, PARTING_STEP, Starts, starts_by_wording, ways_to_start

_CUTTING_STEP = 1.65  # in pitches
_LATEST_START = 40  # rows
_LONGEST_CELL = 25  # letters of a table's cell that cites a work
_LONGEST_BREAK, _MOST_PAGES_BETWEEN = 400, 3  # rows, and pages


def split_by_layout(rows: Sequence[Row]) -> Iterator[list[Entry]]:
    """The list as each way of splitting would have it, the most reliable first."""
    rows = list(with_drawn_dashes(_within_reach(rows)))
    openings = [row for row in rows[:_LATEST_START] if opens_like_reference(row.text)]
    size = size_of(([row for row in openings if len(row.text) > _LONGEST_CELL] or openings)[:8])
    rows, breaks = _without_intruders(rows, size)
    pitch = pitch_of(rows)
    for starts in ways_to_start(rows, pitch) if rows else ():
        yield entries_among(list(_pieces(rows, starts, breaks, pitch)), breaks)


def _within_reach(rows: Sequence[Row]) -> Sequence[Row]:
    """As far as a final heading, or a long stretch in which nothing starts like a reference."""
    last = None
    for place, row in enumerate(rows):
        if last is None and place > _LATEST_START:
            break
        if last is not None:
            is_far = place - last > _LONGEST_BREAK or row.page - rows[last].page > _MOST_PAGES_BETWEEN
            stands_apart = not row.shares_region(rows[place - 1]) or row.bold > rows[place - 1].bold
            if is_far or (stands_apart and ends_list(row)) or opens_appendix(row, rows[place - 1]):
                return rows[: min(place, last + MOST_ROWS)]
        if opens_like_reference(row.text) and any(has_year(each.text) for each in rows[place : place + 6]):
            last = place
    return () if last is None else rows[: last + MOST_ROWS]


def _without_intruders(rows: Sequence[Row], size: float) -> tuple[list[Row], Breaks]:
    """Without headings, captions, biographies and what is in another type."""
    kept, breaks, is_broken = list[Row](), Breaks(), False
    for _, group in groupby(rows, lambda row: (row.page, row.region)):
        region = list(group)
        text = " ".join(row.text for row in region[:6])
        is_tail = bool(kept) and _is_tail(kept[-1], region[0])
        is_heading = region[0].heading or (kept and not is_tail and _is_bold_heading(region, kept[-1]))
        if is_heading or interrupts_list(region[0]) or (len(region) <= 20 and is_about_an_author(text)):
            is_broken = True
        elif (
            not is_tail
            and all(differs_in_size(row, size) for row in region)
            and (likeness(text) < SURE or len(text) < 50)
        ):
            is_broken |= region[0].size > size and len(text) > 4
        else:
            breaks |= {id(region[0])} if is_broken else set()
            stop = next((place for place, row in enumerate(region) if row.bold and interrupts_list(row)), None)
            kept += region[:stop]
            is_broken = stop is not None
    return kept, breaks


def _is_bold_heading(region: list[Row], above: Row) -> bool:
    if len(region) > 2 or above.bold or not all(row.bold for row in region):
        return False
    return not (has_year(region[-1].text) or opens_with_person(region[0].text))


def _is_tail(above: Row, row: Row) -> bool:
    """An address, say, may be set in another type."""
    is_close = row.is_under(above) and row.bottom - above.bottom < 1.5 * above.em
    return is_close and -2 < row.left - above.left < DEEPEST_INDENT * above.em


def _pieces(rows: Sequence[Row], starts: Starts, breaks: Breaks, pitch: float) -> Iterator[Entry]:
    piece = [rows[0]]
    for row, is_start in zip(rows[1:], starts[1:], strict=True):
        above = piece[-1]
        steps = _CUTTING_STEP if above.text.endswith(".") else PARTING_STEP
        is_far = row.page > above.page + 1 or (row.is_under(above) and row.bottom - above.bottom > steps * pitch)
        is_cut = is_far or id(row) in breaks or len(piece) == MOST_ROWS
        if is_cut or is_start or (is_start is None and starts_by_wording(piece, row)):
            yield Entry(tuple(piece))
            piece = []
        piece.append(row)
    yield Entry(tuple(piece))
