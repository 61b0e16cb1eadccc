"""Lines that are in reading order, gathered into paragraphs by their spacing, type and indents."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

from engine.reading.document import Box

_SINGLE_SPACING = 1.55  # in font sizes, from line to line
_SENTENCE_ENDS = (".", "?", "!", ":", "”", '"')


@dataclass(slots=True)
class Placed:
    """All that ordering needs of a line."""

    index: int
    text: str
    box: Box
    size: float
    bold: bool


def paragraphs_of(lines: Sequence[Placed]) -> list[list[Placed]]:
    regions = [[line] for line in lines[:1]]
    widest = _widest_spacing(lines)
    for last, line in pairwise(lines):
        if _continues(last, line, widest):
            regions[-1].append(line)
        else:
            regions.append([line])
    return regions


def _widest_spacing(lines: Sequence[Placed]) -> float:
    """Of the lines within a paragraph: more on a page whose running text is double-spaced."""
    pairs = ((last, line) for last, line in pairwise(lines) if len(last.text) > 50 and last.size > 0)
    spacings = Counter((line.box[3] - last.box[3]) * 10 // last.size for last, line in pairs)
    usual, count = max(spacings.items(), key=lambda each: each[1], default=(0, 0))
    return max(_SINGLE_SPACING, usual / 10 + 0.25) if count >= 4 and usual < 26 else _SINGLE_SPACING


def _continues(last: Placed, line: Placed, widest_spacing: float) -> bool:
    (last_left, _, last_right, last_bottom), (left, _, right, bottom), size = last.box, line.box, line.size
    below = 0.3 * size < bottom - last_bottom < widest_spacing * size and left < last_right and last_left < right
    if not below or abs(last.size - size) > 0.12 * size:
        return False
    # The weight of a full line of running text may be that of a few stressed words.
    if last.bold != line.bold and (len(last.text) < 50 or last_right < right - 4 * size):
        return False
    indented = 0.8 * size < left - last_left < 6 * size and right > last_right - size
    cut_short = last_right < right - 8 * size and abs(left - last_left) < size
    return not ((indented or cut_short) and last.text.endswith(_SENTENCE_ENDS))
