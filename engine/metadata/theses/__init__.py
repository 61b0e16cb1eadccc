"""The title pages of theses and dissertations."""

from collections.abc import Iterator

from engine.metadata.layout import Layout, Sheet
from engine.metadata.offers import Offer

# Several, since OCR may spoil any one.
_TELLING = (
    " thesis",
    "dissert",
    " tesis",
    "disertaci",
    "degree of",
    "the degree",
    "doctor of",
    "master of",
    "grado de",
)
_LINES_SEARCHED = 40
_CHARACTERS_SEARCHED = 1200


def offer_thesis(layout: Layout) -> Iterator[Offer]:
    if sheets := [sheet for sheet in layout.front if _may_be_title_page(sheet)]:
        # Late, since few documents need its many patterns.
        from engine.metadata.theses.offering import offer_title_pages

        yield from offer_title_pages(layout, sheets)


def _may_be_title_page(sheet: Sheet) -> bool:
    text = "".join(f" {spot.text}" for spot in sheet.spots[:_LINES_SEARCHED])[:_CHARACTERS_SEARCHED].lower()
    return any(word in text for word in _TELLING) or "t e s i s" in text or "t h e s i s" in text
