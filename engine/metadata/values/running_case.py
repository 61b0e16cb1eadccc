"""How a document's own sentences write a word or a phrase."""

import re
from collections import Counter
from collections.abc import Iterator
from functools import cached_property

from engine.metadata.validation.usual_case import CASES, LOWER, UPPER, Word, case_of

_MOST_CHARACTERS = 30_000
_MOST_PLACES = 40  # where a word is looked at
_AROUND = 8  # characters
_LOWER_WORD = re.compile(r"[ (-][a-záéíóúñ]{4}(?<!with|from|para)")
_SHOUTED = re.compile(r"[A-Z]{5}")
_SHORTEST_CITATION = 6  # words; a shorter title may be a name
_WEIGHT = 2000  # of a unanimous document against the catalog's odds


class RunningText:
    """Nothing is scanned until it is asked."""

    def __init__(self, text: str, title: str = "") -> None:
        self._whole, self._title = text, title.lower().split()

    @cached_property
    def _text(self) -> str:
        """Headings and citations of the title capitalise ordinary words, so they are left out."""
        lines = self._whole[:_MOST_CHARACTERS].replace("İ", "I").splitlines()  # its lower case is two characters
        text = " ".join([line.strip() if _LOWER_WORD.search(line) else "." for line in lines])
        if len(self._title) < _SHORTEST_CITATION:
            return text
        title = " ".join(self._title)
        for cited in [text[at : at + len(title)] for at in _places(text.lower(), title)]:
            text = text if _LOWER_WORD.search(cited) else text.replace(cited, ".")
        return text

    @cached_property
    def _lowered(self) -> str:
        return self._text.lower()

    def is_name(self, first: str, between: str, last: str) -> bool:
        """Whether two words are capitalised together again and again. Once may be a citation of the title."""
        capitalised = self._text.count(first.capitalize() + between.lower() + last.capitalize())
        return capitalised > 1 and capitalised > 2 * self._text.count((first[1:] + between + last).lower())

    def spelling(self, word: Word) -> str | None:
        """Its commonest form, if that is neither plain lower case nor a plain capitalised word."""
        return next((form for form, _ in Counter(self._uses(word)).most_common(1) if case_of(form) == UPPER), None)

    def weights(self, word: Word) -> list[float]:
        """For each of CASES, a factor for its chance."""
        votes = Counter(map(case_of, self._uses(word)))
        return [float(_WEIGHT ** (votes[case] / (votes.total() + 1))) for case in CASES]

    def _uses(self, word: Word) -> Iterator[str]:
        """The word as it is written, except where it opens a sentence or stands among capitals."""
        text, wanted = self._text, word.text.lower()
        for start in _places(self._lowered, wanted):
            end = start + len(wanted)
            before, form, after = text[max(start - _AROUND, 0) : start], text[start:end], text[end : end + _AROUND]
            if before[-1:].isalnum() or after[:1].isalnum():
                continue
            is_inside = before.rstrip(" ,")[-1:].isalnum()
            if case_of(form) == LOWER or (
                is_inside if form == form.capitalize() else not _SHOUTED.search(before + after)
            ):
                yield form


def _places(text: str, wanted: str) -> Iterator[int]:
    at = -1
    for _ in range(_MOST_PLACES):
        if (at := text.find(wanted, at + 1)) < 0:
            return
        yield at
