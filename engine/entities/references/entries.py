"""An entry of a list, and its text from its rows."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from statistics import median

from engine.entities.references.row import Row
from engine.metadata.values.hyphenation import unbroken

MOST_ROWS = 40  # of one entry
_ADDRESS = re.compile(r"(?i)https?:|ftp:|www\.|\b10\.\d{4,5}(?:/|$)|doi(?:\.org/|:)10\.$|^\(?(?:https?|10\.)$")
_REST_OF_ADDRESS = re.compile(r"[^\s]*(?:\w[/_=?%#]|/\w|\w\.\w|\w-\w+-)")
_NEW_MATTER = re.compile(
    r"(?i)[(\[]|https?:|www\.(?<!/www\.)|doi\b|pmid|pmcid|accessed|retrieved|last\b|issn|isbn|url\b"
)


@dataclass(frozen=True, slots=True)
class Entry:
    rows: tuple[Row, ...]  # without the label
    label: str | None = None

    @property
    def rough_text(self) -> str:
        """Quick, and good enough to judge it by."""
        return " ".join(row.text for row in self.rows)

    @property
    def indent(self) -> float:
        """Of the second row, in points."""
        first, second = self.rows[0], self.rows[:2][-1]
        return second.left - first.left if second.is_under(first) else 0.0

    @property
    def hangs(self) -> bool:
        return self.indent > self.rows[0].em / 5

    @property
    def text(self) -> str:
        lines: list[str] = []
        for row in self.rows:
            if lines and row.text and _is_broken(lines[-1], row.text):
                lines[-1] += row.text
            elif row.text:
                lines.append(row.text)
        return unbroken(lines)


def _is_broken(above: str, below: str) -> bool:
    """Whether an address or a range goes on in the next row, with no space."""
    end, start = above.rpartition(" ")[2], below.partition(" ")[0]
    if not _ADDRESS.search(end):
        return end[-1:] in "–—/" and len(end) > 1
    if end.endswith(("//", ":")):
        return True
    if _NEW_MATTER.match(start) or end.endswith((",", ";", ">", ").", "]")):
        return False
    if end.endswith(("-", "_", "=", "?", "&", "%")) or _REST_OF_ADDRESS.match(start):
        return True
    if re.fullmatch(r"(?:19|20)\d\d[a-z]?\.", start):
        return False
    is_a_word = start[0].isupper() and start.rstrip(".,").isalpha()
    return (start == below or end.endswith("/") or bool(re.fullmatch(r"[a-z]{2,4}[.,]|\d+\.", start))) and not is_a_word


def pitch_of(rows: Sequence[Row]) -> float:
    """The distance from one row of an entry to the next: nearly the least that is met."""
    steps = sorted(
        below.bottom - above.bottom
        for above, below in pairwise(rows[:120])
        if below.is_under(above) and below.bottom - above.bottom > 0.7 * below.em
    )
    return steps[len(steps) // 4] if steps else 0.0


def size_of(rows: Sequence[Row]) -> float:
    return median(row.size for row in rows) if rows else 0.0


def differs_in_size(row: Row, size: float) -> bool:
    return abs(row.size - size) > 0.11 * size
