"""Which pieces of a list without labels are entries, and where it ends."""

from collections.abc import Sequence
from statistics import median

from engine.entities.references.entries import MOST_ROWS, Entry, differs_in_size, size_of
from engine.entities.references.likeness import (
    GOOD,
    SURE,
    WEAK,
    WHOLE,
    cites_as_prose,
    has_source,
    has_year,
    is_about_an_author,
    likeness,
    opens_like_reference,
    opens_with_any_date,
    opens_with_person,
)
from engine.entities.references.starts import PARTING_STEP

_RUN_TO_RESUME = 3  # good entries, after something that is none
_LONGEST_ODD = 6  # rows
_LONGEST_SCRAP = 60  # letters of a subheading or a stray line
_FEWEST_HANGING = 3

Breaks = set[int]  # the id of each row that follows a heading


def entries_among(pieces: Sequence[Entry], breaks: Breaks) -> list[Entry]:
    """Those in runs, and between these the pieces that a table or an odd entry has parted from them."""
    kept = _in_runs(pieces, breaks)
    if len(kept) < 2:
        return kept
    by_start, taken = {id(each.rows[0]): each for each in kept}, {id(row) for each in kept for row in each.rows}
    places = [place for place, piece in enumerate(pieces) if id(piece.rows[0]) in by_start]
    indents = [each.indent for each in kept if each.hangs]
    indent = median(indents) if len(indents) >= max(_FEWEST_HANGING, len(kept) / 3) else None
    size = size_of([each.rows[0] for each in kept])
    return [
        by_start.get(start, piece)
        for piece in pieces[places[0] : places[-1] + 1]
        if (start := id(piece.rows[0])) in by_start or (start not in taken and _is_set_as_entry(piece, size, indent))
    ]


def _is_set_as_entry(piece: Entry, size: float, indent: float | None) -> bool:
    text = piece.rough_text
    if not piece.rows[0].placed or differs_in_size(piece.rows[0], size) or cites_as_prose(text):
        return False
    if indent and piece.hangs and abs(piece.indent - indent) < 1:
        return has_year(text) or has_source(text)
    return likeness(text) >= WHOLE and len(text) > _LONGEST_SCRAP and not (indent and len(piece.rows) > 1)


def _in_runs(pieces: Sequence[Entry], breaks: Breaks) -> list[Entry]:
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
    """After a float, a whole entry in the same type hangs as the others do, or goes on with the alphabet."""
    row, above, text = piece.rows[0], last.rows[-1], piece.rough_text
    if likeness(text) < SURE or abs(row.size - above.size) >= 0.2 or row.page > above.page + 2:
        return False
    if piece.hangs and last.hangs and abs(piece.indent - last.indent) < 1:
        return True
    return row.placed and opens_with_person(text) and has_source(text) and text[:4] >= last.rough_text[:4]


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
