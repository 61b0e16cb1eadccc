"""The first page of an article in a journal, in proceedings or in manuscript."""

import re
from collections.abc import Iterator, Sequence

from engine.metadata.layout import Layout, Sheet
from engine.metadata.offers import Offer
from engine.metadata.vocabulary import squeezed
from engine.reading.document import enclosing

_OF_AN_AUTHOR = (("universi", "institut", "laborator", "college", "research", "hospital", "center", "centre"), ("@",))
_OF_AN_ARTICLE = (
    ("\nabstract", "bstract\n", "b s t r"),
    ("introduction\n", "\nsummary\n", "nomenclature\n"),
    ("keywords", "key words", "index terms", "palabras clave", "ccs concepts"),
    ("doi:", "doi 10", "doi.org", "arxiv", "issn", "preprint"),
    ("\nreceived", "(received", "; accepted", "\naccepted", "\nsubmitted:", "(dated:"),
    ("corresponding author", "correspondence:", "correspondence to", "correspondence should"),
    ("journal", "proceedings", "conference", "symposium"),
    ("et al.", "[1]"),
)
_OF_SOMETHING_ELSE = ("partial fulfil", "for the degree of", "\nsubject:", "\nmemorandum\n", "\ndear ")
_OF_A_COVER_SHEET = (
    *("to cite this", "cite this article as", "to appear in", "provisional pdf", "repository", "eprints", "jstor"),
    *("researchgate", "published version", "downloaded", "follow this and additional works", "terms of use"),
    *("graphical abstract", "highlights\n", "journal homepage: http", "manuscript number"),
)
_MARKED_ADDRESS = r"\n[1a]\)? ?(?:department|dept|school|faculty)|\n1\)?[a-z].{0,80}(?:universi|institut|laborator)"
_LINE_BY_LINE = ("statement", "labeller", "properties")
_SHEETS_SEARCHED = 3
_MOST_PROSE_ON_A_COVER = 20  # lines


def offer_article(layout: Layout) -> Iterator[Offer]:
    if sheets := _first_pages(layout):
        # Late, since few documents need its many patterns.
        from engine.metadata.articles.offering import offer_first_page

        yield from offer_first_page(layout, sheets)


def without_fragments(offers: Sequence[Offer]) -> list[Offer]:
    """Of the offers of authors. Two proposers that read the same part of a byline would outvote the whole."""
    whole = next((offer for offer in offers if offer.method == "article" and len(_names(offer)) > 1), None)
    return [offer for offer in offers if not (whole and offer.method in _LINE_BY_LINE and _is_a_part(offer, whole))]


def _is_a_part(offer: Offer, whole: Offer) -> bool:
    """It has some of the same names, as a cover sheet has, or is another reading of some of the same lines."""
    own, names = _names(offer), _names(whole)
    inner, outer = offer.evidence.box, whole.evidence.box
    is_within = inner and outer and offer.evidence.page == whole.evidence.page and enclosing((inner, outer)) == outer
    return own < names or bool(is_within and own != names and len(own) <= len(names))


def _names(offer: Offer) -> set[str]:
    return set(map(squeezed, offer.value)) if isinstance(offer.value, tuple) else set()


def _first_pages(layout: Layout) -> list[Sheet]:
    """Those on which an article may begin: the opening page, and what follows a publisher's or a library's cover."""
    sheets = []
    for sheet in [each for each in layout.front if each.has_boxes and not each.is_notice][:_SHEETS_SEARCHED]:
        text = "\n".join(["", *(spot.text for spot in sheet.spots), ""]).lower()
        if any(words in text for words in _OF_SOMETHING_ELSE):
            break
        signs = _count(_OF_AN_ARTICLE, text) or bool(re.search(_MARKED_ADDRESS, text))
        if signs and signs + _count(_OF_AN_AUTHOR, text) >= 2:
            sheets.append(sheet)
        if sum(spot.in_prose for spot in sheet.spots) > _MOST_PROSE_ON_A_COVER or not _count(
            (_OF_A_COVER_SHEET,), text
        ):
            break
    return sheets


def _count(signs: tuple[tuple[str, ...], ...], text: str) -> int:
    return sum(any(words in text for words in sign) for sign in signs)
