"""The document model: what every reader produces, and all that later stages see of a file."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

Box = tuple[float, float, float, float]  # left, top, right, bottom: points from the page's top left corner


def enclosing(boxes: Iterable[Box]) -> Box:
    lefts, tops, rights, bottoms = zip(*boxes, strict=True)
    return min(lefts), min(tops), max(rights), max(bottoms)


@dataclass(frozen=True, slots=True)
class Line:
    """A line of a paged document, or a whole block (heading, paragraph, list item, row) of a web page."""

    text: str
    box: Box | None = None
    size: float = 0.0  # font size in points; 0 where the format has none
    bold: bool = False
    heading: int = 0  # 1 to 6 where the markup says that this is a heading
    turned: bool = False  # not level on the page as displayed: a watermark, a spine, a stamp in the margin


@dataclass(frozen=True, slots=True)
class Page:
    number: int  # from 1
    lines: tuple[Line, ...]
    width: float = 0.0
    height: float = 0.0
    ocr: bool = False
    unread: bool = False  # it needs OCR, and Tesseract is missing

    @property
    def text(self) -> str:
        return "\n".join(line.text for line in self.lines)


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

    def lines(self) -> Iterator[Line]:
        for page in self.pages:
            yield from page.lines

    @property
    def text(self) -> str:
        return "\n".join(page.text for page in self.pages)

    def embedded(self, *names: str) -> str | None:
        """The first value of the first of these properties that the file has."""
        return next((value for name in names for value in self.properties.get(name, ())), None)
