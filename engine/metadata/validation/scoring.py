"""Scoring a value by its field's specification."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from itertools import pairwise
from statistics import fmean

from engine.metadata.offers import Value
from engine.metadata.validation.checks import Check, Subject
from engine.metadata.validation.reference import Reference
from engine.metadata.vocabulary import words

MOST_CHARACTERS = 1000  # of a value that are looked at
MOST_ITEMS = 50  # of a list

Scores = list[tuple[str, float]]


@dataclass(frozen=True, slots=True)
class Validated:
    score: float
    checks: tuple[tuple[str, float], ...]  # the name and score of each check


@dataclass(frozen=True, slots=True)
class Combination:
    how: str
    rules: tuple["Rule", ...]

    def score(self, subject: Subject, seen: Scores) -> float:
        scores = [rule.score(subject, seen) for rule in self.rules]
        if self.how in ("min", "max"):
            return min(scores) if self.how == "min" else max(scores)
        if self.how == "product":
            return math.prod(scores)
        weights = [rule.weight for rule in self.rules]
        total = sum(score * weight for score, weight in zip(scores, weights, strict=True))
        return total if self.how == "sum" else total / sum(weights)


@dataclass(frozen=True, slots=True)
class Rule:
    name: str | None  # a combination without one is shown as its parts
    check: Check | Combination
    weight: float
    rescale: tuple[tuple[float, float], ...]  # points to be joined by straight lines

    def score(self, subject: Subject, seen: Scores) -> float:
        if isinstance(self.check, Combination):
            score = self._rescaled(self.check.score(subject, [] if self.name else seen))
        else:
            score = self._rescaled(self.check(subject))
        if self.name:
            seen.append((self.name, score))
        return score

    def _rescaled(self, score: float) -> float:
        score = min(score, 1.0)
        if not self.rescale:
            return score
        for (left, low), (right, high) in pairwise(self.rescale):
            if score < right:
                return low + (high - low) * max(score - left, 0) / (right - left)
        return self.rescale[-1][1]


@dataclass(frozen=True, slots=True)
class Validation:
    rules: Mapping[str, Rule]  # by field
    agreement: Mapping[str, float]  # what each method's seconding is worth, and under "most" the cap on their sum

    def score(self, field: str, value: Value, reference: Reference) -> Validated:
        """A list gets the average of its items, and a field without a specification gets 1."""
        if (rule := self.rules.get(field)) is None:
            return Validated(1.0, ())
        items = (value[:MOST_ITEMS] or ("",)) if isinstance(value, tuple) else (str(value),)
        results = [_validated(rule, item, reference) for item in items]
        if len(results) == 1:
            return results[0]
        columns = zip(*(result.checks for result in results), strict=True)
        checks = tuple((column[0][0], fmean([score for _, score in column])) for column in columns)
        return Validated(fmean([result.score for result in results]), checks)


def _validated(rule: Rule, item: str, reference: Reference) -> Validated:
    text = " ".join(item[:MOST_CHARACTERS].split())
    seen: Scores = []
    return Validated(rule.score(Subject(text, words(text), reference), seen), tuple(seen))
