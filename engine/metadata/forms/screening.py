"""A quick look at a page, so that one without a form costs next to nothing."""

from collections.abc import Collection, Iterable, Sequence

from engine.metadata.forms.model import Cell
from engine.reading.document import Line, Page

FEWEST_CLUES = 3
SHORTEST_CLUE = 10
MOST_LINES = 400
_LINES_BEFORE = 15  # room for a heading and short labels ahead of the first clue
_NOT_ALPHANUMERIC = bytes(byte for byte in range(128) if not chr(byte).isalnum())


def clues(cells: Iterable[Cell]) -> frozenset[bytes]:
    labels = (wording.label for cell in cells if cell.field for wording in cell.wordings)
    return frozenset(_solid(label[:SHORTEST_CLUE]) for label in labels if len(label) >= SHORTEST_CLUE)


def likely_lines(page: Page, sought: Collection[bytes]) -> Sequence[Line]:
    """None, or those among which a form may stand: of a very long page, the stretch with most clues."""
    text = _solid(page.text)
    present = [clue for clue in sought if clue in text]
    if len(present) < FEWEST_CLUES:
        return ()
    if len(page.lines) <= MOST_LINES:
        return page.lines
    solid = (_solid(line.text) for line in page.lines)
    hits = [(index, clue) for index, line in enumerate(solid) for clue in present if clue in line][:MOST_LINES]
    first = max(
        (index for index, _ in hits),
        key=lambda start: len({clue for index, clue in hits if start <= index < start + MOST_LINES // 2}),
        default=0,
    )
    return page.lines[max(first - _LINES_BEFORE, 0) :][:MOST_LINES]


def _solid(text: str) -> bytes:
    return text.encode("ascii", "ignore").lower().translate(None, _NOT_ALPHANUMERIC)
