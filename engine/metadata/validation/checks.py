"""The checks that a specification can name. Each gives a value a score from 0 to 1."""

import re
from dataclasses import dataclass
from typing import Protocol

import regex

from engine.metadata.validation.measures import number_shape
from engine.metadata.validation.reference import Reference
from engine.metadata.values.dates import find_dates

_PATTERN_SECONDS = 0.05
_NAME_PART = re.compile(r"(?:[^\W\d_]{1,30}\.?['’-]?){1,5}+,?")
_PARTICLES = re.compile(r"(?:de|del|della|la|las|los|le|y|van|von|der|den|ten|ter|da|das|di|do|dos|du|bin|ibn|al|el)")
_LOWER_WORD = re.compile(r"\b[a-z]{3,}\b")
_DIGIT = re.compile(r"\d")


@dataclass(frozen=True, slots=True)
class Subject:
    text: str
    words: list[str]
    reference: Reference


class Check(Protocol):
    def __call__(self, subject: Subject, /) -> float: ...


def not_empty(subject: Subject) -> float:
    return float(bool(subject.words))


@dataclass(frozen=True, slots=True)
class LengthWithin:
    least: float
    most: float

    def __call__(self, subject: Subject) -> float:
        return float(self.least <= len(subject.words) <= self.most)


@dataclass(frozen=True, slots=True)
class UsualLength:
    kind: str

    def __call__(self, subject: Subject) -> float:
        spread, length = subject.reference.spreads[self.kind, "length"], len(subject.words)
        return 2 * min(spread.share_up_to(length), spread.share_from(length))


@dataclass(frozen=True, slots=True)
class Dictionary:
    kind: str | None
    more_words: frozenset[str]

    def __call__(self, subject: Subject) -> float:
        rate = subject.reference.dictionary_rate(subject.words, self.more_words)
        return 2 * subject.reference.spreads[self.kind, "dictionary"].share_up_to(rate) if self.kind else rate


@dataclass(frozen=True, slots=True)
class Phrases:
    kind: str
    length: int

    def __call__(self, subject: Subject) -> float:
        rate = subject.reference.phrase_rate(self.kind, subject.words, self.length)
        return 2 * subject.reference.spreads[self.kind, f"phrases {self.length}"].share_up_to(rate)


@dataclass(frozen=True, slots=True)
class Likeness:
    kinds: tuple[str, ...]

    def __call__(self, subject: Subject) -> float:
        return sum(map(subject.reference.likeness(subject.text).__getitem__, self.kinds))


def title_edges(subject: Subject) -> float:
    return min(subject.reference.title_edges(subject.text))


@dataclass(frozen=True, slots=True)
class Pattern:
    pattern: regex.Pattern[str]
    wanted: bool

    def __call__(self, subject: Subject) -> float:
        try:
            return float(bool(self.pattern.search(subject.text, timeout=_PATTERN_SECONDS)) == self.wanted)
        except TimeoutError:
            return 0.0


@dataclass(frozen=True, slots=True)
class DateShape:
    earliest: float
    latest: float

    def __call__(self, subject: Subject) -> float:
        """Full marks where at least half of the text is dates."""
        dates = list(find_dates(subject.text))
        if not dates or not all(self.earliest <= date.year <= self.latest for date in dates):
            return 0.0
        return 2 * sum(len(date.text) for date in dates) / len(subject.text)


def name_shape(subject: Subject) -> float:
    """Two to five capitalised words or initials, in either order, and any particles."""
    parts = [part for part in subject.text.split() if not _PARTICLES.fullmatch(part)]
    if not any(len(word) > 1 for word in subject.words):
        return 0.0
    faults = sum(part.islower() or not _NAME_PART.fullmatch(part.strip('()"“”')) for part in parts)
    return 0.4 ** (faults + (len(subject.words) < 2) + max(len(parts) - 5, 0))


def number_like(subject: Subject) -> float:
    """Full marks for a shape that the catalog has, and nearly full for anything else short that has a digit."""
    if not _DIGIT.search(subject.text):
        return 0.0
    (familiar,) = subject.reference.number_shapes.holds([number_shape(subject.text)])
    faults = len(_LOWER_WORD.findall(subject.text)) + max(subject.text.count(" ") - 6, 0) + (len(subject.text) < 3)
    return (1.0 if familiar else 0.9) * 0.6**faults
