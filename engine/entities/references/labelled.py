"""Splitting a list by its labels: numbers, keys such as [KH12], letters or bullets."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise
from string import ascii_lowercase

from engine.entities.references.entries import Entry
from engine.entities.references.gathering import FARTHEST, NEAR, Start, entries_at
from engine.entities.references.headings import ends_list
from engine.entities.references.likeness import CAPITAL, WEAK, likeness, opens_with_person
from engine.entities.references.numbered import LATEST_START, STYLES, number_of, split_by_numbers
from engine.entities.references.row import Row

_KEY = re.compile(r"\[((?:[^\W\d]|\d{2,4}-\d)[^\[\]]{1,30})\] ?")
_NOTE = re.compile(r"(?i)crossref|pubmed|online|accessed|google|internet|cited|available|doi|pm")
_LETTER = re.compile(r"\(?([a-z]{1,2}|[A-Z])[.)] ")
_BULLET = re.compile("[•●▪■◦\uf0b7] ?")
_INLINE = re.compile(
    rf"(?<=[.;)] )(?=\[\d{{1,3}}\]|\d{{1,3}}\. {CAPITAL}\w+,? {CAPITAL})|(?<= )(?=\[\d{{1,3}}\](?: |$))"
)


def split_by_labels(rows: Sequence[Row]) -> Iterator[list[Entry]]:
    """The list as each kind of label would have it. It starts among the first rows."""
    first_end = next((place for place, row in enumerate(rows[:LATEST_START]) if ends_list(row)), None)
    if first_end and not any(number_of(row) or row.text[0] in "[•" for row in rows[:first_end]):
        rows = rows[:first_end]
    for style in STYLES:
        yield split_by_numbers(rows, style)
    if len(parted := _parted(rows[: LATEST_START * 2])) > len(rows[: LATEST_START * 2]) + 1:
        yield from (split_by_numbers(parted, style) for style in STYLES[:2])
    yield _keyed(rows)
    yield _lettered(rows)
    yield _bulleted(rows)


def _parted(rows: Sequence[Row]) -> list[Row]:
    """For a list that is set as one paragraph."""
    return [replace(row, text=part.strip()) for row in rows for part in _INLINE.split(row.text) if part.strip()]


def _keyed(rows: Sequence[Row]) -> list[Entry]:
    marks: list[Start] = []
    for place, row in enumerate(rows):
        if place - (marks[-1][0] if marks else 0) > LATEST_START * 2 or (marks and ends_list(row)):
            break
        if (key := _KEY.match(row.text)) and not _NOTE.match(key[1]):
            text = " ".join(each.text for each in rows[place : place + 4])
            marks += [(place, key.end(), key[1])] if likeness(text[key.end() :]) >= WEAK else []
    return entries_at(rows, marks)


def _lettered(rows: Sequence[Row]) -> list[Entry]:
    """As in a directive: a to z, then aa, bb and so on."""
    marks: list[Start] = []
    for place, row in enumerate(rows):
        if place - (marks[-1][0] if marks else 0) > NEAR // 2:
            break
        rounds, letter = divmod(len(marks), len(ascii_lowercase))
        if (label := _LETTER.match(row.text)) and label[1].lower() == ascii_lowercase[letter] * (rounds + 1):
            marks.append((place, label.end(), label[1]))
    if len(marks) < 3:
        return []
    persons = sum(opens_with_person(row.text) for row in rows[: marks[-1][0] + 9])
    are_initials = marks[0][2] == "A" and persons > len(marks) + 1
    return [] if are_initials else entries_at(rows, marks)


def _bulleted(rows: Sequence[Row]) -> list[Entry]:
    entries: list[Entry] = []
    marks = [
        (place, found.end(), None) for place, row in enumerate(rows[:FARTHEST]) if (found := _BULLET.match(row.text))
    ]
    if marks and marks[0][0] < NEAR // 5:
        for entry, (one, other) in zip(entries_at(rows, marks), pairwise([*marks, marks[-1]]), strict=True):
            entries.append(entry)
            if other[0] - one[0] > len(entry.rows) + (rows[other[0]].page > rows[one[0]].page):
                break
    return entries
