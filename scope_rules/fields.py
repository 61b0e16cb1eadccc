"""The fields that scope rules can look at. A name, once released, keeps its meaning."""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cached_property
from urllib.parse import unquote

from engine.context import Context
from engine.metadata.model import Metadata
from engine.reading.document import Document, Page
from scope_rules.display import Display
from scope_rules.subject import FULL_TEXT, MOST_CHARACTERS, Subject, clipped

_FRONT_PAGES, _END_PAGES = 5, 2
_OPENING_WORDS, _TOP_WORDS, _WORDS_A_PAGE = 250, 40, 400
_SHORTEST_PARAGRAPH = 25
_ADDRESS = re.compile(r"(?:[a-z]+://([^/?#]*))?([^#]*)", re.IGNORECASE)
_SITE_NAME = re.compile(" [|»·] ")
_DOCUMENT = re.compile(r"\.(?:pdf|docx?|rtf|odt|epub|wpd)(?:$|[?#])", re.IGNORECASE)
_FOLDER_PAGE = re.compile(r"(?:/(?:index|default)\.\w+|/)$", re.IGNORECASE)


@dataclass(frozen=True)
class _File:
    document: Document
    metadata: Metadata
    context: Context

    @cached_property
    def text(self) -> str:
        return clipped(self.document.text)

    @cached_property
    def words(self) -> int:
        return len(self.document.text.split())

    @cached_property
    def address(self) -> tuple[str, ...]:
        """The host, and all after it."""
        parts = _ADDRESS.match(self.context.url or "")
        return parts.groups("") if parts else ("", "")

    @cached_property
    def pages(self) -> list[Page]:
        """The pages with text on them, in a format that has pages."""
        return [page for page in self.document.pages if page.lines and self.document.page_count is not None]

    def front(self, pages: int) -> str:
        if self.pages:
            return _lines(page.text for page in self.pages[:pages] if page.number <= _FRONT_PAGES)
        return _first_words(self.text, pages * _WORDS_A_PAGE)

    def end(self) -> str:
        if self.pages:
            return _lines(page.text for page in self.pages[-_END_PAGES:])
        return _first_words(self.text[::-1], _WORDS_A_PAGE)[::-1]

    def names(self) -> str:
        """Extraction may pass over a heading such as "Agenda" or "Appendix B", which is just what the rules want."""
        heading = embedded = None
        if self.document.format == "html":  # the first heading of a Word file may stand pages after its title
            heading = next((line.text for line in self.document.lines() if line.heading), None)
            embedded = self.document.embedded("title")
        return _lines(dict.fromkeys((self.metadata.title, self.metadata.subtitle, heading, embedded)))

    def own_title(self) -> str:
        """Without the site's name, which would make every page of a "Style Guide" site a guide."""
        return _lines(dict.fromkeys(_SITE_NAME.split(name)[0] for name in self.names().splitlines()))

    @cached_property
    def display(self) -> Display:
        return Display(self.document, self.pages)

    def filed_under(self) -> str:
        """Without the page's own name, so that a list of fact sheets is not filed among them."""
        declared = _ADDRESS.match(self.document.embedded("canonical", "og:url", "twitter:url") or "")
        paths = (self.address[1], declared[2] if declared else "")
        folders = [each for path in paths for each in _FOLDER_PAGE.sub("", path.partition("?")[0]).split("/")[:-1]]
        sections = (each for name in self.names().splitlines() for each in _SITE_NAME.split(name)[1:])
        own = self.own_title().casefold().splitlines()
        trail = (crumb for crumb in self.document.breadcrumbs if crumb.casefold() not in own)
        types = (self.document.embedded(name) for name in ("dc.type", "dcterms.type", "og:type", "article:section"))
        return _lines(
            dict.fromkeys((*(re.sub("[-_]", " ", unquote(each)) for each in folders), *trail, *sections, *types))
        )

    def emphasis(self) -> str:
        whole_lines = (line.text for line in self.document.lines() if line.bold or line.italic)
        return _lines(dict.fromkeys((*whole_lines, *self.document.emphasis)))

    def printed(self, publisher: str | None) -> str | None:
        """Not the site's owner, whom extraction assumes where no publisher is printed."""
        evidence = self.metadata.evidence.get("publisher")
        return None if evidence and evidence.source == "agency" else publisher

    def prose_words(self) -> int:
        lengths = (len(line.text.split()) for line in self.document.lines())
        return sum(length for length in lengths if length >= _SHORTEST_PARAGRAPH)

    def digit_share(self) -> float | None:
        sample = self.text[:10_000]
        digits, letters = sum(map(str.isdigit, sample)), sum(map(str.isalpha, sample))
        return digits / (digits + letters) if digits + letters else None

    def landscape_share(self) -> float | None:
        return sum(page.width > page.height for page in self.pages) / len(self.pages) if self.pages else None


_TEXTS: dict[str, Callable[[_File], str | None]] = {
    "host": lambda it: it.address[0],
    "path": lambda it: unquote(it.address[1]),
    "url": lambda it: unquote(it.context.url or ""),
    "file_name": lambda it: it.context.file_name,
    "format": lambda it: it.document.format,
    "media_type": lambda it: it.context.media_type,
    "agency": lambda it: it.context.agency.name if it.context.agency else None,
    "language": lambda it: it.metadata.language,
    "title": _File.names,
    "own_title": _File.own_title,
    "authors": lambda it: _lines(it.metadata.authors),
    "report_numbers": lambda it: _lines(it.metadata.report_numbers),
    "publisher": lambda it: it.printed(it.metadata.publisher),
    "authority": lambda it: it.printed(it.metadata.authority),
    "edition": lambda it: it.metadata.edition,
    "series": lambda it: it.metadata.series,
    "distribution": lambda it: it.metadata.distribution,
    "top": lambda it: _first_words(it.text, _TOP_WORDS),
    "opening": lambda it: _first_words(it.text, _OPENING_WORDS),
    "masthead": lambda it: _lines(it.display.masthead),
    "letterhead": lambda it: it.display.letterhead(),
    "imprint": lambda it: it.display.imprint(),
    "filed_under": _File.filed_under,
    "first_page": lambda it: it.front(1),
    "front": lambda it: it.front(_FRONT_PAGES),
    "end": _File.end,
    "text": lambda it: it.text,
    "headings": lambda it: _lines(line.text for line in it.document.lines() if line.heading or line.bold),
    "emphasis": _File.emphasis,
    "watermarks": lambda it: _lines(it.document.watermarks),
    "breadcrumbs": lambda it: _lines(it.document.breadcrumbs),
    "properties": lambda it: _lines(
        f"{name}: {value}" for name, values in it.document.properties.items() for value in values
    ),
    "furniture": lambda it: it.document.furniture,
    "link_text": lambda it: _lines(mention.text for mention in it.context.mentions),
    "link_surroundings": lambda it: _lines(mention.around for mention in it.context.mentions),
    "linking_titles": lambda it: _lines(mention.page_title for mention in it.context.mentions),
    "linking_urls": lambda it: _lines(map(unquote, it.context.linking_urls)),
    "linked_text": lambda it: _lines(anchor.text for anchor in it.document.anchors),
    "linked_urls": lambda it: _lines(unquote(anchor.target) for anchor in it.document.anchors),
    "linked_titles": lambda it: _lines(it.context.linked_titles),
}

_NUMBERS: dict[str, Callable[[_File], float | None]] = {
    "pages": lambda it: it.document.page_count,
    "pages_read": lambda it: len(it.document.pages),
    "words": lambda it: it.words,
    "words_per_page": lambda it: it.words / len(it.pages) if it.pages else None,
    "prose_words": _File.prose_words,
    "digit_share": _File.digit_share,
    "landscape_share": _File.landscape_share,
    "link_density": lambda it: it.document.link_density,
    "form_fields": lambda it: it.document.form_fields,
    "year": lambda it: it.metadata.year,
    "size": lambda it: it.context.size,
    "links": lambda it: len(it.document.anchors),
    "linked_documents": lambda it: len({each.target for each in it.document.anchors if _DOCUMENT.search(each.target)}),
}

TEXTS = (*_TEXTS, FULL_TEXT)
NUMBERS = tuple(_NUMBERS)


def subject_of(document: Document, metadata: Metadata, context: Context) -> Subject:
    file = _File(document, metadata, context)
    texts = {name: clipped(text(file) or "") for name, text in _TEXTS.items()}
    if not document.pages or (len(document.pages) == document.page_count and len(file.text) < MOST_CHARACTERS):
        texts[FULL_TEXT] = file.text  # there is no more to read
    all_seen = bool(document.pages) and not any(page.unread for page in document.pages)
    return Subject(context, texts, {name: number(file) for name, number in _NUMBERS.items()}, all_seen)


def _lines(texts: Iterable[str | None]) -> str:
    return "\n".join(text for text in texts if text)


def _first_words(text: str, count: int) -> str:
    """With its line breaks, which patterns rely on."""
    rest = text.split(maxsplit=count)[count:]
    return text[: -len(rest[0])].rstrip() if rest else text
