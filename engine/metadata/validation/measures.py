"""What is usual for a kind of value: its length, and how many of its words and phrases the catalog knows."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import pairwise

from engine.metadata.validation.linear import Hashes, hashed

MEASURES = ("length", "dictionary", "phrases 1", "phrases 2")
QUANTILES = 1000
_LETTERS = re.compile(r"[^\W\d_]+")
_DIGITS = re.compile(r"\d+")


@dataclass(frozen=True, slots=True)
class Spread:
    """A measure's values in the catalog, as evenly spaced quantiles."""

    quantiles: list[float]

    def share_up_to(self, value: float) -> float:
        return bisect_right(self.quantiles, value + 1e-6) / len(self.quantiles)

    def share_from(self, value: float) -> float:
        return 1 - bisect_left(self.quantiles, value - 1e-6) / len(self.quantiles)


def spelled(parts: list[str]) -> list[str]:
    """The words that a dictionary could hold: not numbers, initials or the shortest abbreviations."""
    return [part for part in parts if len(part) > 2 and part.isalpha()]


def phrases(kind: str, parts: list[str], length: int) -> list[int]:
    runs: Iterable[str] = parts if length == 1 else map(" ".join, pairwise(parts))
    return list(hashed([f"{kind} {run}" for run in runs]))


def letter_triples(word: str) -> list[str]:
    edged = f" {word} "
    return [edged[at : at + 3] for at in range(len(word))]


def is_spelt_like_a_word(word: str, triples: frozenset[str]) -> bool:
    """A long word may have a rare run of letters where its parts meet."""
    return sum(triple not in triples for triple in letter_triples(word)) <= len(word) // 7


def number_shape(number: str) -> int:
    """The same for "HSB/600/R-97" and "QX/12/AB-3"."""
    return next(iter(hashed([_DIGITS.sub("9", _LETTERS.sub("A", number.encode(errors="replace").decode()))])))


def rate(items: list[int], known: Hashes) -> float:
    return sum(known.holds(items)) / len(items) if items else 1.0
