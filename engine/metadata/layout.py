"""A document as a cataloguer leafs through it: where it opens, which pages are title pages, what is running text."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from engine.metadata.accents import with_accents_placed
from engine.metadata.line_numbers import without_numbers_in_the_margin
from engine.metadata.model import Evidence
from engine.metadata.vocabulary import squeezed, words
from engine.reading.document import Box, Document, Line, Page, enclosing

LONGEST_LINE = 400  # a longer one is cut before any pattern sees it
_LINES_AT_EACH_END = 150
_FRONT_PAGES = 5
_NOTICE = re.compile(
    r"^(?:subject: )?(?:\w+ )?changes? to\b|^errata\b"
    r"|^(?:withdrawal|withdrawn|archived) .{0,40}(?:notice|publication|draft)"
    r"|^notice to (?:readers|users)|intentionally (?:left )?blank|left blank|^best available copy|^general disclaimer"
    r"|reproduced from|^disclaimer$|^report documentation page|^technical report documentation page",
    re.IGNORECASE,
)
_LOWER_CASE_WORD = re.compile(r"(?<![\w./@-])[a-záéíóúñ]{3,}\b")


@dataclass(frozen=True, slots=True, eq=False)
class Spot:
    """A line in its place."""

    line: Line
    page: Page
    index: int  # among the page's spots
    text: str
    in_prose: bool

    @property
    def box(self) -> Box:
        return self.line.box or (0, self.index, 0, self.index)

    @property
    def depth(self) -> float:
        """From 0 at the head of the page to 1 at its foot. Without geometry, 40 lines count as a page."""
        placed = self.line.box and self.page.height > 0
        return min(max(self.box[1] / self.page.height if placed else self.index / 40, 0), 1)


class Sheet:
    """A page's lines, without watermarks."""

    def __init__(self, page: Page) -> None:
        self.number = page.number
        level = [line for line in page.lines if not line.turned]
        lines = level if len(level) >= len(page.lines) / 4 else list(page.lines)
        lines = without_numbers_in_the_margin(lines)
        self.has_boxes = any(line.box for line in lines)
        if len(lines) > 2 * _LINES_AT_EACH_END:
            lines = lines[:_LINES_AT_EACH_END] + lines[-_LINES_AT_EACH_END:]
        if self.has_boxes and not page.ocr:
            lines = with_accents_placed(lines)
        self.spots: list[Spot] = []
        for index, line in enumerate(lines):
            text = line.text[:LONGEST_LINE]
            in_prose = is_prose(text) or (index > 0 and _runs_on(self.spots[-1], line))
            self.spots.append(Spot(line, page, index, text, in_prose))
        self.is_sparse = sum(len(line.text) for line in lines) < 1100 and sum(s.in_prose for s in self.spots) < 10

    @cached_property
    def displayed(self) -> str:
        """All of a sparse page, and the running head and foot of any other, squeezed."""
        return squeezed(" ".join(spot.text for spot in self.spots if self.is_sparse or not 0.12 < spot.depth < 0.9))

    @cached_property
    def is_notice(self) -> bool:
        """Blank, or a leaf that was put in front of the publication."""
        head = sorted(self.spots, key=lambda spot: spot.depth)[:12]
        largest = max((spot.line.size for spot in head), default=0)
        return sum(len(spot.text) for spot in head) < 4 or any(
            _NOTICE.search(spot.text) and (spot.line.size >= largest or spot.text.isupper()) for spot in head
        )


class Layout:
    def __init__(self, document: Document) -> None:
        self.document = document
        self.is_web = document.format == "html"
        self.sheets = [Sheet(page) for page in document.pages]
        self.front = self.sheets[:_FRONT_PAGES]
        proper = (sheet for sheet in self.front if not sheet.is_notice)
        self.opening = next(proper, self.front[0] if self.front else Sheet(Page(1, ())))
        sizes: Counter[float] = Counter()
        for spot in self.spots():
            sizes[round(spot.line.size, 0)] += len(spot.text)
        self.body_size = max(sizes.most_common(1)[0][0] if sizes else 0, 1)

    def spots(self) -> list[Spot]:
        return [spot for sheet in self.sheets for spot in sheet.spots]

    @cached_property
    def title_pages(self) -> list[Sheet]:
        """The opening page, and the sparse pages after it that repeat its largest line."""
        worded = (spot for spot in self.opening.spots if len(spot.text) > 8)
        largest = max(worded, key=lambda spot: spot.line.size, default=None)
        later = (sheet for sheet in self.front if sheet.number > self.opening.number and sheet.is_sparse)
        repeats = [sheet for sheet in later if largest is None or squeezed(largest.text) in self._set_off(sheet)]
        return [self.opening, *repeats] if self.opening.is_sparse else [self.opening]

    def _set_off(self, sheet: Sheet) -> str:
        large = (spot for spot in sheet.spots if spot.line.bold or spot.line.size >= self.body_size + 1.5)
        return squeezed(" ".join(spot.text for spot in large if spot.depth > 0.07))

    @cached_property
    def common_words(self) -> frozenset[str]:
        """The words that the document itself writes in lower case: a dictionary in its own language."""
        return frozenset(_LOWER_CASE_WORD.findall(" ".join(spot.text for spot in self.spots() if spot.in_prose)))

    @cached_property
    def text_words(self) -> frozenset[str]:
        """Those of its running text, which repeats the words of its title and seldom those of its imprint."""
        return frozenset(words(" ".join(spot.text for sheet in self.front for spot in sheet.spots if spot.in_prose)))

    def is_a_cover(self, sheet: Sheet) -> bool:
        """A title page that is a page of its own, and not the head of a text that runs on."""
        return sheet.is_sparse and sheet in self.title_pages and (sheet.has_boxes or len(self.sheets) > 1)

    def evidence(self, spots: Sequence[Spot]) -> Evidence:
        first, text = spots[0], " ".join(spot.text for spot in spots)
        if self.is_web:
            return Evidence("web page", text)
        boxes = [spot.line.box for spot in spots if spot.line.box and spot.page is first.page]
        return Evidence(self._source(first), text, first.page.number, enclosing(boxes) if boxes else None)

    def embedded_evidence(self, text: str) -> Evidence:
        return Evidence("web page" if self.is_web else "file properties", text)

    def _source(self, spot: Spot) -> str:
        numbers = [sheet.number for sheet in self.title_pages]
        if spot.page.number not in numbers:
            return "text"
        if not self.opening.is_sparse or self.document.format == "text":
            return "caption" if spot.depth < 0.5 else "text"
        return "cover" if len(numbers) > 1 and spot.page.number == numbers[0] else "title page"


def is_prose(text: str) -> bool:
    parts = text.split()
    lower = sum(len(part) > 2 and part.islower() for part in parts)
    return lower >= 5 and lower > 0.35 * len(parts)


def is_below(upper: Spot, lower: Spot, most_gap: float) -> bool:
    """`most_gap` is in font sizes. Without geometry, only the next line is below."""
    if not (upper.line.box and lower.line.box):
        return lower.index == upper.index + 1
    (left, top, right, bottom), size = upper.box, max(upper.line.size, lower.line.size)
    return top + 0.3 * size < lower.box[1] < bottom + most_gap * size and lower.box[0] < right and left < lower.box[2]


def _runs_on(last: Spot, line: Line) -> bool:
    """The line goes on with the sentence of the one before."""
    if not (last.in_prose and len(last.text) > 30 and last.line.box and line.box) or last.text.endswith((".", ":")):
        return False
    return abs(last.line.size - line.size) < 0.6 and 0 < line.box[1] - last.box[1] < 1.5 * line.size
