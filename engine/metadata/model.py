"""A publication's description, with the evidence for each field."""

from dataclasses import dataclass, field

from engine.reading.document import Box


@dataclass(frozen=True, slots=True)
class Evidence:
    """Where a field was found.

    `source` is "title page", "cover", "caption" (the head of the first page of text), "text" (anywhere else in the
    document), "file properties", "web page" (an HTML document itself), "link" (the page that links to it), or "agency"
    (nothing was printed, and the site's owner is assumed).
    """

    source: str
    text: str  # as printed
    page: int | None = None
    box: Box | None = None


@dataclass(frozen=True, slots=True)
class Metadata:
    title: str | None = None
    subtitle: str | None = None
    authors: tuple[str, ...] = ()  # persons, each as "Given Family"
    year: int | None = None
    report_numbers: tuple[str, ...] = ()
    publisher: str | None = None
    abstract: str | None = None
    language: str | None = None  # ISO 639-1
    date: str | None = None  # as printed, such as "September 2023"
    edition: str | None = None  # edition, revision or draft statement, as printed
    doi: str | None = None  # the publication's own, bare and in lower case
    page_count: int | None = None  # None for web pages and plain text
    method: str = "none"
    trusted: bool = False
    evidence: dict[str, Evidence] = field(default_factory=dict)  # by the name of the field
