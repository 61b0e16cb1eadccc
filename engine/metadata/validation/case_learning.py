"""Learning the usual case of words from a sample of a catalog."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from random import Random

from engine.metadata.validation.linear import Hashes, Lesson, learn
from engine.metadata.validation.sample import Sample
from engine.metadata.validation.usual_case import (
    CASES,
    LOWER,
    UPPER,
    Habits,
    UsualCase,
    Word,
    case_of,
    name_pairs,
    split_words,
)

_RUNNING = ("title", "subtitle", "prose", "subject")
_NAMES = ("proper name", "body", "place")
_FOLDS = 4
_MOST_TEXTS = 30_000  # that give lessons
_MOST_FEATURES = 70_000

Counts = defaultdict[str, Counter[int]]


def learn_case(sample: Sample, triples: frozenset[str]) -> UsualCase:
    names = [split_words(text) for kind in _NAMES for text in _mixed(sample, kind)]
    pairs = Hashes.of(pair for parts in names for pair in name_pairs(parts))
    marks = _marks(sample, names)
    texts, subjects = _in_sentence_case(sample)
    Random(0).shuffle(texts)

    def habits(running: list[list[Word]]) -> Habits:
        return Habits(_codes(_count(running + subjects), marks), pairs, triples)

    def lessons() -> Iterator[Lesson]:
        """Each text is judged by the habits of the others, as a new title will be."""
        for fold in range(_FOLDS):
            others = habits([parts for at, parts in enumerate(texts) if at % _FOLDS != fold])
            for parts in texts[fold:_MOST_TEXTS:_FOLDS]:
                for word, features in zip(parts, others.features(parts), strict=True):
                    if word.key.isalpha():
                        yield features, case_of(word.text)

    return UsualCase(habits(texts), _spellings(texts + names), learn(lessons(), len(CASES), _MOST_FEATURES))


def _mixed(sample: Sample, kind: str) -> list[str]:
    return [text for text in sample.get(kind, ()) if not text.isupper()]


def _in_sentence_case(sample: Sample) -> tuple[list[list[Word]], list[list[Word]]]:
    """Titles and prose, and subject headings. Records that came from publishers capitalise every main word."""
    *running, subjects = ([split_words(text)[:60] for text in _mixed(sample, kind)] for kind in _RUNNING)
    texts = [parts for each in running for parts in each if parts]
    counts = _count(texts + subjects)

    def is_headline(parts: list[Word]) -> bool:
        plain = [word for word in parts[1:] if len(word.key) > 3 and word.key.isalpha()]
        plain = [word for word in plain if 2 * counts[word.key][LOWER] > counts[word.key].total()]
        if len(plain) < 3 or any(word.text in ("Act", "Committee") for word in parts):  # it may well be one name
            return False
        return 5 * sum(word.text.islower() for word in plain) < len(plain)

    return [parts for parts in texts if not is_headline(parts)], subjects


def _count(texts: list[list[Word]]) -> Counts:
    counts: Counts = defaultdict(Counter)
    for parts in texts:
        for key, case in dict.fromkeys(_telling(parts)):
            counts[key][case] += 1
    return counts


def _telling(parts: list[Word]) -> Iterator[tuple[str, int]]:
    """A capital at the start of a sentence says nothing of the word."""
    for at, word in enumerate(parts):
        case = case_of(word.text)
        if not word.key.isdigit() and (
            (at and "." not in word.gap) or case == LOWER or (case == UPPER and word.key[1:])
        ):
            yield word.key, case


def _marks(sample: Sample, names: list[list[Word]]) -> dict[str, str]:
    """A letter for each sort of name that has the word. The first of them stands in for a case that is not known."""
    sorts = {
        "A": {word.key for parts in names for word in parts if case_of(word.text) == UPPER},
        "S": {word.key for text in sample.get("subject", ()) for word in split_words(text)[:1]},
        "N": {word.key for parts in names for word in parts},
        "P": {word.key for text in sample["person"] for word in split_words(text) if not word.text.islower()},
    }
    marks: defaultdict[str, str] = defaultdict(str)
    for mark, keys in sorts.items():
        for key in keys:
            marks[key] += mark
    return marks


def _codes(counts: Counts, marks: dict[str, str]) -> dict[str, str]:
    """The commonest case, how sure that is from 0 to 3, and the marks."""
    codes = {key: mark for key, mark in marks.items() if not key.isdigit()}
    for key, cases in counts.items():
        case = max(CASES, key=cases.__getitem__)
        share = cases[case] / (cases.total() + 0.5)
        codes[key] = f"{'lcu'[case]}{(share > 0.62) + (share > 0.78) + (share > 0.94)}{marks.get(key, '')}"
    return codes


def _spellings(texts: list[list[Word]]) -> dict[str, str]:
    forms = Counter(word.text for parts in texts for word in parts if word.text.isascii())
    commonest = {form.lower(): form for form, count in reversed(forms.most_common()) if count > 1}
    return {key: form for key, form in commonest.items() if form not in (key, key.capitalize(), key.upper())}
