"""Building a reference from a sample of a catalog."""

from collections import Counter
from collections.abc import Hashable, Iterable
from typing import TypeVar

import numpy as np

from engine.metadata.validation.case_learning import learn_case
from engine.metadata.validation.features import tokens
from engine.metadata.validation.lessons import Lessons
from engine.metadata.validation.linear import Hashes, learn
from engine.metadata.validation.measures import (
    MEASURES,
    QUANTILES,
    Spread,
    letter_triples,
    number_shape,
    phrases,
    rate,
    spelled,
)
from engine.metadata.validation.reference import KINDS, Reference, dictionary_rate
from engine.metadata.validation.sample import Sample
from engine.metadata.vocabulary import words

# Fewer different values than these, and right ones would be taken for strange.
_NEEDED = {
    "title": (500, "titles of several words in mixed case"),
    "person": (50, "persons"),
    "body": (20, "corporate bodies"),
    "number": (10, "report numbers"),
    "date": (1, "dates"),
    "place": (5, "places of publication"),
}
_LESSONS_FOR_A_TITLE = 9
_MOST_LESSONS = 200_000
_MOST_PHRASES = 40_000  # of a kind and length

Item = TypeVar("Item", bound=Hashable)


class TooFewExamples(Exception):
    """The message is a clause."""


def build_reference(sample: Sample) -> Reference:
    """Raises TooFewExamples."""
    _require_enough(sample)
    texts = [text for each in sample.values() for text in each]
    spellings = _count(spelled(words(text)) for text in texts)
    triples = _at_least(5, _count(map(letter_triples, spellings)))
    known_phrases, spreads = _statistics(sample, _at_least(2, spellings), triples)
    usage = _count([token for token in tokens(text) if _is_word(token)] for text in texts)
    lessons = Lessons(sample, [_at_least(least, usage) for least in (3, 8, 25, 100)])
    count = min(_LESSONS_FOR_A_TITLE * len(sample["title"]), _MOST_LESSONS)
    line_model = learn(lessons.lines(count), len(KINDS), 60_000)
    return Reference(
        common_words=_at_least(3, usage),
        dictionary=frozenset(spellings),
        triples=triples,
        known_phrases=known_phrases,
        number_shapes=Hashes.of(_at_least(2, Counter(map(number_shape, sample["number"])))),
        spreads=spreads,
        line_model=line_model,
        edge_model=learn(lessons.edges(count), 2, 15_000),
        join_model=learn(lessons.joins(count // 2, line_model), 2, 20_000),
        case=learn_case(sample, triples),
    )


def _require_enough(sample: Sample) -> None:
    for kind, (needed, what) in _NEEDED.items():
        found = sum(kind != "title" or (" " in text and not text.isupper()) for text in sample.get(kind, ()))
        if found < needed:
            raise TooFewExamples(f"it has {found} different {what}, and needs {needed}")


def _is_word(token: str) -> bool:
    """One initial is as good as another."""
    return token.isalpha() and (len(token) > 1 or token in "ausy")


def _count(groups: Iterable[Iterable[Item]]) -> Counter[Item]:
    """In how many of the groups each item occurs."""
    return Counter(item for group in groups for item in dict.fromkeys(group))


def _at_least(least: int, counts: Counter[Item]) -> frozenset[Item]:
    return frozenset(item for item, count in counts.items() if count >= least)


def _statistics(
    sample: Sample, shared_words: frozenset[str], triples: frozenset[str]
) -> tuple[Hashes, dict[tuple[str, str], Spread]]:
    """Each text is measured as if it were left out, or all would seem wholly familiar."""
    known: set[int] = set()
    spreads: dict[tuple[str, str], Spread] = {}
    for kind in KINDS:
        texts = [words(text) for text in sample.get(kind, ())]
        measured = [
            [float(len(parts)) for parts in texts],
            [dictionary_rate(parts, triples, shared_words) for parts in texts],
        ]
        for length in (1, 2):
            counts = _count(phrases(kind, parts, length) for parts in texts)
            kept = Counter(dict(counts.most_common(_MOST_PHRASES)))
            known |= _at_least(length, kept)  # a pair that one text alone has would help to piece that text together
            in_others = Hashes.of(_at_least(length + 1, kept))
            measured.append([rate(phrases(kind, parts, length), in_others) for parts in texts])
        spreads |= {(kind, measure): _spread(values) for measure, values in zip(MEASURES, measured, strict=True)}
    return Hashes.of(known), spreads


def _spread(values: list[float]) -> Spread:
    """With no values to go by, the widest, so that nothing is unusual."""
    quantiles = np.quantile(values or [0, 1e6], np.linspace(0, 1, QUANTILES), method="nearest")
    return Spread(quantiles.astype(np.float32).tolist())
