"""The fields that are printed as a statement of their own: edition, series, ISBN, abstract and the like."""

from collections.abc import Iterator

from engine.metadata.layout import Layout
from engine.metadata.offers import Offer
from engine.metadata.statements.abstracts import offer_abstracts
from engine.metadata.statements.citations import offer_cited_description, offer_cited_imprint
from engine.metadata.statements.codes import offer_contracts, offer_dois, offer_isbns, offer_issns
from engine.metadata.statements.committees import offer_committee
from engine.metadata.statements.keywords import offer_keywords
from engine.metadata.statements.language import offer_language
from engine.metadata.statements.leaves import Leaves
from engine.metadata.statements.numbering import offer_editions, offer_series
from engine.metadata.statements.title_page import offer_distribution, offer_places, offer_responsibility

_PROPOSERS = (
    *(offer_places, offer_responsibility, offer_distribution, offer_editions, offer_series, offer_cited_imprint),
    *(offer_isbns, offer_issns, offer_dois, offer_contracts, offer_abstracts, offer_keywords, offer_language),
    offer_committee,
)


def offer_statements(layout: Layout) -> Iterator[Offer]:
    leaves = Leaves(layout)
    for propose in _PROPOSERS:
        yield from propose(leaves)


def offer_citation(layout: Layout) -> Iterator[Offer]:
    """The title, authors and year under which the publication asks to be cited."""
    return offer_cited_description(Leaves(layout))
