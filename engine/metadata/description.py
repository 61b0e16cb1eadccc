"""Putting the fields together."""

from engine.context import Context
from engine.metadata.model import Evidence, Metadata
from engine.reading.document import Document


def describe(document: Document, context: Context) -> Metadata:
    lines = document.pages[0].lines if document.pages else ()
    line = max(lines, key=lambda line: (line.heading == 1, line.size), default=None)
    if line is None:
        return Metadata(page_count=document.page_count)
    return Metadata(
        title=line.text,
        publisher=context.agency.name if context.agency else None,
        page_count=document.page_count,
        method="typography",
        evidence={"title": Evidence("caption", line.text, 1, line.box)},
    )
