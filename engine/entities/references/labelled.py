"""Splitting a list by its labels: [1], 1., 1), (1), a bare or raised 1, or [KH12]."""

import math
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from string import ascii_lowercase

from engine.entities.references.entries import MOST_ROWS, Entry, differs_in_size, pitch_of
from engine.entities.references.headings import ends_list, interrupts_list, opens_list
from engine.entities.references.likeness import CAPITAL, DITTO, GOOD, PARTICLE, WEAK, likeness, opens_with_person
from engine.entities.references.row import Row

_STYLES = (
    re.compile(r"\[ ?(?:Ref\.? ?|[A-Z]-?)?([\dlIO]{1,4}) ?[\]1J]\.? ?"),
    re.compile(r"[*•]{0,2}(?:\d{1,2}-|[A-Z]-?)?(\d{1,4}|[lI]\d?|\d[lIO]) ?[.,](?!\d{1,3}\b|\d{4}/) ?"),
    re.compile(r"\(?(\d{1,4}) ?\)\.? ?"),
    re.compile(rf"(\d{{1,3}}) ?(?={CAPITAL}|[“\"‘]|{PARTICLE}|{DITTO}|http|www)"),
)
_KEY = re.compile(r"\[([^\W\d][^\[\]]{1,30})\] ?")
_LETTER = re.compile(r"\(?([a-z]{1,2}|[A-Z])[.)] ")
_BULLET = re.compile("[•●▪■◦\uf0b7] ?")
_INLINE = re.compile(
    rf"(?<=[.;)] )(?=\[\d{{1,3}}\]|\d{{1,3}}\. {CAPITAL}\w+,? {CAPITAL})|(?<= )(?=\[\d{{1,3}}\](?: |$))"
)
_MISREAD = str.maketrans("lIO", "110")
_DAMAGED = re.compile(r"\S{1,5} ")
_LONGEST_SKIP = 4  # from one number to the next
_NEAR = 25  # rows
_FARTHEST = 600
_LATEST_START = 40

_Start = tuple[int, int, str | None]  # the place of a row, the end of its label, and the label


@dataclass(frozen=True, slots=True)
class _Mark:
    place: int
    number: int
    end: int  # of the label, in its row


def split_by_labels(rows: Sequence[Row]) -> Iterator[list[Entry]]:
    """The list as each kind of label would have it. It starts among the first rows."""
    first_end = next((place for place, row in enumerate(rows[:_LATEST_START]) if ends_list(row)), None)
    if first_end and not any(number_of(row) or row.text[0] in "[•" for row in rows[:first_end]):
        rows = rows[:first_end]
    for style in _STYLES:
        yield _numbered(rows, style)
    if len(parted := _parted(rows[: _LATEST_START * 2])) > len(rows[: _LATEST_START * 2]) + 1:
        yield from (_numbered(parted, style) for style in _STYLES[:2])
    yield _keyed(rows)
    yield _lettered(rows)
    yield _bulleted(rows)


def number_of(row: Row) -> tuple[int, int] | None:
    """The style of its label, and the number."""
    for style, pattern in enumerate(_STYLES):
        if match := pattern.match(row.text):
            return style, int(match[1].translate(_MISREAD))
    return None


def _parted(rows: Sequence[Row]) -> list[Row]:
    """For a list that is set as one paragraph."""
    return [replace(row, text=part.strip()) for row in rows for part in _INLINE.split(row.text) if part.strip()]


def _numbered(rows: Sequence[Row], style: re.Pattern[str]) -> list[Entry]:
    if not any(style.match(row.text) for row in rows[:_LATEST_START]):
        return []
    matches = ((place, style.match(row.text)) for place, row in enumerate(rows))
    marks = [_Mark(place, int(match[1].translate(_MISREAD)), match.end()) for place, match in matches if match]
    chain = _without_tail(_longest_chain(marks, rows), rows)
    chain = sorted(chain + _strays(marks, chain, rows), key=lambda mark: mark.place)
    chain = sorted(chain + list(_damaged(chain, rows)), key=lambda mark: mark.place)
    entries = _entries(rows, [(mark.place, mark.end, str(mark.number)) for mark in chain])
    return sorted(entries, key=lambda entry: int(entry.label or 0))


def _longest_chain(marks: list[_Mark], rows: Sequence[Row]) -> list[_Mark]:
    """Of rising numbers. A far step is taken only to what looks like a reference."""
    best: dict[int, tuple[float, int]] = {}  # for a number: the worth of a chain that ends in it, and that mark
    before: dict[int, int | None] = {}
    for index, mark in enumerate(marks):
        like = _likeness_at(mark, rows)
        choices: list[tuple[float, int | None]] = [(_cost_of_start(mark), None)] if mark.place < _LATEST_START else []
        for skip in range(1, _LONGEST_SKIP + 1):
            if found := best.get(mark.number - skip):
                distance = mark.place - marks[found[1]].place
                if (distance <= _NEAR and (skip == 1 or like >= WEAK)) or (distance <= _FARTHEST and like >= GOOD):
                    choices.append((found[0] - 0.4 * (skip - 1) - 0.5 * (distance > _NEAR), found[1]))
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
        is_heading = last.heading or last.bold > before.bold or last.size > 1.1 * before.size
        if not (is_heading or len(between) > 10 or any(ends_list(row) or interrupts_list(row) for row in between)):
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
            abs(near[each].place - near[number].place) < _NEAR for each in (number - 1, number + 1) if each in near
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
        if 0 < len(missing) < _LONGEST_SKIP and taken.isdisjoint(missing) and other.place - one.place < _NEAR:
            edges = rows[one.place].left, rows[other.place].left
            between = range(one.place + 1, other.place)
            places = [each for each in between if any(abs(rows[each].left - edge) < 5 for edge in edges)]
            if len(places) != len(missing):
                places = [each for each in places if number_of(rows[each]) or rows[each].text[0] in "[("]
            for place, number in zip(places, missing, strict=True) if len(places) == len(missing) else ():
                label = _DAMAGED.match(rows[place].text)
                yield _Mark(place, number, label.end() if label and not label[0][:3].isalpha() else 0)


def _keyed(rows: Sequence[Row]) -> list[Entry]:
    marks: list[_Start] = []
    for place, row in enumerate(rows):
        if place - (marks[-1][0] if marks else 0) > _LATEST_START * 2 or (marks and ends_list(row)):
            break
        if (key := _KEY.match(row.text)) and _likeness_at(_Mark(place, 0, key.end()), rows) >= WEAK:
            is_a_note = re.match(r"(?i)crossref|pubmed|online|accessed|google|internet|cited|available|doi|pm", key[1])
            marks += [] if is_a_note else [(place, key.end(), key[1])]
    return _entries(rows, marks)


def _lettered(rows: Sequence[Row]) -> list[Entry]:
    """As in a directive: a to z, then aa, bb and so on."""
    marks: list[_Start] = []
    for place, row in enumerate(rows):
        if place - (marks[-1][0] if marks else 0) > _NEAR // 2:
            break
        rounds, letter = divmod(len(marks), len(ascii_lowercase))
        if (label := _LETTER.match(row.text)) and label[1].lower() == ascii_lowercase[letter] * (rounds + 1):
            marks.append((place, label.end(), label[1]))
    are_initials = (
        sum(opens_with_person(row.text) for row in rows[: marks[-1][0] + 9]) > len(marks) + 1 if marks else True
    )
    return [] if len(marks) < 3 or (are_initials and rows[marks[0][0]].text[0] == "A") else _entries(rows, marks)


def _bulleted(rows: Sequence[Row]) -> list[Entry]:
    entries: list[Entry] = []
    marks = [
        (place, found.end(), None) for place, row in enumerate(rows[:_FARTHEST]) if (found := _BULLET.match(row.text))
    ]
    if marks and marks[0][0] < _NEAR // 5:
        for entry, (one, other) in zip(_entries(rows, marks), pairwise([*marks, marks[-1]]), strict=True):
            entries.append(entry)
            if other[0] - one[0] > len(entry.rows) + (rows[other[0]].page > rows[one[0]].page):
                break
    return entries


def _entries(rows: Sequence[Row], marks: Sequence[_Start]) -> list[Entry]:
    pitch = pitch_of(rows[marks[0][0] : marks[-1][0] + 3]) if marks else 0.0
    stops = [place for place, _, _ in marks[1:]]
    entries = []
    for (place, end, label), stop in zip(marks, [*stops, None], strict=False):
        first = replace(rows[place], text=rows[place].text[end:])
        following = rows[place + 1 : min(stop or len(rows), place + _FARTHEST)]
        entries.append(Entry(_own_rows(first, following, pitch, is_last=stop is None), label))
    return entries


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
        if (
            len(own) == MOST_ROWS
            or is_over
            or (missed and not row.placed)
            or missed > (_NEAR if is_last else _FARTHEST)
        ):
            break
    return tuple(own)


def _goes_on(above: Row, row: Row, pitch: float, *, is_last: bool) -> bool:
    is_open = not above.text.endswith(".")
    if not row.placed:
        return row.shares_region(above) or not above.text or (is_open and not is_last and len(above.text) < 100)
    if row.is_under(above):
        step = row.bottom - above.bottom
        return step < (1.35 if is_last else 1.9) * (pitch or 1.3 * row.em) and (
            row.size < 1.15 * above.size or not is_last
        )
    in_next_column = row.page > above.page or row.left > above.right
    return in_next_column and not differs_in_size(row, above.size) and (not is_last or (is_open and not row.bold))
