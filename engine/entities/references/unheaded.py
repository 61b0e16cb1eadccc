"""Finding a list that has no heading. More is asked of it, since footnotes and numbered paragraphs also cite things."""

from collections import Counter
from collections.abc import Iterator
from functools import partial
from itertools import dropwhile, takewhile

from engine.entities.references.choosing import best_split
from engine.entities.references.entries import Entry
from engine.entities.references.headings import may_open_list
from engine.entities.references.likeness import (
    GOOD,
    SURE,
    WHOLE,
    has_source,
    has_year,
    likeness,
    opens_like_reference,
    opens_with_person,
)
from engine.entities.references.numbered import number_of
from engine.entities.references.row import Row

FEWEST_ENTRIES = 5
_FEWEST_UNLABELLED, _FEWEST_AT_THE_END = 7, 4
_ENTRIES_A_PAGE = 3  # fewer are footnotes
_TRIES_A_PAGE, _MOST_LISTS = 4, 30
_GLANCED_AT, _TRIED = 30, 100  # rows


def unheaded_lists(rows: list[Row]) -> Iterator[list[Entry]]:
    tries, done, found = Counter[tuple[int, bool]](), 0, 0
    for place, row in enumerate(rows):
        kind = row.page if row.placed else place // _TRIED, row.text[0] in "[(1"
        if row.page <= done or tries[kind] == _TRIES_A_PAGE or found == _MOST_LISTS or not _may_start(rows, place):
            continue
        tries[kind] += 1
        tried = _from(rows[place : place + _TRIED])
        is_expected = place + _TRIED >= len(rows) or bool(place and may_open_list(rows[place - 1]))
        if (_is_plainly_a_list(tried) or (is_expected and _is_flawless(tried))) and (entries := _from(rows[place:])):
            done, found = max(entry.rows[-1].page for entry in entries), found + 1
            if _is_unbroken(entries, rows[place:]):
                yield entries


def _is_unbroken(entries: list[Entry], rows: list[Row]) -> bool:
    """Footnotes have the text of each page between them."""
    starts = sorted((entry.rows[0] for entry in entries), key=lambda row: row.page)
    between = takewhile(partial(_is_not, starts[-1]), dropwhile(partial(_is_not, starts[0]), rows))
    return sum(len(entry.rough_text) for entry in entries) >= sum(len(row.text) for row in between) / 2


def _is_not(start: Row, row: Row) -> bool:
    """The first row of an entry has lost its label."""
    return row.page != start.page or not row.text.endswith(start.text)


def _from(rows: list[Row]) -> list[Entry]:
    entries = best_split(rows)
    if entries and entries[0].label:
        return entries
    return list(dropwhile(lambda entry: likeness(entry.rough_text) < GOOD, entries))


def _may_start(rows: list[Row], place: int) -> bool:
    row, near = rows[place], rows[place : place + _GLANCED_AT]
    if place and may_open_list(rows[place - 1]):
        return True
    if (label := number_of(row)) and label[1] == 1:
        next_labels = {(label[0], 2), (label[0], 3), (label[0], 4)} & set(map(number_of, near))
        return len(next_labels) > 1 and sum(has_year(each.text) for each in near) > 1
    if not (opens_like_reference(row.text) and any(has_year(each.text) for each in near[:6])):
        return False
    signs = (has_year, opens_like_reference, has_source)
    return all(sum(sign(each.text) for each in near) >= FEWEST_ENTRIES - 1 for sign in signs)


def _is_flawless(entries: list[Entry]) -> bool:
    """That is enough for a short one at the end of a document."""
    whole = sum(likeness(entry.rough_text) >= WHOLE for entry in entries)
    persons = sum(opens_with_person(entry.rough_text) for entry in entries)
    is_sure = whole >= max(_FEWEST_AT_THE_END, 0.75 * len(entries)) and persons >= len(entries) / 2
    return is_sure and entries[0].label in (None, "1")


def _is_plainly_a_list(entries: list[Entry]) -> bool:
    texts = [entry.rough_text for entry in entries]
    pages = {entry.rows[0].page for entry in entries}
    if len(entries) < max(FEWEST_ENTRIES, _ENTRIES_A_PAGE * len(pages)):
        return False
    sure = sum(likeness(text) >= SURE and len(text) > 30 for text in texts) / len(texts)
    if entries[0].label:
        return entries[0].label == "1" and sure >= 0.5
    return (
        len(texts) >= _FEWEST_UNLABELLED
        and sure >= 0.7
        and sum(opens_with_person(text) or len(text) > 90 for text in texts) >= 0.7 * len(texts)
    )
