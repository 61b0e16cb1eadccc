"""Templates for covers and title pages."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from engine.metadata.layout import Layout
from engine.metadata.offers import Offer

Template = str


def load_templates(folder: Path | None) -> tuple[Template, ...]:
    return ()


def offer_templates(layout: Layout, templates: Sequence[Template]) -> Iterator[Offer]:
    yield from ()
