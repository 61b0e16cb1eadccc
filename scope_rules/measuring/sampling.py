"""An audit's arithmetic: how many documents to draw, which ones, and what their review says of all the rest."""

import hashlib
import heapq
import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Generic, TypeVar

from scope_rules.decision import ACCEPTED
from scope_rules.measuring.shares import Share, deviations, share_of_population

Item = TypeVar("Item")


def sample_size(margin: float, confidence: float, population: int | None = None) -> int:
    """Enough for that margin even if half are right, which is the worst case."""
    unbounded = (deviations(confidence) / margin / 2) ** 2
    if population is None:
        return math.ceil(unbounded)
    return min(population, math.ceil(unbounded * population / (unbounded + population - 1))) if population else 0


def lot(seed: int, name: str) -> int:
    return int.from_bytes(hashlib.sha256(f"{seed} {name}".encode()).digest()[:16])


class Urn(Generic[Item]):
    """Keeps the items with the highest lots. The draw depends on the seed and their names, never on their order."""

    def __init__(self, seed: int, most: int) -> None:
        self._seed, self._most = seed, most
        self._kept: list[tuple[int, int, Item]] = []
        self.population = 0

    def add(self, name: str, item: Item) -> None:
        self.population += 1
        keep = heapq.heappush if len(self._kept) < self._most else heapq.heappushpop
        keep(self._kept, (lot(self._seed, name), self.population, item))

    def draw(self, count: int) -> list[Item]:
        return [item for *_, item in heapq.nlargest(count, self._kept)]


@dataclass(frozen=True, slots=True)
class Stratum:
    population: int
    labels: Sequence[str]  # of those that have been reviewed


@dataclass(frozen=True, slots=True)
class Estimate:
    value: float
    low: float
    high: float


@dataclass(frozen=True, slots=True)
class Findings:
    accepted_right: Share
    rejected_right: Share
    # Each is None until a document has been reviewed in the strata that it rests on.
    accuracy: Estimate | None
    missed_publications: Estimate | None
    missed_parts: Estimate | None
    recall: Estimate | None


def findings_of(accepted: Stratum, rejected: Stratum, confidence: float) -> Findings:
    def share(stratum: Stratum, labels: Sequence[str], level: float = confidence) -> Share:
        counts = Counter(stratum.labels)
        return share_of_population(sum(counts[each] for each in labels), len(stratum.labels), stratum.population, level)

    def number(stratum: Stratum, labels: Sequence[str], level: float = confidence) -> Estimate | None:
        found, size = share(stratum, labels, level), stratum.population
        return (
            Estimate((found.value or 0) * size, found.low * size, found.high * size) if found.of or not size else None
        )

    # The two samples are independent, so both intervals hold together with the stated confidence.
    joint = math.sqrt(confidence)
    kept, lost, cleared = (
        number(accepted, ACCEPTED, joint),
        number(rejected, ACCEPTED, joint),
        number(rejected, ["out"], joint),
    )
    return Findings(
        accepted_right=share(accepted, ACCEPTED),
        rejected_right=share(rejected, ["out"]),
        accuracy=kept and cleared and _accuracy(kept, cleared, accepted.population + rejected.population),
        missed_publications=number(rejected, ["in"]),
        missed_parts=number(rejected, ["part"]),
        recall=kept and lost and _recall(kept, lost),
    )


def _accuracy(kept: Estimate, cleared: Estimate, population: int) -> Estimate | None:
    sums = kept.value + cleared.value, kept.low + cleared.low, kept.high + cleared.high
    return Estimate(*(each / population for each in sums)) if population else None


def _recall(kept: Estimate, lost: Estimate) -> Estimate | None:
    if not kept.value + lost.value:
        return None
    pairs = (kept.value, lost.value), (kept.low, lost.high), (kept.high, lost.low)
    return Estimate(*(found / (found + missed) if found else 0 for found, missed in pairs))
