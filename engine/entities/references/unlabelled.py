"""Splitting a list that has no labels: by indents, by spacing, by paragraphs or by wording."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise

from engine.entities.references.entries import MOST_ROWS, Entry, differs_in_size, pitch_of, size_of
from engine.entities.references.headings import ends_list, interrupts_list
from engine.entities.references.likeness import GOOD, WEAK, has_year, likeness, opens_like_reference, opens_with_person
from engine.entities.references.rows import Row

_LEAST_INDENT, _DEEPEST_INDENT = 0.4, 7.5  # in ems
_WIDE_STEP, _CUTTING_STEP, _PARTING_STEP = 1.15, 1.65, 2.6  # in pitches
_LONGEST_BREAK = 2  # pages, or
_LONGEST_BREAK_IN_ROWS = 400
_RUN_TO_RESUME = 3  # good entries, after something that is none
_UNFINISHED = re.compile(r"(?:[,&:;–-]|\b(?:and|[Ii]n|of|the|by|[A-Z]\.))$")

Starts = list[bool]  # for each row, whether an entry starts with it


def split_by_layout(rows: Sequence[Row]) -> Iterator[list[Entry]]:
    """The list as each method would have it, the most reliable first."""
    rows = _within_reach(rows)
    if not rows:
        return
    size = size_of([row for row in rows[:40] if opens_like_reference(row.text)][:8])
    rows, breaks = _without_intruders(rows, size)
    worded, pitch = _by_wording(rows), pitch_of(rows)
    methods = [_by_region(rows, worded), worded]
    if pitch:
        methods[:0] = [
            _by_indent(rows, worded, pitch, 1),
            _by_spacing(rows, worded, pitch),
            _by_indent(rows, worded, pitch, -1),
        ]
    for starts in methods:
        yield _kept(_pieces(rows, starts, breaks, pitch), breaks)


def _within_reach(rows: Sequence[Row]) -> Sequence[Row]:
    """As far as a final heading, or a long stretch in which nothing starts like a reference."""
    last = None
    for place, row in enumerate(rows):
        far = (
            place > 40
            if last is None
            else place - last > _LONGEST_BREAK_IN_ROWS or row.page - rows[last].page > _LONGEST_BREAK + 1
        )
        if far or (last is not None and ends_list(row) and _stands_apart(rows[place - 1], row)):
            return rows[: min(place, last + MOST_ROWS)] if last is not None else ()
        if opens_like_reference(row.text) and any(has_year(each.text) for each in rows[place : place + 6]):
            last = place
    return rows[: last + MOST_ROWS] if last is not None else ()


def _stands_apart(above: Row, row: Row) -> bool:
    return not row.shares_region(above) or row.bold > above.bold


def _without_intruders(rows: Sequence[Row], size: float) -> tuple[list[Row], set[int]]:
    """Headings, captions and what is in another type are left out. The set has the id of each row after a heading."""
    kept, breaks, broken = list[Row](), set[int](), False
    for _, group in groupby(rows, lambda row: (row.page, row.region)):
        region = list(group)
        text = " ".join(row.text for row in region[:6])
        is_alien = all(differs_in_size(row, size) for row in region) and likeness(text) < GOOD + 0.1
        if is_alien and kept and _is_tail(kept[-1], region[0]):
            is_alien = False
        is_heading = region[0].heading or interrupts_list(region[0]) or _is_bold_heading(region, kept)
        if is_alien or is_heading:
            broken |= is_heading or (region[0].size > size and len(text) > 4)
            continue
        if broken:
            breaks.add(id(region[0]))
        broken = False
        stop = next((place for place, row in enumerate(region) if row.bold and interrupts_list(row)), None)
        kept += region[:stop]
    return kept, breaks


def _is_bold_heading(region: list[Row], before: list[Row]) -> bool:
    if len(region) > 2 or not all(row.bold for row in region) or not before or before[-1].bold:
        return False
    return not (has_year(region[-1].text) or opens_with_person(region[0].text) or _is_tail(before[-1], region[0]))


def _is_tail(above: Row, row: Row) -> bool:
    """An address, say, may be set in another type."""
    return row.is_under(above) and row.bottom - above.bottom < 1.5 * above.em and row.left > above.left - 2


def _by_wording(rows: Sequence[Row]) -> Starts:
    starts, dated = [True], has_year(rows[0].text) if rows else False
    for above, row in pairwise(rows):
        opens = opens_with_person(row.text) or (
            opens_like_reference(row.text) and (above.text.endswith(".") or has_year(row.text))
        )
        starts.append(dated and opens and not _UNFINISHED.search(above.text[-8:].replace("D.C.", "")))
        dated = has_year(row.text) or (dated and not starts[-1])
    return starts[: len(rows)]


def _by_region(rows: Sequence[Row], worded: Starts) -> Starts:
    is_block = not any(row.placed for row in rows[:1]) and any(len(row.text) > 140 for row in rows[:20])
    return worded[:1] + [
        by_words
        if row.page != above.page or (row.placed and not row.is_under(above))
        else is_block or row.region != above.region
        for (above, row), by_words in zip(pairwise(rows), worded[1:], strict=True)
    ]


def _by_spacing(rows: Sequence[Row], worded: Starts, pitch: float) -> Starts:
    return worded[:1] + [
        row.bottom - above.bottom > _WIDE_STEP * pitch if row.is_under(above) else by_words
        for (above, row), by_words in zip(pairwise(rows), worded[1:], strict=True)
    ]


def _by_indent(rows: Sequence[Row], worded: Starts, pitch: float, direction: int) -> Starts:
    """Hanging (1) or of the first line (-1). Each row is compared with the one above, since a scan may be askew."""
    starts: Starts = []
    for column in _columns(rows, pitch):
        shifts = [direction * (row.left - above.left) / row.em for above, row in pairwise(column)]
        first = next((shift for shift in shifts if abs(shift) > _LEAST_INDENT), None)
        if first is None:
            starts += worded[len(starts) : len(starts) + len(column)]
            continue
        starts.append(first > 0)
        for shift in shifts:
            starts.append(starts[-1] if abs(shift) <= _LEAST_INDENT else shift < 0)
    return starts


def _columns(rows: Sequence[Row], pitch: float) -> Iterator[Sequence[Row]]:
    start = 0
    for place, (above, row) in enumerate(pairwise(rows), 1):
        if (
            _is_parted(above, row, pitch)
            or not row.is_under(above)
            or abs(row.left - above.left) > _DEEPEST_INDENT * row.em
        ):
            yield rows[start:place]
            start = place
    yield rows[start:]


def _is_parted(above: Row, row: Row, pitch: float) -> bool:
    return row.is_under(above) and row.bottom - above.bottom > _PARTING_STEP * pitch


def _pieces(rows: Sequence[Row], starts: Starts, breaks: set[int], pitch: float) -> Iterator[Entry]:
    piece: list[Row] = []
    for row, is_start in zip(rows, starts, strict=True):
        if piece and (is_start or len(piece) == MOST_ROWS or _is_cut_off(piece[-1], row, breaks, pitch)):
            yield Entry(tuple(piece))
            piece = []
        piece.append(row)
    if piece:
        yield Entry(tuple(piece))


def _is_cut_off(above: Row, row: Row, breaks: set[int], pitch: float) -> bool:
    is_far = row.is_under(above) and row.bottom - above.bottom > _CUTTING_STEP * pitch
    return id(row) in breaks or is_far or row.page > above.page + 1


def _kept(pieces: Iterator[Entry], breaks: set[int]) -> list[Entry]:
    """A doubtful piece counts between good ones. After a heading or other text, only a run of good ones does."""
    kept, waiting, needed, last_good = list[Entry](), list[Entry](), 1, None
    for piece in pieces:
        like = likeness(text := piece.rough_text)
        if id(piece.rows[0]) in breaks and kept:
            waiting, needed = [], _RUN_TO_RESUME
        if like >= GOOD:
            waiting.append(piece)
            if (needed := needed - 1) <= 0:
                kept += waiting
                waiting, needed = [], 1
            last_good = piece
        elif last_good and not waiting and needed == 1 and kept and _is_rest_of(kept[-1], piece, like):
            kept[-1] = Entry(kept[-1].rows + piece.rows)
        elif like >= WEAK and not text[0].islower() and len(waiting) < 2 * _RUN_TO_RESUME:
            waiting.append(piece)
        elif kept:
            waiting, needed = (
                (waiting, needed) if len(text) < 60 and needed == 1 else ([], min(needed + 1, _RUN_TO_RESUME))
            )
        else:
            waiting = []
    if needed == 1 and kept:
        kept += [
            piece
            for piece in waiting[:2]
            if likeness(piece.rough_text) > 0.5 and piece.rows[0].is_under(kept[-1].rows[-1])
        ]
    return kept


def _is_rest_of(entry: Entry, piece: Entry, like: float) -> bool:
    above, row = entry.rows[-1], piece.rows[0]
    if len(entry.rows) + len(piece.rows) > MOST_ROWS or len(piece.rows) > 3 or row.page > above.page + 1:
        return False
    if row.text[0].islower() and not opens_like_reference(row.text):
        return row.text.startswith(("http", "www", "doi")) or (like < WEAK and not above.text.endswith("."))
    return like < WEAK and row.is_under(above) and row.bottom - above.bottom < 1.4 * row.em
