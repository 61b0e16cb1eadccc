"""The issuing body: as printed, or else the site's owner."""

import re
from collections.abc import Iterator

from engine.context import Agency, Context
from engine.metadata.authorities import Authorities
from engine.metadata.bodies import federal_bodies, find_federal_body, is_body, is_federal_body
from engine.metadata.candidates import Candidate
from engine.metadata.layout import LONGEST_LINE, Layout, Sheet, Spot, is_below
from engine.metadata.model import Evidence
from engine.metadata.offers import Offer
from engine.metadata.vocabulary import folded

_MOST_LEVELS = 3
_ADDRESSED = re.compile(r"(?:^|\b(?:prepared|memorandum|submitted) )(?:for|to)\b|cooperation with", re.IGNORECASE)
_CREDIT = re.compile(r"(?:prepared|published|issued|a report) by(?: the)?:?", re.IGNORECASE)
_PUBLISHER_TAGS = ("citation_technical_report_institution", "citation_publisher", "dc.publisher", "dcterms.publisher")


def offer_publishers(layout: Layout, context: Context, authorities: Authorities) -> Iterator[Offer]:
    for each in (
        *_imprints(layout, context),
        *_tagged(layout),
        *_named_in_passing(layout, context),
        *_owner(layout, context),
    ):
        yield Offer("publisher", each.value, each.score, each.evidence, "statement")


def _imprints(layout: Layout, context: Context) -> Iterator[Candidate[str]]:
    """Lines that are just a body's name, with the levels of its hierarchy that are printed on the same page."""
    owner = _plain_name(context.agency.name) if context.agency else None
    for sheet in layout.sheets:
        at_head = sheet in layout.title_pages
        if not (at_head or sheet.is_sparse or sheet is layout.sheets[-1]):
            continue
        spots = sheet.spots[:8] if layout.is_web else sheet.spots
        names = dict(_names(sheet, [spot for spot in spots if not spot.in_prose]))
        known = [spot for spot, name in names.items() if is_federal_body(name) or _plain_name(name) == owner]
        if known and (at_head or len(known) <= _MOST_LEVELS):
            is_owner = any(_plain_name(names[spot]) == owner for spot in known)
            levels = {_plain_name(names[spot]): spot for spot in known}
            chosen = list(levels.values())[:_MOST_LEVELS]
            score = (0.9 if at_head else 0.5) + 0.15 * is_owner
            yield Candidate(", ".join(names[spot] for spot in chosen), score, layout.evidence(chosen))
        elif names and at_head and sheet.is_sparse and not layout.is_web:
            for spot, name in reversed(names.items()):
                credited = _CREDIT.fullmatch(sheet.spots[spot.index - 1].text)
                yield Candidate(name, 0.6 if credited else 0.35, layout.evidence([spot]))


def _names(sheet: Sheet, spots: list[Spot]) -> Iterator[tuple[Spot, str]]:
    for spot in spots:
        above, below = sheet.spots[max(spot.index - 1, 0)], sheet.spots[min(spot.index + 1, len(sheet.spots) - 1)]
        if above is not spot and len(above.text) < 25 and _ADDRESSED.search(above.text):
            continue
        wrapped = f"{spot.text} {below.text}"
        if not is_federal_body(spot.text) and is_below(spot, below, 1) and is_federal_body(wrapped):
            yield spot, wrapped
        elif spot.text.endswith(".") and not spot.text.endswith("C."):
            continue  # the end of a sentence or of a credit
        elif is_body(name := re.split(r" [|•·] |, (?=Washington)", spot.text)[0].strip(" ,*123")):
            yield spot, name


def _plain_name(name: str) -> str:
    known = find_federal_body(name)
    return folded(known[1] if known else name)


def _tagged(layout: Layout) -> Iterator[Candidate[str]]:
    if name := layout.document.embedded(*_PUBLISHER_TAGS):
        yield Candidate(name[:LONGEST_LINE], 0.7, layout.embedded_evidence(name[:LONGEST_LINE]))


def _named_in_passing(layout: Layout, context: Context) -> Iterator[Candidate[str]]:
    """A federal body in a heading or in the file's properties. It outranks only an owner who is never named."""
    score = 0.2 if layout.is_web or _names_owner(layout, context) else 0.45
    for spot in layout.opening.spots[:40]:
        if not spot.in_prose and spot.depth < 0.3 and (known := find_federal_body(spot.text)):
            yield Candidate(known[0], score, layout.evidence([spot]))
    text = (layout.document.embedded("author", "dc.creator", "og:site_name") or "")[:LONGEST_LINE]
    if known := find_federal_body(text):
        yield Candidate(known[0], score, layout.embedded_evidence(text))


def _names_owner(layout: Layout, context: Context) -> bool:
    if context.agency is None:
        return False
    text = f" {folded(' '.join(spot.text for spot in layout.opening.spots))} "
    names = (_plain_name(context.agency.name), *map(folded, _abbreviations(context.agency)))
    return any(f" {name} " in text for name in names)


def _abbreviations(agency: Agency) -> list[str]:
    body = federal_bodies().get(_plain_name(agency.name))
    return [short for short in (body.abbreviation if body else "", *agency.aliases) if short and " " not in short]


def _owner(layout: Layout, context: Context) -> Iterator[Candidate[str]]:
    """Many publications name their issuer by its abbreviation alone, which is then given with the name."""
    if context.agency is None:
        return
    name = context.agency.name
    for short in _abbreviations(context.agency):
        if short not in name and (printed := _find_word(layout, short)):
            yield Candidate(f"{name} ({short})", 0.4, printed)
    yield Candidate(name, 0.4, Evidence("agency", name))


def _find_word(layout: Layout, word: str) -> Evidence | None:
    """In a banner, heading or footer: running text mentions many bodies."""
    pattern = re.compile(rf"\b{re.escape(word)}\b")
    for spot in [*layout.opening.spots, *layout.sheets[-1].spots] if layout.sheets else ():
        if not spot.in_prose and pattern.search(spot.text):
            return layout.evidence([spot])
    text = layout.document.embedded("title" if layout.is_web else "author") or ""
    return layout.embedded_evidence(text) if pattern.search(text) else None
