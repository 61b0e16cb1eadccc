"""Post hoc choice: of all that the proposers offer for a field, the best validated and best seconded wins."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from engine.metadata.agreement import agreement
from engine.metadata.layout import Layout
from engine.metadata.offers import Offer
from engine.metadata.validation import Reference, Validated, Validation
from engine.metadata.vocabulary import squeezed

ANOTHER_PAGE = "another page"
LEAST_MERIT = 0.08
_FINALISTS = 10


@dataclass(frozen=True, slots=True)
class Entry:
    offer: Offer
    validated: Validated
    support: dict[str, float]  # by each method that says the same, and ANOTHER_PAGE where one repeats it
    most_support: float

    @property
    def merit(self) -> float:
        return self.offer.strength * self.validated.score

    @property
    def score(self) -> float:
        return self.merit + min(sum(self.support.values()), self.most_support, self.merit)


def hold_contest(offers: Iterable[Offer], layout: Layout, validation: Validation, reference: Reference) -> list[Entry]:
    """The entries for one field, best first. Of equals, the one that was offered first."""
    strongest = sorted((offer for offer in offers if offer.strength >= LEAST_MERIT), key=lambda offer: -offer.strength)
    validated = [(offer, validation.score(offer.field, offer.value, reference)) for offer in _distinct(strongest)]
    entries = [Entry(offer, result, {}, validation.agreement["most"]) for offer, result in validated]
    for entry in entries:
        _second(entry, entries, validation)
        if _is_repeated(entry.offer, strongest, layout):
            entry.support[ANOTHER_PAGE] = 0.2 * min(entry.merit, 1)
    return sorted(entries, key=lambda entry: -entry.score)


def _second(entry: Entry, entries: Sequence[Entry], validation: Validation) -> None:
    # Two sources seldom give the same title by chance, but often the same year or body.
    rarity = 1 if entry.offer.field == "title" else 0.5
    for other in entries:
        method = other.offer.method
        if method != entry.offer.method and (alike := agreement(entry.offer, other.offer)):
            worth = rarity * validation.agreement[method] * alike**2 * min(other.merit, 1)
            entry.support[method] = max(entry.support.get(method, 0), worth)


def winner(entries: Sequence[Entry]) -> Offer | None:
    return entries[0].offer if entries and entries[0].merit >= LEAST_MERIT else None


def _distinct(strongest: Sequence[Offer]) -> list[Offer]:
    """The few strongest, and each method's own best, with each value once for a method."""
    kept: dict[tuple[str, str], Offer] = {}
    for offer in strongest:
        if len(kept) < _FINALISTS or all(method != offer.method for method, _ in kept):
            kept.setdefault((offer.method, offer.whole), offer)
    return list(kept.values())


def _is_repeated(offer: Offer, offers: Sequence[Offer], layout: Layout) -> bool:
    """A title counts where a title page or a running head displays it; any other value, where it was offered."""
    if (page := offer.evidence.page) is None:
        return False
    if offer.field != "title":
        return any(other.value == offer.value and other.evidence.page not in (None, page) for other in offers)
    plain = squeezed(str(offer.value))
    return len(plain) > 12 and any(plain in sheet.displayed for sheet in layout.front if sheet.number != page)
