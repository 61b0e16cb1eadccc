"""Asking every proposer, and holding a contest for each field."""

from collections import defaultdict
from collections.abc import Iterable

from engine.context import Context
from engine.metadata.articles import offer_article, without_fragments
from engine.metadata.contest import Entry, hold_contest, winner
from engine.metadata.forms import offer_form
from engine.metadata.layout import Layout
from engine.metadata.learning.labeller import offer_labels
from engine.metadata.offers import Offer
from engine.metadata.proposers.authors import offer_authors
from engine.metadata.proposers.publishers import offer_publishers, offer_seat
from engine.metadata.proposers.report_numbers import offer_numbers
from engine.metadata.proposers.titles import offer_titles
from engine.metadata.proposers.years import offer_years
from engine.metadata.resources import Resources
from engine.metadata.statements import offer_citation, offer_statements
from engine.metadata.templates import offer_templates
from engine.metadata.theses import offer_thesis

Contests = dict[str, list[Entry]]  # by field, each with its best entry first


def hold_contests(layout: Layout, context: Context, resources: Resources, outside: Iterable[Offer] = ()) -> Contests:
    offers: defaultdict[str, list[Offer]] = defaultdict(list)

    def gather(*proposed: Iterable[Offer]) -> None:
        for offer in (offer for each in proposed for offer in each):
            offers[offer.field].append(offer)

    def contest(field: str) -> list[Entry]:
        return hold_contest(offers.pop(field, ()), layout, resources.validation, resources.reference)

    gather(
        offer_form(layout, resources.forms),
        offer_templates(layout, resources.templates),
        offer_thesis(layout),
        offer_article(layout),
        offer_citation(layout),
        offer_titles(layout, context),
        offer_labels(layout, resources.model.labeller, resources.reference),
        outside,
    )
    # The title is settled first, so that its words are not taken for names and numbers.
    contests = {"title": contest("title")}
    title = winner(contests["title"])
    wording = title.whole if title else ""
    offers["authors"] = [each for each in offers["authors"] if each.method != "labeller" or each.whole not in wording]
    gather(
        offer_years(layout, context, title),
        offer_authors(layout, wording),
        offer_numbers(layout, wording),
        offer_publishers(layout, context, resources.authorities),
        offer_statements(layout),
    )
    offers["authors"] = without_fragments(offers["authors"])
    # The place is settled last, so that an assumed one is the seat of the publisher that won.
    contests |= {field: contest(field) for field in list(offers) if field != "place"}
    gather(offer_seat(winner(contests.get("publisher", ())), resources.authorities))
    return contests | {field: contest(field) for field in list(offers)}
