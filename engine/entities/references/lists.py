"""Finding the lists of a document, and choosing how to split each."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from engine.entities.body import Body
from engine.entities.references.entries import Entry
from engine.entities.references.headings import after_run_in_heading, may_open_list, opens_list
from engine.entities.references.labelled import number_of, split_by_labels
from engine.entities.references.likeness import (
    GOOD,
    SURE,
    WEAK,
    has_year,
    likeness,
    opens_like_reference,
    opens_with_person,
)
from engine.entities.references.row import Row
from engine.entities.references.rows import rows_of
from engine.entities.references.unlabelled import split_by_layout
from engine.metadata.vocabulary import squeezed

MOST_ENTRIES = 5000
_FEWEST_WITHOUT_HEADING = 5
_MOST_TRIES_WITHOUT_HEADING = 60
_TRIED = 100  # rows
_CLEARLY_BETTER = 1.06
_CUT_SHORT = re.compile(r" [A-Za-z]+$|[,:;-]$")


def find_lists(body: Body) -> list[list[Entry]]:
    rows = rows_of(body)
    lists = [entries for span in _under_headings(rows) if (entries := _best_split(span)) and _is_list(entries)]
    if sum(map(len, lists)) < _FEWEST_WITHOUT_HEADING:
        lists = list(_without_heading(rows)) or lists
    room, capped = MOST_ENTRIES, []
    for entries in lists:
        capped += [entries[:room]] if room > 0 else []
        room -= len(entries)
    return capped


def _under_headings(rows: list[Row]) -> Iterator[list[Row]]:
    """The rows from each heading to the next. One that heads the next page of a list does not start another."""
    span: list[Row] | None = None
    for place, row in enumerate(rows):
        run_in = after_run_in_heading(row)
        if run_in or opens_list(row):
            if span and not run_in and _is_repeated(rows, place, span):
                continue
            yield span or []
            span = [replace(row, text=run_in)] if run_in else []
        elif span is not None:
            span.append(row)
    yield span or []


def _is_repeated(rows: list[Row], place: int, span: list[Row]) -> bool:
    row = rows[place]
    at_an_edge = any(each.page != row.page for each in rows[max(place - 2, 0) : place + 2])
    first = number_of(rows[place + 1]) if place + 1 < len(rows) else None
    if not at_an_edge or (first and first[1] == 1):
        return False
    return "cont" in squeezed(row.text) or all(
        any(opens_with_person(each.text.lstrip("[]().0123456789 ")) for each in part)
        for part in (span[:15], span[-15:])
    )


def _best_split(rows: Sequence[Row]) -> list[Entry]:
    labelled = max(split_by_labels(rows), key=_worth, default=[])
    if len(labelled) >= 10 and _is_list(labelled):
        return labelled
    best, worth = labelled, _worth(labelled) * 1.5
    for entries in split_by_layout(rows):
        if _worth(entries) > worth * _CLEARLY_BETTER or (entries and not best):
            best, worth = entries, _worth(entries)
    return best


def _worth(entries: list[Entry]) -> float:
    """Two entries taken for one count once, and half of one counts for little."""
    texts = ((entry.rough_text, entry.label) for entry in entries)
    return sum(
        likeness(text) - (0.1 if label else 0.45 + 0.4 * bool(_CUT_SHORT.search(text[-20:]))) for text, label in texts
    )


def _is_list(entries: list[Entry]) -> bool:
    likes = [likeness(entry.rough_text) for entry in entries]
    return sum(like >= WEAK for like in likes) >= len(likes) / 2 and max(likes) >= (0.5 if len(likes) > 2 else GOOD)


def _without_heading(rows: list[Row]) -> Iterator[list[Entry]]:
    """More is asked of such a list: footnotes and numbered paragraphs also cite things."""
    end = tries = done = 0
    for place, row in enumerate(rows):
        if place < end or row.page <= done or tries == _MOST_TRIES_WITHOUT_HEADING or not _may_start(rows, place):
            continue
        tries, end = tries + 1, place + 5
        if _is_plainly_a_list(_best_split(rows[place : place + _TRIED]), row):
            yield (entries := _best_split(rows[place:]))
            done = max((entry.rows[-1].page for entry in entries), default=row.page)


def _may_start(rows: list[Row], place: int) -> bool:
    row = rows[place]
    if place and may_open_list(rows[place - 1]):
        return True
    if (label := number_of(row)) and label[1] == 1:
        labels = {number_of(each) for each in rows[place : place + 30]}
        texts = (each.text.lstrip("[]().0123456789 ") for each in rows[place : place + 30])
        return {(label[0], 2), (label[0], 3)} <= labels and sum(map(has_year, texts)) >= 3
    if not (opens_like_reference(row.text) and any(has_year(each.text) for each in rows[place : place + 6])):
        return False
    near = rows[place : place + 30]
    return min(sum(opens_like_reference(each.text) for each in near), sum(has_year(each.text) for each in near)) >= 4


def _is_plainly_a_list(entries: list[Entry], first: Row) -> bool:
    if len(entries) < _FEWEST_WITHOUT_HEADING:
        return False
    texts, start = [entry.rough_text for entry in entries], entries[0].rows[0]
    good = sum(likeness(text) > SURE and len(text) > 30 for text in texts)
    by_persons = (
        entries[0].label
        or sum(map(opens_with_person, texts)) > len(texts) / 2
        or sum(len(text) > 80 for text in texts) > 8
    )
    is_here = start.page == first.page and start.text[-20:] in first.text
    pages = {entry.rows[0].page for entry in entries}
    return bool(by_persons) and is_here and good >= 0.6 * len(texts) and len(entries) >= 3 * len(pages)
