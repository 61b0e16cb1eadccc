"""Running heads and feet that a body keeps, because they come too seldom or are also the words of a heading."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import pairwise

from engine.reading.document import Line, Page

_FOLIO = re.compile(r"(?i)(?:page )?\d{1,4} ?(?:/|of|de) ?\d{1,4}|\(page number not for .*")
_DIGITS = re.compile(r"\d+")
_MARGIN, _OUTER_MARGIN = 0.1, 0.075  # of the page's height
_CLEAR = 2.4  # in font sizes, from one line to the next
_DEEPEST = 2.6  # in font sizes, from the first line of a head to its last


def leftover_heads(pages: Sequence[Page]) -> set[int]:
    """The id of each of their lines."""
    margins = [[line for line in page.lines if _in_margin(line, page)] for page in pages]
    seen = Counter(key for lines in margins for key in set(map(_key, lines)))
    again = {key for key, count in seen.items() if count > 1 and len(key[0]) > 16 and "doi" not in key[0][:20]}
    return {id(line) for lines in margins for line in lines if _key(line) in again or _FOLIO.fullmatch(line.text)}


def outlying(page: Page) -> Iterator[Line]:
    """The lines at the very top or foot that stand clear of the text. On one page, nothing else shows a head."""
    placed = [(line.box[3], line) for line in page.lines if line.box and not line.turned]
    for depths in (placed, [(page.height - bottom, line) for bottom, line in placed]):
        ordered = sorted(depths, key=lambda each: each[0])
        for count, ((depth, line), (next_depth, next_line)) in enumerate(pairwise(ordered), 1):
            if depth > _OUTER_MARGIN * page.height or depth - ordered[0][0] > _DEEPEST * line.size:
                break
            if next_depth - depth > _CLEAR * min(line.size, next_line.size) > 0:
                yield from (each for _, each in ordered[:count])
                break


def _in_margin(line: Line, page: Page) -> bool:
    return bool(line.box and not _MARGIN * page.height < line.box[3] < (1 - _MARGIN) * page.height)


def _key(line: Line) -> tuple[str, int]:
    return _DIGITS.sub("", line.text), round(line.box[3] / 4) if line.box else 0
