"""The fields that scope rules can look at. A name, once released, keeps its meaning."""

import re
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property
from urllib.parse import unquote

from engine.context import Agency, Context
from engine.metadata.model import Metadata
from engine.reading.document import Document, Page
from scope_rules.language.conditions import Condition, Facts

MOST_CHARACTERS = 60_000
_FRONT_PAGES, _END_PAGES = 5, 2
_OPENING_WORDS, _TOP_WORDS, _WORDS_A_PAGE = 250, 40, 400
_SHORTEST_PARAGRAPH = 25
_ADDRESS = re.compile(r"(?:[a-z]+://([^/?#]*))?([^#]*)", re.IGNORECASE)
_SITE_NAME = re.compile(" [|»·] ")
_NATION = re.compile(r"^(?:the )?(?:(?:U\. ?S\.|US|United States) )?", re.IGNORECASE)


@dataclass(frozen=True)
class Subject:
    """The file that is judged."""

    document: Document
    metadata: Metadata
    context: Context

    @cached_property
    def text(self) -> str:
        return _clipped(self.document.text)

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

    def prose_words(self) -> int:
        lengths = (len(line.text.split()) for line in self.document.lines())
        return sum(length for length in lengths if length >= _SHORTEST_PARAGRAPH)

    def digit_share(self) -> float | None:
        sample = self.text[:10_000]
        digits, letters = sum(map(str.isdigit, sample)), sum(map(str.isalpha, sample))
        return digits / (digits + letters) if digits + letters else None

    def landscape_share(self) -> float | None:
        return sum(page.width > page.height for page in self.pages) / len(self.pages) if self.pages else None


TEXTS: dict[str, Callable[[Subject], str | None]] = {
    "host": lambda it: it.address[0],
    "path": lambda it: unquote(it.address[1]),
    "url": lambda it: unquote(it.context.url or ""),
    "file_name": lambda it: it.context.file_name,
    "format": lambda it: it.document.format,
    "language": lambda it: it.metadata.language,
    "title": Subject.names,
    "own_title": Subject.own_title,
    "authors": lambda it: _lines(it.metadata.authors),
    "report_numbers": lambda it: _lines(it.metadata.report_numbers),
    "top": lambda it: _first_words(it.text, _TOP_WORDS),
    "opening": lambda it: _first_words(it.text, _OPENING_WORDS),
    "first_page": lambda it: it.front(1),
    "front": lambda it: it.front(_FRONT_PAGES),
    "end": Subject.end,
    "text": lambda it: it.text,
    "headings": lambda it: _lines(line.text for line in it.document.lines() if line.heading or line.bold),
    "properties": lambda it: _lines(
        f"{name}: {value}" for name, values in it.document.properties.items() for value in values
    ),
    "furniture": lambda it: it.document.furniture,
    "link_text": lambda it: _lines(mention.text for mention in it.context.mentions),
    "link_surroundings": lambda it: _lines(mention.around for mention in it.context.mentions),
    "linking_titles": lambda it: _lines(mention.page_title for mention in it.context.mentions),
}

NUMBERS: dict[str, Callable[[Subject], float | None]] = {
    "pages": lambda it: it.document.page_count,
    "pages_read": lambda it: len(it.document.pages),
    "words": lambda it: it.words,
    "words_per_page": lambda it: it.words / len(it.pages) if it.pages else None,
    "prose_words": Subject.prose_words,
    "digit_share": Subject.digit_share,
    "landscape_share": Subject.landscape_share,
    "link_density": lambda it: it.document.link_density,
    "form_fields": lambda it: it.document.form_fields,
    "year": lambda it: it.metadata.year,
}

VARIABLES: dict[str, Callable[[Subject], list[str]]] = {"agency": lambda it: _agency_names(it.context.agency)}


def facts_of(subject: Subject, named: Mapping[str, Condition]) -> Facts:
    return Facts(
        text=lambda field: _clipped(TEXTS[field](subject) or ""),
        number=lambda field: NUMBERS[field](subject),
        variables={name: values(subject) for name, values in VARIABLES.items()},
        named=named,
    )


def _agency_names(agency: Agency | None) -> list[str]:
    """Each name also without "U.S.", which documents print in several ways or not at all."""
    names = (agency.name, *agency.aliases) if agency else ()
    return [spelling for name in names for spelling in dict.fromkeys((name, _NATION.sub("", name))) if spelling.strip()]


def _lines(texts: Iterable[str | None]) -> str:
    return "\n".join(text for text in texts if text)


def _first_words(text: str, count: int) -> str:
    """With its line breaks, which patterns rely on."""
    rest = text.split(maxsplit=count)[count:]
    return text[: -len(rest[0])].rstrip() if rest else text


def _clipped(text: str) -> str:
    if len(text) <= MOST_CHARACTERS:
        return text
    half = MOST_CHARACTERS // 2
    return f"{text[:half]}\n{text[1 - half :]}"
