"""Post hoc choice: of all that the proposers offer for a field, the best validated and best seconded wins."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass

from engine.metadata.agreement import agreement
from engine.metadata.offers import Offer

_FINALISTS = 16
_LEAST_SCORE = 0.08
_MOST_SUPPORT = 0.7
ANOTHER_PAGE = "another page"


@dataclass(frozen=True, slots=True)
class Entry:
    offer: Offer
    validation: float
    checks: tuple[tuple[str, float], ...]
    support: dict[str, float]  # by the method that seconds it
    rival: float = 0

    @property
    def merit(self) -> float:
        return self.offer.strength * self.validation

    @property
    def score(self) -> float:
        return self.merit + min(sum(self.support.values()), _MOST_SUPPORT, self.merit)


def hold_contest(
    offers: Iterable[Offer],
    validate: Callable[[Offer], tuple[float, tuple[tuple[str, float], ...]]],
    repeated: Callable[[Offer], bool],
) -> list[Entry]:
    entries = [Entry(offer, *validate(offer), {}) for offer in offers]
    entries = sorted((e for e in entries if e.merit >= _LEAST_SCORE), key=lambda e: -e.merit)[:_FINALISTS]
    for entry in entries:
        weight = 1 if entry.offer.field == "title" else 0.5
        for other in entries:
            if other.offer.method != entry.offer.method and (alike := agreement(entry.offer, other.offer)):
                entry.support[other.offer.method] = max(
                    entry.support.get(other.offer.method, 0), weight * alike**2 * min(other.merit, 1)
                )
        if repeated(entry.offer):
            entry.support[ANOTHER_PAGE] = 0.2 * entry.merit
    return sorted(entries, key=lambda e: -e.score)
