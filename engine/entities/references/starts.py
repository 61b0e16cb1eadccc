"""Where the entries of a list without labels start: by indents, by spacing, by paragraphs or by wording."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise

from engine.entities.references.likeness import (
    has_source,
    has_year,
    opens_like_reference,
    opens_with_date,
    opens_with_person,
)
from engine.entities.references.row import Row

DEEPEST_INDENT = 7.5  # in ems
_LEAST_INDENT, _TINY_INDENT = 0.4, 0.2
_WIDE_STEP, PARTING_STEP = 1.15, 2.6  # in pitches
_LONGEST_LINE = 140  # letters; more is a whole paragraph
_UNFINISHED = re.compile(r"(?:[,&:;–-]|\b(?:and|[Ii]n|of|the|by|for)|(?<!D\.)(?<!U\.)(?<!N\.)(?<!S\.)\b[A-Z]\.)$")
_FINISHED = re.compile(r"(?:[.\d)\]]|/\S*)$")

Starts = list[bool | None]  # for each row, whether an entry starts with it; None where its wording must decide


def ways_to_start(rows: Sequence[Row], pitch: float) -> Iterator[Starts]:
    """The most reliable first. A way of which the list shows no sign is left out."""
    if pitch:
        if not _shows(hanging := _by_indent(rows, pitch, 1)):
            hanging = _by_indent(rows, pitch, _LEAST_INDENT / _TINY_INDENT)
        yield from filter(_shows, (hanging, _by_spacing(rows, pitch), _by_indent(rows, pitch, -1)))
    yield _by_region(rows)
    yield [None] * len(rows)


def _shows(starts: Starts) -> bool:
    return sum(map(bool, starts[:60])) >= len(starts[:60]) / 15


def starts_by_wording(entry: Sequence[Row], row: Row) -> bool:
    """Whether the entry so far is whole, and the row opens another."""
    if not opens_like_reference(row.text) or _UNFINISHED.search(entry[-1].text[-8:]):
        return False
    text = " ".join(each.text for each in entry)
    if not (has_year(text) or "http" in text):
        return False
    if opens_with_person(row.text):
        return True
    return bool(_FINISHED.search(text[-60:])) and (opens_with_date(row.text) or has_source(text))


def _by_region(rows: Sequence[Row]) -> Starts:
    are_blocks = not rows[0].placed and any(len(row.text) > _LONGEST_LINE for row in rows[:20])
    starts: Starts = [None]
    for above, row in pairwise(rows):
        is_apart = row.page != above.page or (row.placed and not row.is_under(above))
        starts.append(None if is_apart else are_blocks or row.region != above.region)
    return starts


def _by_spacing(rows: Sequence[Row], pitch: float) -> Starts:
    steps = (row.bottom - above.bottom if row.is_under(above) else None for above, row in pairwise(rows))
    return [None, *(step > _WIDE_STEP * pitch if step else None for step in steps)]


def _by_indent(rows: Sequence[Row], pitch: float, scale: float) -> Starts:
    """Hanging, or with a negative scale of the first line. A row is compared with the one above, as a scan is askew."""
    starts: Starts = []
    for column in _columns(rows, pitch):
        shifts = [scale * (row.left - above.left) / row.em for above, row in pairwise(column)]
        first = next((shift for shift in shifts if abs(shift) > _LEAST_INDENT), None)
        starts.append(None if first is None else first > 0)
        for shift in shifts:
            starts.append(starts[-1] if abs(shift) <= _LEAST_INDENT else shift < 0)
    return starts


def _columns(rows: Sequence[Row], pitch: float) -> Iterator[Sequence[Row]]:
    start = 0
    for place, (above, row) in enumerate(pairwise(rows), 1):
        is_near = (
            row.bottom - above.bottom <= PARTING_STEP * pitch and abs(row.left - above.left) <= DEEPEST_INDENT * row.em
        )
        if not (is_near and row.is_under(above)):
            yield rows[start:place]
            start = place
    yield rows[start:]
