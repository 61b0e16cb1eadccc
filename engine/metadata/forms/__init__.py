"""Report documentation pages."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from engine.metadata.layout import Layout
from engine.metadata.offers import Offer

Form = str


def load_forms(folder: Path | None) -> tuple[Form, ...]:
    return ()


def offer_form(layout: Layout, forms: Sequence[Form]) -> Iterator[Offer]:
    yield from ()
