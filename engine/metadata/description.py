"""Putting the fields together, and deciding whether a person must look."""

from typing import Any

from engine.context import Context
from engine.metadata.authors import choose_authors, may_have_authors
from engine.metadata.candidates import SURE, Candidate
from engine.metadata.layout import Layout
from engine.metadata.model import Metadata
from engine.metadata.notes import find_abstract, find_doi, find_edition, find_language
from engine.metadata.publishers import choose_publisher
from engine.metadata.report_numbers import choose_numbers
from engine.metadata.titles import choose_title
from engine.metadata.years import choose_year
from engine.reading.document import Document


def describe(document: Document, context: Context) -> Metadata:
    layout = Layout(document)
    title = choose_title(layout, context)
    whole_title = " ".join(part.value for part in (title.main, title.subtitle) if part) if title else ""
    issued = choose_year(layout, context, title.main if title else None)
    authors = choose_authors(layout, whole_title)
    numbers = choose_numbers(layout, whole_title)
    fields: dict[str, Candidate[Any] | None] = {
        "title": title.main if title else None,
        "subtitle": title.subtitle if title else None,
        "authors": authors,
        "year": Candidate(issued.value.year, issued.score, issued.evidence) if issued else None,
        "date": Candidate(issued.value.date, issued.score, issued.evidence) if issued and issued.value.date else None,
        "report_numbers": Candidate(tuple(each.value for each in numbers), 1, numbers[0].evidence) if numbers else None,
        "publisher": choose_publisher(layout, context),
        "edition": find_edition(layout),
        "doi": find_doi(layout),
        "abstract": find_abstract(layout),
        "language": find_language(layout),
    }
    found = {name: candidate for name, candidate in fields.items() if candidate and candidate.value}
    authors_sure = authors.score >= SURE if authors else not may_have_authors(layout)
    all_read = not any(page.unread for page in document.pages[:3])
    sure = title and title.sure and issued and issued.score >= SURE and authors_sure
    return Metadata(
        **{name: candidate.value for name, candidate in found.items()},
        page_count=document.page_count,
        method=title.method if title else "none",
        trusted=bool(sure) and all_read,
        evidence={name: candidate.evidence for name, candidate in found.items()},
    )
