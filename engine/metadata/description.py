"""From the winners of the contests to a description, and whether a person must look."""

from dataclasses import replace
from typing import Any

from engine.metadata.authors import may_have_authors
from engine.metadata.contest import winner
from engine.metadata.dates import read_date
from engine.metadata.layout import Layout
from engine.metadata.learning.confidence import standing
from engine.metadata.model import Evidence, Metadata
from engine.metadata.offers import FIELDS, Offer
from engine.metadata.proposing import Contests
from engine.metadata.resources import Resources
from engine.metadata.titles import split_title

TRUSTED = 0.85  # the least chance that both title and year are right
_TRUSTED_AUTHORS = 0.7
_LEAST_FOR_AUTHORS = 0.3  # most publications name none, so a poor guess is worse than silence


def describe_winners(layout: Layout, contests: Contests, resources: Resources) -> Metadata:
    values: dict[str, Any] = {}
    evidence: dict[str, Evidence] = {}
    for field, entries in contests.items():
        if won := winner(entries):
            confidence = resources.model.calibration.confidence(field, standing(entries[0], entries, layout))
            if field == "authors" and confidence < _LEAST_FOR_AUTHORS:
                continue
            places = {each.field: each.evidence for each in won.companions}
            for name, value in values_of(won).items():
                values[name] = value
                evidence[name] = replace(places.get(name, won.evidence), method=won.method, confidence=confidence)
    known = {name: values.pop(name) for name in list(values) if name in FIELDS}
    date = read_date(known.get("date", ""))
    return Metadata(
        **known,
        other=values,
        issued=date.iso if date and date.year == known.get("year") else str(known.get("year", "")) or None,
        authority=resources.authorities.heading(known["publisher"]) if "publisher" in known else None,
        form=_name_of("form", contests),
        template=_name_of("template", contests),
        page_count=layout.document.page_count,
        method=(evidence["title"].method if "title" in evidence else None) or "none",
        trusted=_is_trusted(layout, evidence),
        evidence=evidence,
    )


def values_of(offer: Offer) -> dict[str, Any]:
    values = {each.field: each.value for each in (offer, *offer.companions)}
    if offer.field == "title":
        values["title"], rest = split_title(str(offer.value))
        if rest:
            values["subtitle"] = rest
    return values


def _name_of(method: str, contests: Contests) -> str | None:
    """Of the form or template whose offers scored most in all."""
    totals: dict[str | None, float] = {}
    for entry in (entry for entries in contests.values() for entry in entries if entry.offer.method == method):
        totals[entry.offer.name] = totals.get(entry.offer.name, 0) + entry.merit
    return max(totals, key=totals.__getitem__, default=None)


def _is_trusted(layout: Layout, evidence: dict[str, Evidence]) -> bool:
    title, year, authors = (
        evidence[name].confidence or 0 if name in evidence else 0 for name in ("title", "year", "authors")
    )
    authors_sure = authors >= _TRUSTED_AUTHORS if "authors" in evidence else not may_have_authors(layout)
    all_read = bool(layout.sheets) and not any(page.unread for page in layout.document.pages[:3])
    return title * year >= TRUSTED and authors_sure and all_read
