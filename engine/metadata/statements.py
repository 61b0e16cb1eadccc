"""The fields that are printed as a statement of their own: edition, series, ISBN, abstract and the like."""

from collections.abc import Iterator

from engine.metadata.layout import Layout
from engine.metadata.notes import find_abstract, find_doi, find_edition, find_language
from engine.metadata.offers import Offer


def offer_statements(layout: Layout) -> Iterator[Offer]:
    finders = {"edition": find_edition, "doi": find_doi, "abstract": find_abstract, "language": find_language}
    for field, find in finders.items():
        if found := find(layout):
            yield Offer(field, found.value, found.score, found.evidence, "statement")
