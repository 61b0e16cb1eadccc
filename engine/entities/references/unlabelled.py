"""Splitting a list that has no labels, and telling where it ends."""

from collections.abc import Iterator, Sequence
from itertools import groupby

from engine.entities.references.dashes import with_drawn_dashes
from engine.entities.references.entries import MOST_ROWS, Entry, differs_in_size, pitch_of, size_of
from engine.entities.references.headings import ends_list, interrupts_list, opens_appendix
from engine.entities.references.likeness import (
    GOOD,
    SURE,
    WEAK,
    cites_as_prose,
    has_year,
    is_about_an_author,
    likeness,
    opens_like_reference,
    opens_with_any_date,
    opens_with_person,
)
from engine.entities.references.row import Row
from engine.entities.references.starts import DEEPEST_INDENT, PARTING_STEP, Starts, starts_by_wording, ways_to_start

_CUTTING_STEP = 1.65  # in pitches
_LATEST_START = 40  # rows
_LONGEST_BREAK, _MOST_PAGES_BETWEEN = 400, 3  # rows, and pages
_RUN_TO_RESUME = 3  # good entries, after something that is none
_LONGEST_ODD = 6  # rows
_LONGEST_SCRAP = 60  # letters of a subheading or a stray line

Breaks = set[int]  # the id of each row that follows a heading


def split_by_layout(rows: Sequence[Row]) -> Iterator[list[Entry]]:
    """The list as each way of splitting would have it, the most reliable first."""
    rows = list(with_drawn_dashes(_within_reach(rows)))
    size = size_of([row for row in rows[:_LATEST_START] if opens_like_reference(row.text)][:8])
    rows, breaks = _without_intruders(rows, size)
    pitch = pitch_of(rows)
    for starts in ways_to_start(rows, pitch) if rows else ():
        yield _kept(_pieces(rows, starts, breaks, pitch), breaks)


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


def _kept(pieces: Iterator[Entry], breaks: Breaks) -> list[Entry]:
    """A doubtful piece counts between good ones. After a heading or other text, only a run of good ones does."""
    kept, waiting, needed = list[Entry](), list[Entry](), 1
    for piece in pieces:
        like = likeness(text := piece.rough_text)
        if kept and id(piece.rows[0]) in breaks:
            waiting, needed = [], _RUN_TO_RESUME
        if like >= GOOD:
            if needed > 1 and not waiting and _is_in_order(kept[-1], piece):
                needed = 1
            waiting.append(piece)
            if (needed := needed - 1) == 0:
                kept += waiting
                waiting, needed = [], 1
        elif needed == 1 and _is_in_line((waiting or kept)[-1:], piece):
            waiting.append(piece)
        elif kept and not waiting and needed == 1 and _is_rest_of(kept[-1], piece):
            kept[-1] = Entry(kept[-1].rows + piece.rows)
        elif _may_be_an_entry(text, is_first=not kept) and len(waiting) < 2 * _RUN_TO_RESUME:
            waiting.append(piece)
        elif not kept:
            waiting = []
        elif needed > 1 or len(text) > _LONGEST_SCRAP:
            waiting, needed = [], min(needed + 1, _RUN_TO_RESUME)
    return kept + [piece for piece in waiting[:2] if kept and _is_next(kept[-1], piece, needed)]


def _may_be_an_entry(text: str, *, is_first: bool) -> bool:
    return likeness(text) >= WEAK and (not text[0].islower() or (is_first and opens_with_any_date(text[:40])))


def _is_in_order(last: Entry, piece: Entry) -> bool:
    """After a figure or a table, a whole entry in the same type goes on with the alphabet."""
    row, above, text = piece.rows[0], last.rows[-1], piece.rough_text
    is_alike = piece.hangs and abs(row.size - above.size) < 0.2 and row.page <= above.page + 2
    return is_alike and likeness(text) == 1 and text[:4] >= last.rough_text[:4]


def _is_in_line(before: list[Entry], piece: Entry) -> bool:
    """Software, data and laws have odd entries, but these are set as the others are, and have a date or an address."""
    text, row = piece.rough_text, piece.rows[0]
    if not (before and row.placed and len(piece.rows) <= _LONGEST_ODD and (has_year(text) or " http" in text)):
        return False
    first, above = before[0].rows[0], before[0].rows[-1]
    if differs_in_size(row, above.size) or is_about_an_author(text) or cites_as_prose(text):
        return False
    signs = piece.hangs + before[0].hangs + opens_with_any_date(text)
    if not row.is_under(above):
        return signs > 1
    is_aligned = abs(row.left - first.left) < 1.5 if row.is_under(first) else row.left < above.left
    return signs > 0 and is_aligned and row.bottom - above.bottom < PARTING_STEP * row.em


def _is_next(last: Entry, piece: Entry, needed: int) -> bool:
    """For the one or two pieces that are left over at the end."""
    like, row, above = likeness(piece.rough_text), piece.rows[0], last.rows[-1]
    if needed == 1 and like > 0.5 and row.page == above.page:
        return row.is_under(above) or not row.placed
    if needed == 1 and piece.hangs and _is_in_line([last], piece):
        return True
    is_aligned = abs(row.left - last.rows[0].left) < 2 and abs(row.size - above.size) < 0.2
    return like == 1 and is_aligned and row.page <= above.page + 1 and piece.rough_text[:4] >= last.rough_text[:4]


def _is_rest_of(entry: Entry, piece: Entry) -> bool:
    above, row, is_weak = entry.rows[-1], piece.rows[0], likeness(piece.rough_text) < WEAK
    if len(entry.rows) + len(piece.rows) > MOST_ROWS or len(piece.rows) > 3 or row.page > above.page + 1:
        return False
    if row.text[0].islower() and not opens_like_reference(row.text):
        return row.text.startswith(("http", "www", "doi")) or (is_weak and not above.text.endswith("."))
    return is_weak and row.is_under(above) and row.bottom - above.bottom < 1.4 * row.em
