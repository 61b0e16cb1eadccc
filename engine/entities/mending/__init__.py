"""Faults in the lines of typeset pages that would mislead every finder of entities."""

import re
from dataclasses import replace

from engine.entities.mending.citations import in_its_own_size, with_citations_attached
from engine.entities.mending.columns import left_column_first
from engine.metadata.accents import with_accents_placed
from engine.metadata.line_numbers import without_line_numbers
from engine.reading.document import Document, Line, Page
from engine.reading.ordering import in_reading_order

_NUMBER_AND_TEXT = re.compile(r"\d{1,4} .{20}")


def mended(document: Document) -> Document:
    if document.format != "pdf":
        return document
    pages = [list(page.lines) for page in document.pages]
    unnumbered = without_line_numbers(pages)
    if unnumbered is not pages and _are_items(_count_numbered(pages), _count_numbered(unnumbered)):
        unnumbered = pages  # they were every fifth item of a list
    return replace(document, pages=tuple(map(_page, document.pages, unnumbered)))


def _are_items(before: int, after: int) -> bool:
    return before > after > before / 2


def _count_numbered(pages: list[list[Line]]) -> int:
    """The lines of text that start with a number."""
    return sum(bool(_NUMBER_AND_TEXT.match(line.text)) for lines in pages for line in lines)


def _page(page: Page, unnumbered: list[Line]) -> Page:
    lines = list(map(_without_lost_word, unnumbered))
    if not page.ocr:
        lines = list(map(with_citations_attached, map(in_its_own_size, with_accents_placed(lines))))
    if tuple(lines) != page.lines:
        page = in_reading_order(replace(page, lines=tuple(lines)))  # what was mended had broken its paragraph
    return left_column_first(page) if page.number > 1 else page


def _without_lost_word(line: Line) -> Line:
    """Its number was left out of its text."""
    has_lost = line.measured and line.box and (first := line.measured[0].box) and first[2] <= line.box[0]
    return replace(line, measured=line.measured[1:]) if has_lost and line.measured[0].text.isdigit() else line
