"""Lessons for the small models: a catalog's values, cut into lines as a title page would show them."""

from collections.abc import Iterator
from random import Random

from engine.metadata.validation.features import end_features, join_features, line_features, start_features
from engine.metadata.validation.linear import Lesson, Linear
from engine.metadata.validation.reference import KINDS, verdict
from engine.metadata.validation.sample import Sample

# How often each kind is met among the lines of a first page. It is the model's prior.
_SHARES = {
    "title": 30,
    "person": 12,
    "body": 14,
    "series": 4,
    "number": 7,
    "date": 4,
    "place": 4,
    "note": 9,
    "prose": 16,
}
_LONGEST_SUBTITLE = 12  # words; longer ones mostly recite a committee, a session and a date
_LONGEST_LINE = 14


class Lessons:
    def __init__(self, sample: Sample, vocabularies: list[frozenset[str]]) -> None:
        """Each lesson knows the words of one vocabulary, so that the models learn what to do without a word."""
        subtitles = [text for text in sample.get("subtitle", []) if len(text.split()) <= _LONGEST_SUBTITLE]
        self._texts = {kind: sample[kind] for kind in KINDS if sample.get(kind)}
        self._texts["title"] = sample["title"] + subtitles
        self._phrases = [parts for text in self._texts["title"] if len(parts := text.split()) > 1]
        self._vocabularies = vocabularies
        self._random = Random(0)

    def lines(self, count: int) -> Iterator[Lesson]:
        for kind in self._kinds(count):
            yield line_features(self.line(kind), self._known()), KINDS.index(kind)

    def edges(self, count: int) -> Iterator[Lesson]:
        for _ in range(count // 4):
            title, (upper, lower), known = self._text("title"), self.broken_title(), self._known()
            yield from ((start_features(title, known), 1), (start_features(lower, known), 0))
            yield from ((end_features(title, known), 1), (end_features(upper, known), 0))

    def joins(self, count: int, line_model: Linear) -> Iterator[Lesson]:
        for kind in self._kinds(count // 2):
            for answer, (upper, lower) in enumerate((self.neighbours(kind), self.broken_title())):
                known = self._known()
                above, below = (verdict(line_model.chances(line_features(line, known))) for line in (upper, lower))
                yield join_features(upper, lower, (above, below), known), answer

    def line(self, kind: str) -> str:
        text, random = self._text(kind), self._random
        parts = text.split()
        if kind == "place" and random.random() < 0.4:  # catalogs leave out the ZIP code
            return f"{text} {random.randrange(10_000, 99_999)}"
        if kind == "body" and random.random() < 0.6:
            return random.choice(text.split(", "))
        if kind == "prose":
            length = random.randint(6, 18)
        elif len(parts) > 2 * _LONGEST_LINE or (kind in ("title", "note") and random.random() < 0.6):
            length = random.randint(3, 10)
        else:
            return text
        start = random.randint(-length // 2, max(len(parts) - length // 2, 0))
        start = max(0, min(start, len(parts) - length))
        return " ".join(parts[start : start + length])

    def broken_title(self) -> tuple[str, str]:
        parts = self._random.choice(self._phrases)
        at = self._random.randrange(1, len(parts))
        return self._last_line(parts[:at]), self._first_line(parts[at:])

    def neighbours(self, kind: str) -> tuple[str, str]:
        """A title's first or last line, and the line of something else beside it."""
        title, other = self._text("title").split(), self._text(kind).split()
        upper, lower = (title, other) if self._random.random() < 0.6 else (other, title)
        return self._last_line(upper), self._first_line(lower)

    def _first_line(self, parts: list[str]) -> str:
        return " ".join(parts[: self._random.randint(3, _LONGEST_LINE)])

    def _last_line(self, parts: list[str]) -> str:
        return " ".join(parts[-self._random.randint(3, _LONGEST_LINE) :])

    def _kinds(self, count: int) -> list[str]:
        return self._random.choices(list(self._texts), [_SHARES[kind] for kind in self._texts], k=count)

    def _text(self, kind: str) -> str:
        return self._random.choice(self._texts[kind])

    def _known(self) -> frozenset[str]:
        return self._random.choice(self._vocabularies)
