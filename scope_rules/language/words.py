"""The form in which phrases are compared: whole words, with no case, accents or punctuation."""

import re
from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

from rapidfuzz import fuzz

from engine.metadata import vocabulary

_SHORTEST_FUZZY = 6  # letters; a shorter phrase is one slip away from too many words


class Phrase(NamedTuple):
    text: str
    words: tuple[str, ...]
    capitals: str = ""  # an abbreviation in it, which counts only as it is written: "DOE", and not "doe"


def fold(text: str) -> list[str]:
    return vocabulary.words(text, ampersand="")


@lru_cache(maxsize=50_000)
def phrase_of(text: str) -> Phrase:
    return Phrase(text, tuple(fold(text)))


def abbreviation(text: str) -> Phrase:
    return phrase_of(text)._replace(capitals=text)


class Words:
    """A text, folded once so that many phrases can be looked up in it."""

    def __init__(self, text: str) -> None:
        words = fold(text)
        self._text = text
        self._distinct = set(words)
        self._spaced = f" {' '.join(words)} "

    def __bool__(self) -> bool:
        return bool(self._distinct)

    def has(self, phrase: tuple[str, ...]) -> bool:
        return bool(phrase) and self._distinct.issuperset(phrase) and f" {' '.join(phrase)} " in self._spaced

    def first_of(self, phrases: Iterable[Phrase]) -> str | None:
        could_hold = self._distinct.issuperset  # tried first, since a variable can have a thousand values
        for text, words, capitals in phrases:
            if could_hold(words) and self.has(words) and (not capitals or self._prints(capitals)):
                return text
        return None

    def like(self, phrases: Iterable[Phrase], likeness: float) -> str | None:
        """The words that come close to one of the phrases, as a misreading or a misspelling does."""
        for phrase in phrases:
            wanted = " ".join(phrase.words)
            if len(wanted) >= _SHORTEST_FUZZY and (found := self._closest(wanted, likeness)):
                return found
        return None

    def _closest(self, wanted: str, likeness: float) -> str | None:
        text = self._spaced.ljust(len(wanted) + 1)  # or the text would be looked for in the phrase
        # A window is as long as the phrase, so a word that was split or shortened scores lower there than it should.
        window = fuzz.partial_ratio_alignment(wanted, text, score_cutoff=likeness - 10)
        if window is None:
            return None
        starts = {text.rfind(" ", 0, window.dest_start + 1), text.find(" ", window.dest_start)}
        ends = {text.rfind(" ", 0, window.dest_end + 1), text.find(" ", window.dest_end - 1)}
        spans = sorted(text[start:end].strip() for start in starts for end in ends if 0 <= start < end)
        closest = max(spans, key=lambda span: fuzz.ratio(wanted, span), default="")
        return closest if fuzz.ratio(wanted, closest) >= likeness else None

    def _prints(self, capitals: str) -> bool:
        return re.search(rf"(?<![^\W_]){re.escape(capitals)}(?![^\W_])", self._text) is not None
