"""The form in which phrases are compared: whole words, with no case, accents or punctuation."""

from engine.metadata import vocabulary


def fold(text: str) -> list[str]:
    return vocabulary.words(text, ampersand="")


class Words:
    """A text, folded once so that many phrases can be looked up in it."""

    def __init__(self, text: str) -> None:
        words = fold(text)
        self._distinct = set(words)
        self._spaced = f" {' '.join(words)} "

    def has(self, phrase: tuple[str, ...]) -> bool:
        return bool(phrase) and self._distinct.issuperset(phrase) and f" {' '.join(phrase)} " in self._spaced
