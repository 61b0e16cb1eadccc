"""Running heads that are known by their page numbers: they stand too low, or come too seldom, to be known otherwise."""

import re
from collections import defaultdict

from engine.reading.document import Line, Page

_LOWEST = 0.2  # of the page's height
_LEVEL, _CLEAR = 4, 6  # points: between the lines of one row, and under a head
_NUMBER_FIRST, _NUMBER_LAST = re.compile(r"(\d{1,5})(?: |$)"), re.compile(r"(?:^| )(\d{1,5})$")
_COUNTS_OTHER_THINGS = re.compile(r"(?i)\b(?:fig\w*\.?|tab\w+|cuadro|chapter|part|section|plate|exhibit|step) \d+$")


def numbered_heads(pages: tuple[Page, ...]) -> list[Line]:
    """The top rows of most pages, where they are at one height and have the page's number at an end."""
    alike: dict[tuple[int, int], list[tuple[list[Line], bool]]] = defaultdict(list)
    for page in pages:
        row = _top_row(page)
        text = " ".join(line.text for line in row)
        if row and row[0].box and not _COUNTS_OTHER_THINGS.search(text):
            for found in filter(None, (_NUMBER_FIRST.match(text), _NUMBER_LAST.search(text))):
                if found[1] != text or found.re is _NUMBER_LAST:
                    key = int(found[1]) - page.number, round(row[0].box[3] / (2 * _LEVEL))
                    alike[key].append((row, found.re is _NUMBER_LAST))
    rows = max(alike.values(), key=len, default=[])
    are_heads = len(rows) >= max(2, 0.6 * (len(pages) - 1)) and any(is_last for _, is_last in rows)
    return [line for row, _ in rows for line in row] if are_heads else []


def _top_row(page: Page) -> list[Line]:
    """From left to right, if it stands clear of what is under it."""
    placed = [(line.box, line) for line in page.lines if line.box and not line.turned]
    bottom = min((box[3] for box, _ in placed), default=page.height)
    below = min((box[1] for box, _ in placed if box[3] > bottom + _LEVEL), default=0)
    if bottom > _LOWEST * page.height or below - bottom < _CLEAR:
        return []
    row = sorted((each for each in placed if each[0][3] <= bottom + _LEVEL), key=lambda each: each[0])
    return [line for _, line in row] if len(row) <= 3 else []
