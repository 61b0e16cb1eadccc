"""The document model: what every reader produces, and all that later stages see of a file."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import groupby

Box = tuple[float, float, float, float]  # left, top, right, bottom: points from the page's top left corner

PAGES_AT_EACH_END = 5


def pages_to_read(count: int, *, whole: bool) -> list[int]:
    """Indexes from 0. Title pages come first, and documentation pages and colophons first or last."""
    every = range(count)
    return list(every) if whole else sorted({*every[:PAGES_AT_EACH_END], *every[-PAGES_AT_EACH_END:]})


def enclosing(boxes: Iterable[Box]) -> Box:
    lefts, tops, rights, bottoms = zip(*boxes, strict=True)
    return min(lefts), min(tops), max(rights), max(bottoms)


def area(box: Box) -> float:
    return (box[2] - box[0]) * (box[3] - box[1])


def rounded(box: Box) -> Box:
    """To a tenth of a point. It is called for every word, and `round(side, 1)` takes four times as long."""
    left, top, right, bottom = box
    return round(left * 10) / 10, round(top * 10) / 10, round(right * 10) / 10, round(bottom * 10) / 10


@dataclass(frozen=True, slots=True)
class Word:
    text: str
    box: Box | None = None
    size: float = 0.0
    bold: bool = False
    confidence: float = 1.0  # less only where it was read by OCR


@dataclass(frozen=True, slots=True)
class Line:
    """A line of a paged document, or a whole block (heading, paragraph, list item, row) of a web page."""

    text: str
    box: Box | None = None
    size: float = 0.0  # font size in points; 0 where the format has none
    bold: bool = False
    heading: int = 0  # 1 to 6 where the markup says that this is a heading
    turned: bool = False  # not level on the page as displayed: a watermark, a spine, a stamp in the margin
    italic: bool = False
    region: int = 0  # the lines of one paragraph or block share a number, and follow one another
    measured: tuple[Word, ...] = ()  # its words, where the reader placed them one by one

    @property
    def words(self) -> tuple[Word, ...]:
        """Where they were not measured, each has its share of the line's width and the line's type."""
        if self.measured:
            return self.measured
        words, start = [], 0
        for text in self.text.split(" "):
            words.append(Word(text, self._span(start, start + len(text)), self.size, self.bold))
            start += len(text) + 1
        return tuple(words)

    def _span(self, start: int, end: int) -> Box | None:
        if self.box is None:
            return None
        left, top, right, bottom = self.box
        pitch = (right - left) / max(len(self.text), 1)
        return round(left + start * pitch, 1), top, round(left + end * pitch, 1), bottom


@dataclass(frozen=True, slots=True)
class Region:
    """A paragraph, or a block of display type."""

    lines: tuple[Line, ...]

    @property
    def box(self) -> Box | None:
        boxes = [line.box for line in self.lines if line.box]
        return enclosing(boxes) if boxes else None


@dataclass(frozen=True, slots=True)
class Page:
    number: int  # from 1
    lines: tuple[Line, ...]  # in reading order
    width: float = 0.0
    height: float = 0.0
    ocr: bool = False
    unread: bool = False  # it needs OCR, and Tesseract is missing
    # Degrees clockwise by which the page as displayed was turned to be read. Sizes and boxes are of the turned page.
    turn: float = 0.0
    pictures: tuple[Box, ...] = ()

    @property
    def regions(self) -> tuple[Region, ...]:
        return tuple(Region(tuple(lines)) for _, lines in groupby(self.lines, lambda line: line.region))

    @property
    def text(self) -> str:
        return "\n".join(line.text for line in self.lines)


@dataclass(frozen=True, slots=True)
class Anchor:
    """A link out of the document."""

    text: str
    target: str  # as it is written, so it may be relative


@dataclass(frozen=True, slots=True)
class Document:
    format: str  # "pdf", "html" or "text"
    pages: tuple[Page, ...]  # the first and last five; a web page or plain text is one page
    page_count: int | None = None
    # Embedded metadata under lower-case names: a PDF's "title", "author", "creationdate"; a web page's "title", "lang",
    # "h1" and meta tags.
    properties: dict[str, tuple[str, ...]] = field(default_factory=dict)
    furniture: str = ""  # a web page's banner, menus and footer, which `pages` leaves out
    link_density: float = 0.0  # the share of a web page's main text that is the text of links
    form_fields: int = 0  # fields to fill in
    breadcrumbs: tuple[str, ...] = ()  # a web page's trail, from the home page down
    emphasis: tuple[str, ...] = ()  # bold, italic and marked passages within lines; a whole line has its own flags
    anchors: tuple[Anchor, ...] = ()  # the links in its main text
    watermarks: tuple[str, ...] = ()  # words laid across its pages

    def lines(self) -> Iterator[Line]:
        for page in self.pages:
            yield from page.lines

    @property
    def text(self) -> str:
        return "\n".join(page.text for page in self.pages)

    def embedded(self, *names: str) -> str | None:
        """The first value of the first of these properties that the file has."""
        return next((value for name in names for value in self.properties.get(name, ())), None)
