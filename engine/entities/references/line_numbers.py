"""Leaving out the numbers of a manuscript's lines."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise

from engine.reading.document import Line

_LEADING_NUMBER = re.compile(r"(\d{1,4})(?: |$)")
_FEWEST = 4  # on a page
_FEWEST_PAGES = 3
_STEPS = {1: 0.3, 5: 0.06}  # from one number to the next, and the least share of a page's lines that they then are


def without_line_numbers(pages: list[list[Line]]) -> list[list[Line]]:
    """Many pages must have them, since one page of short numbered entries looks the same."""
    numbered = [_numbered(lines) for lines in pages]
    if not _is_manuscript([place for place, found in enumerate(numbered) if found], len(pages)):
        return pages
    return [list(_without(lines, places or _numbered(lines, 2))) for lines, places in zip(pages, numbered, strict=True)]


def _is_manuscript(numbered: list[int], count: int) -> bool:
    """Half of its pages are numbered, or most of the first ones: the figures and tables at its end are not."""
    from_the_start = len(numbered) >= _FEWEST_PAGES and numbered[0] <= 1 and len(numbered) > 0.7 * numbered[-1]
    return from_the_start or len(numbered) >= max(count / 2, 2)


def _numbered(lines: list[Line], fewest: int = 0) -> set[int]:
    """The places of the lines that are such a number, or start with one."""
    found = [(place, int(match[1])) for place, line in enumerate(lines) if (match := _LEADING_NUMBER.match(line.text))]
    found = _outside_text(found, lines)
    for step, share in _STEPS.items():
        pairs = pairwise(each for each in found if each[1] % step == 0)
        places = {place for one, other in pairs if other[1] - one[1] == step for place, _ in (one, other)}
        if len(places) >= (fewest or max(_FEWEST, share * len(lines))):
            return places
    return set()


def _outside_text(found: list[tuple[int, int]], lines: list[Line]) -> list[tuple[int, int]]:
    """Unlike the cells of a table, and the labels of a list."""
    places = {place for place, _ in found}
    boxes = [line.box for place, line in enumerate(lines) if line.box and place not in places]
    if len(boxes) < _FEWEST or not found:
        return found
    left, right = sorted(box[0] for box in boxes)[len(boxes) // 8], max(box[2] for box in boxes)
    return [each for each in found if (box := lines[each[0]].box) and not left - 2 < box[0] < right]


def _without(lines: list[Line], places: set[int]) -> Iterator[Line]:
    for place, line in enumerate(lines):
        if place not in places:
            yield line
        elif rest := line.text.partition(" ")[2].strip():
            second = line.words[1].box if len(line.words) > 1 else None
            yield replace(line, text=rest, box=(second[0], *line.box[1:]) if second and line.box else line.box)
