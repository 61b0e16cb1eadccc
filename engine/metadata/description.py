"""Putting the fields together, and deciding whether a person must look."""

from dataclasses import replace
from typing import Any

from engine.context import Context
from engine.metadata.authors import choose_authors, may_have_authors
from engine.metadata.candidates import SURE
from engine.metadata.contest import winner
from engine.metadata.forms import offer_form
from engine.metadata.layout import Layout
from engine.metadata.model import Metadata
from engine.metadata.offers import Offer
from engine.metadata.publishers import offer_publishers
from engine.metadata.report_numbers import offer_numbers
from engine.metadata.resources import Resources
from engine.metadata.statements import offer_statements
from engine.metadata.templates import offer_templates
from engine.metadata.theses import offer_thesis
from engine.metadata.titles import choose_title
from engine.metadata.years import choose_year
from engine.reading.document import Document


def describe(document: Document, context: Context, resources: Resources) -> Metadata:
    layout = Layout(document)
    title = choose_title(layout, context)
    whole_title = " ".join(part.value for part in (title.main, title.subtitle) if part) if title else ""
    issued = choose_year(layout, context, title.main if title else None)
    authors = choose_authors(layout, whole_title)
    offers = [
        *offer_form(layout, resources.forms),
        *offer_templates(layout, resources.templates),
        *offer_thesis(layout),
        *offer_numbers(layout, whole_title),
        *offer_publishers(layout, context, resources.authorities),
        *offer_statements(layout),
    ]
    if title:
        sub = title.subtitle
        below = (Offer("subtitle", sub.value, sub.score, sub.evidence, title.method),) if sub else ()
        offers.append(
            Offer("title", title.main.value, title.main.score, title.main.evidence, title.method, None, below)
        )
    if issued:
        date = issued.value.date
        printed = (Offer("date", date, issued.score, issued.evidence, "statement"),) if date else ()
        offers.append(Offer("year", issued.value.year, issued.score, issued.evidence, "statement", None, printed))
    if authors:
        offers.append(Offer("authors", authors.value, authors.score, authors.evidence, "statement"))
    winners = [won for field in dict.fromkeys(offer.field for offer in offers) if (won := winner(field, offers))]
    found = {each.field: each for won in winners for each in (won, *won.companions)}
    known = {name: each for name, each in found.items() if name in Metadata.__slots__}
    values: dict[str, Any] = {name: each.value for name, each in known.items()}
    authors_sure = authors.score >= SURE if authors else not may_have_authors(layout)
    all_read = not any(page.unread for page in document.pages[:3])
    sure = title and title.sure and issued and issued.score >= SURE and authors_sure
    return Metadata(
        **values,
        other={name: str(each.value) for name, each in found.items() if name not in known},
        form=next((offer.name for offer in offers if offer.method == "form"), None),
        template=next((offer.name for offer in offers if offer.method == "template"), None),
        page_count=document.page_count,
        method=found["title"].method if "title" in found else "none",
        trusted=bool(sure) and all_read,
        evidence={name: replace(each.evidence, method=each.method) for name, each in known.items()},
    )
