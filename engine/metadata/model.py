"""A publication's description, with the evidence for each field."""

from dataclasses import dataclass, field

from engine.reading.document import Box

BY_HAND = "cataloguer"  # as a source or a method: a person has typed the value


@dataclass(frozen=True, slots=True)
class Evidence:
    """Where a field was found.

    `source` is "title page", "cover", "caption" (the head of the first page of text), "text" (anywhere else in the
    document), "form" (a report documentation page), "file properties",
    "web page" (an HTML document itself), "link" (the page that links to it), "running title" (of a work's chapters), or
    "agency" (nothing was printed, and the site's owner is assumed).
    """

    source: str
    text: str  # as printed
    page: int | None = None
    box: Box | None = None
    method: str | None = None  # the proposer that won the field
    confidence: float | None = None  # the chance that the value is right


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
    issued: str | None = None  # ISO 8601, as far as it is printed: "2023-09"
    place: str | None = None  # of publication
    responsibility: str | None = None  # the statement of responsibility, as printed
    authority: str | None = None  # the publisher's heading in an authority list
    distribution: str | None = None  # the distribution statement
    series: str | None = None  # with its numbering, as in "Open-File Report ; 2021-1010"
    isbns: tuple[str, ...] = ()
    issn: str | None = None
    contract_numbers: tuple[str, ...] = ()
    keywords: tuple[str, ...] = ()
    degree: str | None = None
    program: str | None = None
    institution: str | None = None
    advisor: str | None = None
    other: dict[str, str] = field(default_factory=dict)  # what a form or template gives beyond these fields
    form: str | None = None  # the report documentation page that was found
    template: str | None = None  # the template that fitted best
    method: str = "none"
    trusted: bool = False
    evidence: dict[str, Evidence] = field(default_factory=dict)  # by the name of the field
