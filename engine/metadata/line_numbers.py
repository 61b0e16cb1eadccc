"""The numbers of a manuscript's lines, told from a whole document or from one page."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise

from engine.reading.document import Line

LEADING_NUMBER = re.compile(r"(\d{1,4})(?: ([a-z]{2})?|$)")  # the second group: a sentence goes on after it
_MARGIN = 72  # points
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
    found = [(place, int(match[1])) for place, line in enumerate(lines) if (match := LEADING_NUMBER.match(line.text))]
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


def without_numbers_in_the_margin(lines: list[Line]) -> list[Line]:
    """Those of a draft for comment, told from one page."""
    alone = [line.box for line in lines if line.box and line.text.isdecimal() and line.box[2] < _MARGIN]
    are_aligned = len(alone) >= 5 and max(box[2] for box in alone) - min(box[2] for box in alone) <= 3
    if not (are_aligned or _are_numbered_in_mid_sentence(lines)):
        return lines
    edge = alone[0][2] if are_aligned else _MARGIN
    kept = []
    for line in lines:
        number, _, rest = line.text.partition(" ")
        if not (line.box and number.isdecimal() and line.box[0] < edge):
            kept.append(line)
        elif rest:
            kept.append(replace(line, text=rest, measured=line.measured[1:]))
    return kept


def _are_numbered_in_mid_sentence(lines: list[Line]) -> bool:
    """The numbers were read as part of their lines. Those of a list would not break into its sentences."""
    found = [
        start for line in lines if line.box and line.box[0] < _MARGIN and (start := LEADING_NUMBER.match(line.text))
    ]
    rising = [lower for upper, lower in pairwise(found) if int(lower[1]) == int(upper[1]) + 1]
    return 2 * len(found) > len(lines) and sum(bool(start[2]) for start in rising) >= 5


def are_numbered_in_any_order(lines: list[Line]) -> bool:
    """For the lines around a figure or a table, whose reading order is not to be trusted."""
    numbers = sorted(int(found[1]) for line in lines if (found := LEADING_NUMBER.match(line.text)))
    return sum(later - earlier == 1 for earlier, later in pairwise(numbers)) >= max(_FEWEST, 0.4 * len(lines))
