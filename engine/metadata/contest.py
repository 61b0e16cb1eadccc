"""Post hoc choice: of all that the proposers offer for a field, the best wins."""

from collections.abc import Iterable

from engine.metadata.offers import Offer


def winner(field: str, offers: Iterable[Offer]) -> Offer | None:
    return max((offer for offer in offers if offer.field == field), key=lambda offer: offer.strength, default=None)
