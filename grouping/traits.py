"""The little that grouping needs from inside a document, so that it never holds the documents themselves."""

import hashlib
import re
from collections import Counter
from dataclasses import dataclass

from engine.reading.document import Document, Line, Page
from grouping.divisions import Division, in_heading
from grouping.folios import Margins, division_by_folios, printed_range

_OPENING_LINES = 4
_MARGIN = 0.13  # of the page's height
_MOST_RUNNING_HEADS = 6
_FEWEST_WORDS_TO_TELL_BY = 50
_PAGE_NUMBER = re.compile(r"^(?:page )?(?:\d+|[ivx]+)\b | (?:page )?(?:\d+|[ivx]+)(?: of \d+)?$", re.IGNORECASE)
_ANYWHERE = re.compile(r"^(?:page|date|rev|revised|draft|final)\b|left blank|^[a-z]+ (?:\d+ )?\d{4}$")


@dataclass(frozen=True, slots=True)
class Traits:
    division: Division | None = None  # what it calls itself at the top of its first page
    running_heads: tuple[str, ...] = ()
    text_digest: str | None = None  # of a web page's main text, which outlasts a new footer or token
    unread: bool = False  # it is described from the links to it
    zipped: bool = False
    first_page: int | None = None  # by the numbers that are printed on its pages
    last_page: int | None = None
    printed_heads: tuple[str, ...] = ()  # `running_heads` as they are printed


def traits_of(document: Document) -> Traits:
    if document.format == "html":
        text = document.text
        digest = hashlib.sha256(text.encode()).hexdigest() if len(text.split()) >= _FEWEST_WORDS_TO_TELL_BY else None
        return Traits(_own_division([line for line in document.lines() if line.heading][:1]), text_digest=digest)
    opening = [line for page in document.pages[:1] for line in page.lines if len(line.text) > 3][:_OPENING_LINES]
    zipped = "zip.member" in document.properties
    margins = {page.number: _outermost(page) for page in document.pages}
    first, last = printed_range(margins, document.page_count)
    division = _own_division(opening) or division_by_folios(margins)
    heads = _running_heads(margins)
    return Traits(division, (*heads,), None, not document.pages, zipped, first, last, (*heads.values(),))


def folded(text: str) -> str:
    return " ".join(re.findall(r"[^\W_]+", text.casefold()))


def _own_division(lines: list[Line]) -> Division | None:
    """Only numbered divisions count: a whole document, too, may open with "Introduction" or "Contents"."""
    found = (in_heading(line.text) for line in lines if "...." not in line.text.replace(" ", ""))
    return next((each for each in found if each and each.kind in ("chapter", "appendix", "attachment")), None)


def _running_heads(margins: Margins) -> dict[str, str]:
    pages = [_heads_among(lines) for lines in margins.values()]
    counts = Counter(text for page in pages for text in page)
    printed = {text: shown for page in pages for text, shown in page.items()}
    least = 1 if len(margins) <= 2 else 2
    return {text: printed[text] for text, count in counts.most_common(_MOST_RUNNING_HEADS) if count >= least}


def _outermost(page: Page) -> list[Line]:
    """A word processor's page has a size and no boxes, and its header and footer come first and last."""
    if page.height and not any(line.box for line in page.lines):
        return [*page.lines[:1], *page.lines[-1:]]
    return [line for line in page.lines if line.box and not _MARGIN < line.box[1] / (page.height or 1) < 1 - _MARGIN]


def _heads_among(margin: list[Line]) -> dict[str, str]:
    """Each folded, and as it is printed."""
    lines = (_PAGE_NUMBER.sub("", line.text).strip(" |-–—") for line in margin if len(line.text) < 100)
    return {
        text: printed
        for printed in lines
        if len(text := folded(printed)) >= 8
        and sum(map(str.isalpha, text)) >= 3
        and not (_ANYWHERE.search(text) or in_heading(text))
    }
