"""From the winners of the contests to a description, and whether a person must look."""

from collections import defaultdict
from dataclasses import replace
from typing import Any

from engine.metadata.contest import winner
from engine.metadata.layout import Layout
from engine.metadata.learning.confidence import standing
from engine.metadata.model import Evidence, Metadata
from engine.metadata.normalising import normalised, values_of
from engine.metadata.offers import FIELDS
from engine.metadata.proposers.authors import may_have_authors
from engine.metadata.proposing import Contests
from engine.metadata.resources import Resources

TRUSTED = 0.88  # the least chance that both title and year are right
_TRUSTED_AUTHORS = 0.7
_LEAST_FOR_AUTHORS = 0.3  # most publications name none, so a poor guess is worse than silence
_DERIVED = {"issued": "year", "authority": "publisher"}


def describe_winners(layout: Layout, contests: Contests, resources: Resources) -> Metadata:
    values, evidence = _winners(layout, contests, resources)
    known = normalised({name: value for name, value in values.items() if name in FIELDS}, layout, resources)
    evidence |= {
        name: evidence[origin] for name, origin in _DERIVED.items() if known.get(name) and name not in evidence
    }
    return Metadata(
        **known,
        other={name: value for name, value in values.items() if name not in FIELDS},
        form=_name_of("form", contests),
        template=_name_of("template", contests),
        page_count=layout.document.page_count,
        method=(evidence["title"].method if "title" in evidence else None) or "none",
        trusted=_is_trusted(layout, contests, evidence),
        evidence=evidence,
    )


def _winners(layout: Layout, contests: Contests, resources: Resources) -> tuple[dict[str, Any], dict[str, Evidence]]:
    values, evidence = {}, {}
    for field, entries in contests.items():
        if (won := winner(entries)) is None:
            continue
        confidence = resources.model.calibration.confidence(field, standing(entries[0], entries, layout))
        if field != "authors" or confidence >= _LEAST_FOR_AUTHORS:
            places = {each.field: each.evidence for each in won.companions}
            for name, value in values_of(won).items():
                values[name] = value
                evidence[name] = replace(places.get(name, won.evidence), method=won.method, confidence=confidence)
    return values, evidence


def _name_of(method: str, contests: Contests) -> str | None:
    """Of the form or template whose offers have most merit in all."""
    totals: defaultdict[str | None, float] = defaultdict(float)
    for entries in contests.values():
        for entry in entries:
            if entry.offer.method == method:
                totals[entry.offer.name] += entry.merit
    return max(totals, key=totals.__getitem__, default=None)


def _is_trusted(layout: Layout, contests: Contests, evidence: dict[str, Evidence]) -> bool:
    sure = {name: each.confidence or 0 for name, each in evidence.items()}
    if sure.get("title", 0) * sure.get("year", 0) < TRUSTED or any(page.unread for page in layout.document.pages[:3]):
        return False
    # A file is often made, and a link written, years after the publication: neither dates it alone.
    if any(
        evidence[name].source in ("file properties", "link") and not contests[name][0].support
        for name in ("title", "year")
    ):
        return False
    return sure["authors"] >= _TRUSTED_AUTHORS if "authors" in sure else not may_have_authors(layout)
