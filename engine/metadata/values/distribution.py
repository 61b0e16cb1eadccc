"""Distribution statements, mended against a list of their standard wordings as in Flynn (2014)."""

import re
from dataclasses import dataclass
from functools import cache

from rapidfuzz import fuzz

from engine.metadata.vocabulary import entries, squeezed, words

_LEAST_LIKENESS = 88
_SLACK = 8  # characters by which the ends of a rough match may miss those of the wording
_LONGEST = 1000
# A few letters that turn the sense round are never a misreading to mend.
_TELLING = frozenset(("not", "non", "limited", "unlimited", "classified", "unclassified", "unauthorized", "unapproved"))
_RESTRICTION = re.compile(
    r"(?i)\b(?:authorized to|limited to|is limited|as directed|not approved|official use|statement [B-FX]\b)"
)


@dataclass(frozen=True, slots=True)
class Wording:
    standard: str
    start: int
    end: int


def find_wording(line: str) -> Wording | None:
    """The longest standard wording that the line holds, more or less."""
    lowered = line[:_LONGEST].lower()
    return next(filter(None, (_aligned(standard, lowered) for standard in _standards())), None)


def read_distribution(text: str) -> str:
    """What goes before and after the standard wording, such as a reason or an office, stays as printed."""
    line = " ".join(text.split())
    if not (found := find_wording(line)):
        return line
    rest = line[found.end :]
    return f"{line[: found.start]}{found.standard}{rest if words(rest) else '.'}"


def restricts(statement: str) -> bool:
    """It keeps the publication from the public."""
    return _RESTRICTION.search(statement) is not None


@cache
def _standards() -> list[str]:
    return sorted(entries("distribution_statements"), key=len, reverse=True)


def _aligned(standard: str, line: str) -> Wording | None:
    rough = fuzz.partial_ratio_alignment(standard.lower(), line, score_cutoff=_LEAST_LIKENESS - 12)
    if rough is None:
        return None
    spans = [word.span() for word in re.finditer(r"\w+", line)]
    starts = [start for start, _ in spans if abs(start - rough.dest_start) <= _SLACK]
    ends = [end for _, end in spans if abs(end - rough.dest_end) <= _SLACK]
    wanted = squeezed(standard)
    scored = ((fuzz.ratio(wanted, squeezed(line[start:end])), start, end) for start in starts for end in ends)
    likeness, start, end = max(scored, default=(0, 0, 0))
    if likeness < _LEAST_LIKENESS or _turns_the_sense(standard, line[start:end]):
        return None
    return Wording(standard, start, end)


def _turns_the_sense(standard: str, printed: str) -> bool:
    wanted, found = set(words(standard)), set(words(re.sub(r"\bun[ -]+", "un", printed)))
    return not _TELLING.isdisjoint(found - wanted) or "not" in wanted - found
