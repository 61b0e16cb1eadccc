"""Logistic regression over hashed features, small enough to ship and to learn with NumPy alone."""

import math
import zlib
from array import array
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import count, repeat

import numpy as np

from engine.arrays import Array

Lesson = tuple[list[str], int]  # features, and the number of the right class

_STEP = 1 / 8  # of a stored weight
_LEAST_LESSONS = 3  # that must have a feature
_PASSES = 2
_BATCH = 256
_RATE = 0.3
_DAMPING = 0.1  # keeps the first steps of a rare feature short


def hashed(texts: Iterable[str]) -> Iterable[int]:
    return map(zlib.crc32, map(str.encode, texts))


@dataclass(frozen=True, eq=False)
class Hashes:
    """A set that is ready as soon as it is loaded."""

    sorted: Array

    @classmethod
    def of(cls, hashes: Iterable[int]) -> "Hashes":
        return cls(np.unique(np.fromiter(hashes, np.uint32)))

    def holds(self, hashes: list[int]) -> list[bool]:
        if not len(self.sorted):
            return [False] * len(hashes)
        wanted = np.array(hashes, np.uint32)
        found: list[bool] = (self.sorted.take(self.sorted.searchsorted(wanted), mode="clip") == wanted).tolist()
        return found


@dataclass(frozen=True, eq=False)
class Linear:
    features: Hashes
    weights: Array  # a row for each feature, and a column for each class

    @cached_property
    def _rows(self) -> dict[int, int]:
        return dict(zip(self.features.sorted.tolist(), count(1)))

    @cached_property
    def _table(self) -> Array:
        """Its first row is for the features that are not known."""
        return np.pad(self.weights, ((1, 0), (0, 0))).astype(np.float32)

    @cached_property
    def _leanings(self) -> dict[int, int]:
        leanings = self.weights[:, 1].astype(int) - self.weights[:, 0]
        return dict(zip(self.features.sorted.tolist(), leanings.tolist(), strict=True))

    def chance(self, features: Sequence[str]) -> float:
        """Of the second of two classes, at a quarter of the cost of `chances`."""
        leaning = sum(map(self._leanings.get, hashed(features), repeat(0)))
        return (1 + math.tanh(leaning * _STEP / math.sqrt(len(features)) / 2)) / 2

    def chances(self, features: Sequence[str]) -> list[float]:
        rows = np.fromiter(map(self._rows.get, hashed(features), repeat(0)), np.intp, len(features))
        sums = np.add.reduce(self._table.take(rows, axis=0)).tolist()
        top, scale = max(sums), _STEP * len(features) ** -0.5
        odds = [math.exp((each - top) * scale) for each in sums]
        total = sum(odds)
        return [each / total for each in odds]


def learn(lessons: Iterable[Lesson], classes: int, most_features: int) -> Linear:
    """The lessons must come shuffled. The features that weigh most are kept."""
    hashes, ends, answers = array("I"), [0], []
    for features, answer in lessons:
        hashes.extend(hashed(features))
        ends.append(len(hashes))
        answers.append(answer)
    known, rows, counts = np.unique(np.asarray(hashes, np.uint32), return_inverse=True, return_counts=True)
    weights = _descend(rows, np.array(ends), np.eye(classes, dtype=np.float32)[answers], counts >= _LEAST_LESSONS)
    steps = np.clip(np.rint((weights - np.median(weights, axis=1, keepdims=True)) / _STEP), -127, 127)
    worth = np.abs(steps).max(axis=1) * np.log1p(counts)
    kept = np.sort(np.argsort(-worth, kind="stable")[: min(most_features, int(np.count_nonzero(worth)))])
    return Linear(Hashes(known[kept]), steps[kept].astype(np.int8))


def _descend(rows: Array, ends: Array, answers: Array, usable: Array) -> Array:
    """Adagrad. Lesson n has the features rows[ends[n] : ends[n + 1]]."""
    weights = np.zeros((len(usable), answers.shape[1]), np.float32)
    squares = np.full(len(usable), _DAMPING, np.float32)
    for first in [*range(0, len(answers), _BATCH)] * _PASSES:
        bounds = ends[first : first + _BATCH + 1]
        batch, sizes = rows[bounds[0] : bounds[-1]], np.diff(bounds)
        scale = sizes[:, None] ** -0.5
        sums = np.add.reduceat(weights[batch], bounds[:-1] - bounds[0]) * scale
        odds = np.exp(sums - sums.max(axis=1, keepdims=True))
        errors = (odds / odds.sum(axis=1, keepdims=True) - answers[first : first + _BATCH]) * scale
        touched, places = np.unique(batch, return_inverse=True)
        slopes = np.stack([np.bincount(places, np.repeat(column, sizes)) for column in errors.T], axis=1)
        squares[touched] += (slopes**2).mean(axis=1)
        weights[touched] -= slopes * (_RATE * usable[touched] / np.sqrt(squares[touched]))[:, None]
    return weights
