"""Mending a cell's misread words from the rest of the report, which prints its title and names again."""

import re
from collections import Counter
from functools import cache

from rapidfuzz import process
from rapidfuzz.distance import Levenshtein

from engine.metadata.corporate.authorities import federal_authorities
from engine.metadata.corporate.body_index import own_name
from engine.reading.document import Page

_WORD = re.compile(r"[^\W\d_]+")
_SHORTEST = 5  # letters
_LONG = 9
_LONGEST_RUN = 80
_LONGEST_TEXT = 60_000
_SMALL_WORDS = frozenset(("of", "and", "for", "the", "in", "on"))


class Speller:
    def __init__(self, elsewhere: str) -> None:
        self._counts = Counter(_WORD.findall(elsewhere[:_LONGEST_TEXT].lower()))
        self._known = {word for word, count in self._counts.items() if count > 1} | _words_of_bodies()

    def mended(self, text: str) -> str:
        return _WORD.sub(lambda word: self._mended(word[0]), text)

    def _mended(self, word: str) -> str:
        """Only a word that is printed nowhere else is in doubt."""
        lower = word.lower()
        if len(word) < _SHORTEST or len(lower) != len(word) or lower in self._counts or lower in self._known:
            return word
        if len(word) <= _LONGEST_RUN and re.search("[a-z]{3}[A-Z]", word) and (parts := self._parted(word)):
            return " ".join(parts)
        most = 1 if len(word) < _LONG else 2
        near = process.extract(lower, self._known, scorer=Levenshtein.distance, score_cutoff=most, limit=2)
        if len(near) != 1 or not _may_be_misread(lower, right := near[0][0]):
            return word
        if len(word) < _LONG and self._counts[right] < 2:  # many a town or person is one letter from a body's name
            return word
        return right.upper() if word.isupper() else right.capitalize() if word[0].isupper() else right

    def _parted(self, word: str) -> list[str]:
        """The known words that were run together; none, if it is not wholly made of them."""
        for end in range(min(len(word), 20), 1, -1):
            if word[:end].lower() in _SMALL_WORDS or (end > 3 and word[:end].lower() in self._known):
                rest = self._parted(word[end:]) if word[end:] else []
                return [word[:end], *rest] if rest or not word[end:] else []
        return []


def is_scan(page: Page) -> bool:
    """Read by OCR: now, or by whoever laid text behind its picture."""
    areas = ((right - left) * (bottom - top) for left, top, right, bottom in page.pictures)
    return page.ocr or sum(areas) > 0.8 * page.width * page.height


def _may_be_misread(word: str, right: str) -> bool:
    """Not a mere change of ending or beginning, which makes another word."""
    return word[-1] == right[-1] and word[0] == right[0] and word[:-1] not in right[:-2]


@cache
def _words_of_bodies() -> frozenset[str]:
    return frozenset(_WORD.findall(" ".join(map(own_name, federal_authorities().bodies)).lower()))
