"""The title pages of theses and dissertations."""

from collections.abc import Iterator

from engine.metadata.layout import Layout
from engine.metadata.offers import Offer


def offer_thesis(layout: Layout) -> Iterator[Offer]:
    yield from ()
