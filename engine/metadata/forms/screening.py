"""A quick look at a page, so that one without a form costs next to nothing."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice

from engine.metadata.forms.model import Cell, Form
from engine.reading.document import Line, Page

FEWEST_CLUES = 3
SHORTEST_CLUE = 10
MOST_LINES = 400
_LINES_BEFORE = 15  # room for a heading and short labels ahead of the first clue
_PLENTY = 8
_MOST_PLACES = 40  # of one clue
_DROPPED = bytes(byte for byte in range(128) if not chr(byte).isalnum() and chr(byte) != "\n")
_BEFORE_A_LABEL = re.compile(rb"(?:\n.{0,3}|\d[a-f]?)\Z")


def clues(cells: Iterable[Cell]) -> frozenset[bytes]:
    labels = (wording.label for cell in cells if cell.field for wording in cell.wordings)
    return frozenset(_solid(label)[:SHORTEST_CLUE] for label in labels if len(_solid(label)) >= SHORTEST_CLUE)


def screened(page: Page, forms: Sequence[Form], *, scanned: bool) -> tuple[Sequence[Line], list[Form]]:
    """The lines among which a form may stand, and the forms that it may be. Usually there are none."""
    text = _solid(f"\n{page.text}")
    present = [clue for clue in frozenset().union(*(form.clues for form in forms)) if clue in text]
    if len(present) < (needed := 2 if scanned else FEWEST_CLUES):
        return (), []
    places = [(place, clue) for clue in present for place in islice(_as_label(text, clue), _MOST_PLACES)]
    if len(page.lines) > MOST_LINES:
        first, found = _densest([(text.count(b"\n", 0, place) - 1, clue) for place, clue in places])
    else:
        first, found = 0, {clue for _, clue in places}
    if len(found) < needed:
        return (), []
    fewest = 0 if len(found) < _PLENTY else FEWEST_CLUES  # a poor scan shows too few to tell forms apart
    likely = [form for form in forms if len(form.clues & found) >= fewest]
    return page.lines[max(first - _LINES_BEFORE, 0) :][:MOST_LINES], likely


def _as_label(text: bytes, clue: bytes) -> Iterator[int]:
    """Where it starts a line or follows a number, as it seldom does in running text."""
    place = -1
    while (place := text.find(clue, place + 1)) >= 0:
        if _BEFORE_A_LABEL.search(text, max(place - 4, 0), place):
            yield place


def _densest(hits: Sequence[tuple[int, bytes]]) -> tuple[int, set[bytes]]:
    """The first line of the stretch with most clues, and those clues."""
    stretches = (
        (first, {clue for line, clue in hits if first <= line < first + MOST_LINES // 2}) for first, _ in sorted(hits)
    )
    return max(stretches, key=lambda stretch: len(stretch[1]), default=(0, set()))


def _solid(text: str) -> bytes:
    return text.encode("ascii", "ignore").lower().translate(None, _DROPPED)
