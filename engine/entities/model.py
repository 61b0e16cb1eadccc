"""The results of the built-in extractors. Their fields are the keys that `entities --json` prints."""

from dataclasses import dataclass

from engine.reading.document import Box


@dataclass(frozen=True, slots=True)
class Header:
    title: str | None = None
    subtitle: str | None = None
    authors: tuple[str, ...] = ()  # persons, each as "Given Family"
    affiliations: tuple[str, ...] = ()
    emails: tuple[str, ...] = ()
    venue: str | None = None  # the journal or the proceedings
    year: int | None = None
    doi: str | None = None
    abstract: str | None = None
    keywords: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True)
class Paragraph:
    text: str
    page: int = 1  # on which it starts
    prose: bool = True  # not a caption, a footnote, a formula, or the lettering of a figure or table


@dataclass(frozen=True, slots=True)
class Section:
    heading: str | None = None  # None for what comes before the first heading
    number: str | None = None  # as printed, without a final stop: "2.1", "IV", "A"
    level: int = 1
    page: int = 1
    paragraphs: tuple[Paragraph, ...] = ()


@dataclass(frozen=True, slots=True)
class Mention:
    """A sentence that cites a reference, or speaks of a figure, a table or an algorithm."""

    sentence: str
    page: int | None = None
    section: str | None = None  # its heading


@dataclass(frozen=True, slots=True)
class Reference:
    text: str  # as printed, without its label
    label: str | None = None  # "12" or "KH12"
    page: int | None = None
    authors: tuple[str, ...] = ()  # persons as "Given Family", bodies as printed
    title: str | None = None
    year: int | None = None
    venue: str | None = None  # the journal, proceedings or book that holds it
    volume: str | None = None
    issue: str | None = None
    pages: str | None = None
    publisher: str | None = None  # or the issuing body
    report_numbers: tuple[str, ...] = ()
    doi: str | None = None
    url: str | None = None
    mentions: tuple[Mention, ...] = ()


@dataclass(frozen=True, slots=True)
class Figure:
    label: str  # "Figure 3"
    caption: str = ""  # without its label
    page: int | None = None
    box: Box | None = None  # of the picture, without its caption
    image: str | None = None  # the name of the attached PNG file
    mentions: tuple[Mention, ...] = ()


@dataclass(frozen=True, slots=True)
class Table:
    label: str
    caption: str = ""
    page: int | None = None
    box: Box | None = None  # of its cells on that page
    cells: tuple[tuple[str, ...], ...] = ()  # rows of equal length, with those of the pages that continue it
    mentions: tuple[Mention, ...] = ()


@dataclass(frozen=True, slots=True)
class Algorithm:
    label: str
    caption: str = ""
    page: int | None = None
    box: Box | None = None
    lines: tuple[str, ...] = ()  # the pseudocode, indented as printed
    mentions: tuple[Mention, ...] = ()  # the sentences that describe it


@dataclass(frozen=True, slots=True)
class Proposed:
    """What a GROBID server has made of it."""

    header: Header = Header()
    references: tuple[Reference, ...] = ()


Sections = tuple[Section, ...]
References = tuple[Reference, ...]
Figures = tuple[Figure, ...]
Tables = tuple[Table, ...]
Algorithms = tuple[Algorithm, ...]
