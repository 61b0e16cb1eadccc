"""Asking every proposer, and holding a contest for each field."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace

from engine.context import Context
from engine.metadata.authors import offer_authors
from engine.metadata.contest import Entry, hold_contest, winner
from engine.metadata.forms import offer_form
from engine.metadata.layout import Layout
from engine.metadata.learning.labeller import offer_labels
from engine.metadata.offers import Offer
from engine.metadata.publishers import offer_publishers
from engine.metadata.report_numbers import offer_numbers
from engine.metadata.resources import Resources
from engine.metadata.statements import offer_citation, offer_statements
from engine.metadata.templates import offer_templates
from engine.metadata.theses import offer_thesis
from engine.metadata.titles import offer_titles
from engine.metadata.years import offer_years

Contests = dict[str, list[Entry]]  # by field, each with its best entry first


def hold_contests(layout: Layout, context: Context, resources: Resources) -> Contests:
    offers: defaultdict[str, list[Offer]] = defaultdict(list)

    def gather(*proposed: Iterable[Offer]) -> None:
        for offer in (offer for each in proposed for offer in each):
            offers[offer.field].append(offer)

    def contest(field: str) -> list[Entry]:
        return hold_contest(offers.pop(field, ()), layout, resources.validation, resources.reference)

    gather(
        offer_form(layout, resources.forms),
        _with_subtitles(list(offer_templates(layout, resources.templates))),
        offer_thesis(layout),
        offer_citation(layout),
        offer_titles(layout, context),
        offer_labels(layout, resources.model.labeller, resources.reference),
    )
    # The title is settled first, so that its words are not taken for names and numbers.
    contests = {"title": contest("title")}
    title = winner(contests["title"])
    wording = title.whole if title else ""
    gather(
        offer_years(layout, context, title),
        offer_authors(layout, wording),
        offer_numbers(layout, wording),
        offer_publishers(layout, context, resources.authorities),
        offer_statements(layout),
    )
    return contests | {field: contest(field) for field in list(offers)}


def _with_subtitles(offers: list[Offer]) -> Iterator[Offer]:
    """A template's subtitle stands or falls with its title."""
    subtitles = {offer.name: offer for offer in offers if offer.field == "subtitle"}
    for offer in offers:
        if offer.field == "title" and offer.name in subtitles:
            yield replace(offer, companions=(subtitles[offer.name],))
        elif offer.field != "subtitle":
            yield offer
