"""Splitting a list by its numbers: [1], 1., 1), (1), or a bare or raised 1."""

import math
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

from engine.entities.references.entries import Entry
from engine.entities.references.gathering import FARTHEST, NEAR, entries_at
from engine.entities.references.headings import ends_list, interrupts_list
from engine.entities.references.likeness import (
    CAPITAL,
    DITTO,
    GOOD,
    PARTICLE,
    WEAK,
    has_year,
    likeness,
    opens_with_person,
)
from engine.entities.references.row import Row

STYLES = (
    re.compile(r"\[ ?(?:Ref\.? ?|[A-Z]-?)?([\dlIO]{1,4}) ?[\]1J]\.? ?"),
    re.compile(r"[*•]{0,2}(?:\d{1,2}-|[A-Z]-?)?(\d{1,4}|[lI]\d?|\d[lIO]|1 \d) ?[.,](?!\d{1,3}\b|\d{4}/) ?"),
    re.compile(r"\(?(\d{1,4}) ?\)\.? ?"),
    re.compile(rf"(\d{{1,3}})(?!D ) ?(?={CAPITAL}|[“\"‘]|{PARTICLE}|{DITTO}|http|www)"),
)
_MISREAD = str.maketrans("lIO", "110", " ")
_DAMAGED = re.compile(r"\S{1,5} ")
_LONGEST_SKIP = 4  # from one number to the next
_ROWS_OF_AN_ENTRY = 8
LATEST_START = 40  # rows


@dataclass(frozen=True, slots=True)
class _Mark:
    place: int
    number: int
    end: int  # of the label, in its row


def number_of(row: Row) -> tuple[int, int] | None:
    """The style of its label, and the number."""
    for style, pattern in enumerate(STYLES):
        if match := pattern.match(row.text):
            return style, int(match[1].translate(_MISREAD))
    return None


def split_by_numbers(rows: Sequence[Row], style: re.Pattern[str]) -> list[Entry]:
    if not any(style.match(row.text) for row in rows[:LATEST_START]):
        return []
    matches = ((place, style.match(row.text)) for place, row in enumerate(rows))
    marks = [_Mark(place, int(match[1].translate(_MISREAD)), match.end()) for place, match in matches if match]
    chain = _without_tail(_longest_chain(marks, rows), rows)
    chain = sorted(chain + _strays(marks, chain, rows), key=lambda mark: mark.place)
    for mending in (_damaged, _lost):
        chain = sorted(chain + list(mending(chain, rows)), key=lambda mark: mark.place)
    entries = entries_at(rows, [(mark.place, mark.end, str(mark.number)) for mark in chain])
    return sorted(entries, key=lambda entry: int(entry.label or 0))


def _longest_chain(marks: list[_Mark], rows: Sequence[Row]) -> list[_Mark]:
    """Of rising numbers. A far step is taken only to what looks like a reference."""
    best: dict[int, tuple[float, int]] = {}  # for a number: the worth of a chain that ends in it, and that mark
    before: dict[int, int | None] = {}
    for index, mark in enumerate(marks):
        like = _likeness_at(mark, rows) + 0.3 * rows[mark.place].text.startswith("[")
        choices: list[tuple[float, int | None]] = [(_cost_of_start(mark), None)] if mark.place < LATEST_START else []
        for skip in range(1, _LONGEST_SKIP + 1):
            if found := best.get(mark.number - skip):
                distance = mark.place - marks[found[1]].place
                if (distance <= NEAR and (skip == 1 or like >= WEAK)) or (distance <= FARTHEST and like >= GOOD):
                    choices.append((found[0] - 0.4 * (skip - 1) - 0.5 * (distance > NEAR), found[1]))
        if choices:
            worth, before[index] = max(choices, key=lambda choice: choice[0])
            if (worth := worth + 0.1 + like) > best.get(mark.number, (-math.inf, 0))[0] + 0.3:
                best[mark.number] = worth, index
    chain, last = [], max(best.values())[1] if best else None
    while last is not None:
        chain.append(marks[last])
        last = before[last]
    return chain[::-1]


def _cost_of_start(mark: _Mark) -> float:
    return -0.02 * mark.place - 0.5 * (mark.number > 1 and mark.place > 0)


def _likeness_at(mark: _Mark, rows: Sequence[Row]) -> float:
    return likeness(" ".join(row.text for row in rows[mark.place : mark.place + 4])[mark.end :])


def _without_tail(chain: list[_Mark], rows: Sequence[Row]) -> list[_Mark]:
    """The heading or the paragraph after a list may happen to have the next number."""
    while len(chain) > 1 and _likeness_at(chain[-1], rows) < GOOD:
        before, last = rows[chain[-2].place], rows[chain[-1].place]
        between = rows[chain[-2].place + 1 : chain[-1].place + 1]
        is_heading = last.heading or (
            len(last.text) < 50 and (last.bold > before.bold or last.size > 1.1 * before.size)
        )
        is_apart = last.text[0] != "[" and (len(between) > 10 or any(map(interrupts_list, between)))
        if not (is_heading or is_apart or any(map(ends_list, between))):
            break
        chain.pop()
    return chain


def _strays(marks: list[_Mark], chain: list[_Mark], rows: Sequence[Row]) -> list[_Mark]:
    """Entries that were read out of their order, on the pages of the list."""
    if len(chain) < 2:
        return []
    taken, found = {mark.number for mark in chain}, []
    lowest, highest, last_page = chain[0].number, chain[-1].number, rows[chain[-1].place].page
    near = {
        mark.number: mark for mark in reversed(marks) if mark.number not in taken and rows[mark.place].page <= last_page
    }
    for number in sorted(near):
        has_neighbour = any(
            abs(near[each].place - near[number].place) < NEAR for each in (number - 1, number + 1) if each in near
        )
        fits = lowest < number <= highest + 1 or (0 < number < lowest and has_neighbour)
        if fits and _likeness_at(near[number], rows) >= (WEAK if has_neighbour else GOOD):
            found.append(near[number])
            highest = max(highest, number)
    return found


def _damaged(chain: list[_Mark], rows: Sequence[Row]) -> Iterator[_Mark]:
    """Where numbers are missing, the rows between that start as far left as the labels do."""
    taken = {mark.number for mark in chain}
    for one, other in pairwise(chain):
        missing = range(one.number + 1, other.number)
        if 0 < len(missing) < _LONGEST_SKIP and taken.isdisjoint(missing) and other.place - one.place < NEAR:
            edges = rows[one.place].left, rows[other.place].left
            between = range(one.place + 1, other.place)
            places = [each for each in between if any(abs(rows[each].left - edge) < 5 for edge in edges)]
            if len(places) != len(missing):
                places = [each for each in places if number_of(rows[each]) or rows[each].text[0] in "[("]
            for place, number in zip(places, missing, strict=True) if len(places) == len(missing) else ():
                label = _DAMAGED.match(rows[place].text)
                yield _Mark(place, number, label.end() if label and not label[0][:3].isalpha() else 0)


def _lost(chain: list[_Mark], rows: Sequence[Row]) -> Iterator[_Mark]:
    """OCR may drop a column of numbers. Then a paragraph starts between their neighbours for each."""
    taken = {mark.number for mark in chain}
    for one, other in pairwise([_Mark(-1, 0, 0), *chain]) if len(chain) > 2 else ():
        missing, between = range(one.number + 1, other.number), range(one.place + 1, other.place)
        if 0 < len(missing) <= len(between) <= _ROWS_OF_AN_ENTRY * (len(missing) + 1) and taken.isdisjoint(missing):
            places = [each for each in between if _starts_a_paragraph(rows, each)]
            if len(places) == len(missing):
                yield from (_Mark(place, number, 0) for place, number in zip(places, missing, strict=True))


def _starts_a_paragraph(rows: Sequence[Row], place: int) -> bool:
    row = rows[place]
    if place and rows[place - 1].text[-1] not in ".)]0123456789":
        return False
    text = row.text.lstrip(".,| ")
    if place and row.shares_region(rows[place - 1]):
        return opens_with_person(text) and has_year(rows[place - 1].text)
    return text[:1].isupper() and _likeness_at(_Mark(place, 0, 0), rows) >= WEAK
