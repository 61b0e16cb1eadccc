"""A share of some documents, with the interval that the true share lies in."""

import math
from bisect import bisect_left
from collections.abc import Iterable
from dataclasses import dataclass
from statistics import NormalDist

CONFIDENCE = 0.95


@dataclass(frozen=True, slots=True)
class Share:
    count: int
    of: int
    low: float
    high: float

    @property
    def value(self) -> float | None:
        return self.count / self.of if self.of else None


def deviations(confidence: float) -> float:
    return NormalDist().inv_cdf((1 + confidence) / 2)


def share(answers: Iterable[bool]) -> Share:
    """With Wilson's interval, which still holds near 100%, where our figures lie."""
    given = list(answers)
    count, of = sum(given), len(given)
    if not of:
        return Share(0, 0, 0, 1)
    z = deviations(CONFIDENCE)
    middle = (count + z * z / 2) / (of + z * z)
    reach = z * math.sqrt(count * (of - count) / of + z * z / 4) / (of + z * z)
    return Share(count, of, 0 if count == 0 else middle - reach, 1 if count == of else middle + reach)


def share_of_population(count: int, of: int, population: int, confidence: float) -> Share:
    """For a sample drawn without replacement. The interval is exact, and shrinks to a point once all are seen."""
    from scipy.stats import hypergeom

    if not of:
        return Share(0, 0, 0, 1)
    tail, possible = (1 - confidence) / 2, range(count, population - (of - count) + 1)
    first = bisect_left(possible, True, key=lambda true: hypergeom.sf(count - 1, population, true, of) > tail)
    past = bisect_left(possible, True, key=lambda true: hypergeom.cdf(count, population, true, of) <= tail)
    return Share(count, of, possible[first] / population, possible[past - 1] / population)
