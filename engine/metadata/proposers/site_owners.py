"""The site's owner as the issuing body, and whether the publication names it."""

import re
from collections.abc import Iterator

from engine.context import Agency
from engine.metadata.corporate.body_index import name_key
from engine.metadata.layout import Layout, Spot
from engine.metadata.model import Evidence
from engine.metadata.offers import Offer
from engine.metadata.proposers.imprints import ImprintFinder
from engine.metadata.vocabulary import folded, words


def is_owner_named(layout: Layout, agency: Agency | None, shorts: list[str]) -> bool:
    if agency is None:
        return False
    text = " ".join(spot.text for spot in layout.opening.spots).lower()
    name = re.sub(r"(?i)^(?:the )?(?:u\.s\. |us |united states )?", "", agency.name).lower()
    return name in text or any(re.search(rf"\b{re.escape(short.lower())}\b", text) for short in shorts)


def abbreviations_of(agency: Agency, finder: ImprintFinder) -> list[str]:
    listed = finder.owner.abbreviations if finder.owner else (_initials(agency.name),)
    return [short for short in dict.fromkeys((*listed, *agency.aliases)) if len(short) > 2 and " " not in short]


def _initials(name: str) -> str:
    return "".join(word[0] for word in name_key(name)).upper()


def offer_owner(layout: Layout, agency: Agency, shorts: list[str]) -> Iterator[Offer]:
    """Many publications name their issuer by its abbreviation alone, which is then given with the name."""
    for short in shorts:
        if folded(short) not in words(agency.name) and (printed := _find_word(layout, short)):
            yield Offer("publisher", f"{agency.name} ({short})", 0.4, printed, "agency")
            return
    yield Offer("publisher", agency.name, 0.4, Evidence("agency", agency.name), "agency")


def _find_word(layout: Layout, word: str) -> Evidence | None:
    """In a banner, heading or footer: running text mentions many bodies."""
    pattern = re.compile(rf"\b{re.escape(word)}\b")
    spots: list[Spot] = [*layout.opening.spots, *layout.sheets[-1].spots] if layout.sheets else []
    for spot in spots:
        if not spot.in_prose and pattern.search(spot.text):
            return layout.evidence([spot])
    text = layout.document.embedded("title" if layout.is_web else "author") or ""
    return layout.embedded_evidence(text) if pattern.search(text) else None
