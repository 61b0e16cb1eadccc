"""The keywords that the publication gives itself."""

import re
from collections.abc import Iterator

from engine.metadata.layout import Spot
from engine.metadata.offers import Offer
from engine.metadata.statements.leaves import Leaves
from engine.metadata.values.printed_values import read_keywords

_LABEL = re.compile(
    r"(?=[A-Z])(?i:(?:additional |author )?(?:k ?e ?y[ -]?w ?o ?r ?d ?s|index(?:ing)? (?:terms|words)"
    r"|key (?:terms|phrases)(?=:))"
    r"(?: (?:and|&) phrases)?|keyword(?:\(s\))?(?=:)|subject headings(?=:)|palabras claves?)"
    r"(?:$| ?[:.—–|-]{1,2} ?| (?=[A-Z]|[^,;·]{2,45}[,;·]))"
)
_SENTENCE = re.compile(r"(?:are|were|can|may|should|must|and|or|used|such|that|for|in|of|to) ")
_MOST_LINES = 12
_MOST_WORDS = 8  # in a term


def offer_keywords(leaves: Leaves) -> Iterator[Offer]:
    for spot in leaves.holding("key", "k e y", "index", "subject head", "palabras clave"):
        if leaves.in_front(spot) and (label := _LABEL.match(spot.text)) and not _SENTENCE.match(spot.text, label.end()):
            spots = _lines(leaves, spot, is_heading=label.end() == len(spot.text))
            terms = read_keywords("\n".join([spot.text[label.end() :], *(each.text for each in spots[1:])]))
            if len(terms) > 1 and all(len(term.split()) <= _MOST_WORDS for term in terms):
                yield from leaves.offer("keywords", terms, 1, spots)
    yield from leaves.tagged("keywords", 0.8, "citation_keywords", "dc.subject", "dcterms.subject")
    # A web page's "keywords" are for search engines, and often the same all over the site.
    if not leaves.layout.is_web:
        yield from _in_properties(leaves)


def _in_properties(leaves: Leaves) -> Iterator[Offer]:
    """A file's property also serves to hold its number, its date or its whole title."""
    text = leaves.layout.document.embedded("keywords") or ""
    terms = [term for term in read_keywords(text) if len(term.split()) <= 5 and not re.search(r"\d\d|[:/]", term)]
    if len(terms) > 2:
        yield Offer("keywords", tuple(terms), 0.4, leaves.layout.embedded_evidence("; ".join(terms)), "properties")


def _lines(leaves: Leaves, label: Spot, *, is_heading: bool) -> list[Spot]:
    spots = [label, *leaves.under(label, 1, 2)] if is_heading else [label]
    for spot in leaves.under(spots[-1], _MOST_LINES if label.line.box else 0, 0.6):
        last = spots[-1]
        is_full = last.box[2] > max(each.box[2] for each in (*spots, spot)) - 12 * last.line.size
        is_a_column = is_heading and not any(re.search("[,;·•]", each.text) for each in (*spots[1:], spot))
        if (
            re.search(r"\w\.$", last.text)
            or ":" in spot.text
            or spot.line.bold > last.line.bold
            or abs(spot.line.size - last.line.size) > 0.7
            or not (is_full or is_a_column)
        ):
            break
        spots.append(spot)
    return spots
