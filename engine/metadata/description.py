"""Putting the fields together, and deciding whether a person must look."""

from dataclasses import replace
from typing import Any

from engine.context import Context
from engine.metadata.authors import offer_authors
from engine.metadata.contest import hold_contest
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
from engine.metadata.title_checks import plausibility
from engine.metadata.titles import offer_titles, split_title
from engine.metadata.vocabulary import squeezed
from engine.metadata.years import offer_years
from engine.reading.document import Document


def describe(document: Document, context: Context, resources: Resources) -> Metadata:
    layout = Layout(document)

    def winner(field: str) -> Offer | None:
        def repeated(offer: Offer) -> bool:
            plain = squeezed(str(offer.value))
            others = (sheet for sheet in layout.front if sheet.number != offer.evidence.page)
            return bool(offer.evidence.page) and len(plain) > 12 and any(plain in sheet.displayed for sheet in others)

        entries = hold_contest(
            (each for each in offers if each.field == field),
            lambda offer: (plausibility(str(offer.value)) if field == "title" and offer.strength < 1.55 else 1, ()),
            repeated,
        )
        return entries[0].offer if entries else None

    offers = [
        *offer_form(layout, resources.forms),
        *offer_templates(layout, resources.templates),
        *offer_thesis(layout),
        *offer_titles(layout, context),
    ]
    title = winner("title")
    whole_title = title.whole if title else ""
    offers += [
        *offer_years(layout, context, title),
        *offer_authors(layout, whole_title),
        *offer_numbers(layout, whole_title),
        *offer_publishers(layout, context, resources.authorities),
        *offer_statements(layout),
    ]
    winners = [won for field in dict.fromkeys(offer.field for offer in offers) if (won := winner(field))]
    found = {each.field: each for won in winners for each in (won, *won.companions)}
    if title:
        main, rest = split_title(str(title.value))
        found["title"] = replace(title, value=main)
        if rest:
            found["subtitle"] = replace(title, value=rest)
    known = {name: each for name, each in found.items() if name in Metadata.__slots__}
    values: dict[str, Any] = {name: each.value for name, each in known.items()}
    return Metadata(
        **values,
        other={name: str(each.value) for name, each in found.items() if name not in known},
        form=next((offer.name for offer in offers if offer.method == "form"), None),
        template=next((offer.name for offer in offers if offer.method == "template"), None),
        page_count=document.page_count,
        method=found["title"].method if "title" in found else "none",
        trusted="year" in found and "title" in found and found["year"].strength > 0.75,
        evidence={name: replace(each.evidence, method=each.method) for name, each in known.items()},
    )
