"""The form in which phrases are compared: whole words, with no case, accents or punctuation."""

import re
import unicodedata

_ACCENTS = re.compile("[\u0300-\u036f]")
_WORD = re.compile(r"[^\W_]+")


def fold(text: str) -> list[str]:
    if not text.isascii():
        text = _ACCENTS.sub("", unicodedata.normalize("NFKD", text))
    return _WORD.findall(text.casefold())


class Words:
    """A text, folded once so that many phrases can be looked up in it."""

    def __init__(self, text: str) -> None:
        words = fold(text)
        self._distinct = set(words)
        self._spaced = f" {' '.join(words)} "

    def has(self, phrase: tuple[str, ...]) -> bool:
        return bool(phrase) and self._distinct.issuperset(phrase) and f" {' '.join(phrase)} " in self._spaced
