"""What GROBID says, set against what is printed and what was found here."""

from collections.abc import Iterator
from dataclasses import fields, replace

from rapidfuzz import fuzz, process

from engine.entities.model import Header, Proposed, Reference, References
from engine.extractors.interface import Source, typed
from engine.metadata.model import Evidence
from engine.metadata.offers import Offer, Value
from engine.metadata.vocabulary import squeezed
from engine.reading.document import PAGES_AT_EACH_END, Document

_PRINTED, _UNSEEN = 1.0, 0.4  # the strength of an offer
_OPENING = 80  # letters, by which a value is found and two references are compared
_ALIKE = 85
_MOST_COMPARED = 2000


def proposed_in(source: Source) -> Proposed:
    """Nothing, if GROBID is off or has failed."""
    return typed(source, "grobid", Proposed) if "grobid" in source else Proposed()


def offers_of(header: Header, document: Document) -> Iterator[Offer]:
    if header == Header():
        return
    pages = {page.number: squeezed(page.text[:20_000]) for page in document.pages[:PAGES_AT_EACH_END]}
    for field in ("title", "authors", "year", "abstract", "keywords", "doi"):
        value: Value | None = getattr(header, field)
        if value:
            text = "; ".join(value) if isinstance(value, tuple) else str(value)
            # A byline has marks and degrees between its words.
            sought = squeezed(value[0].split()[-1] if isinstance(value, tuple) else text)[:_OPENING]
            page = next((number for number, printed in pages.items() if sought in printed), None)
            evidence = Evidence("caption" if page == 1 else "text", text, page)
            if page or field != "year":  # validation cannot doubt a plausible year
                yield Offer(field, value, _PRINTED if page else _UNSEEN, evidence, "grobid")


def completed_header(ours: Header, theirs: Header) -> Header:
    """With their values for the fields that have no contest, where ours has none."""
    missing = (name for name in ("affiliations", "emails", "venue") if not getattr(ours, name))
    return replace(ours, **{name: getattr(theirs, name) for name in missing})


def combined_lists(ours: list[References], theirs: References) -> list[References]:
    """GROBID tends to split a list into too many, so its own is taken only where ours are plainly short."""
    if len(theirs) > 2 * sum(map(len, ours)):
        return [theirs]
    return [completed_references(each, theirs) for each in ours] if theirs else ours


def completed_references(ours: References, theirs: References) -> References:
    openings = [_opening(each) for each in theirs[:_MOST_COMPARED]]
    found = (process.extractOne(_opening(each), openings, scorer=fuzz.ratio, score_cutoff=_ALIKE) for each in ours)
    return tuple(_completed(each, theirs[same[2]]) if same else each for each, same in zip(ours, found, strict=True))


def _completed(ours: Reference, theirs: Reference) -> Reference:
    missing = (each.name for each in fields(ours) if not getattr(ours, each.name))
    return replace(ours, **{name: getattr(theirs, name) for name in missing})


def _opening(reference: Reference) -> str:
    return squeezed(reference.text[: 4 * _OPENING])[: 2 * _OPENING]
