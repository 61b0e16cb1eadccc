"""The header extractor."""

from dataclasses import replace
from functools import cached_property
from itertools import islice
from pathlib import Path

from engine.context import Context
from engine.entities.header.affiliations import find_affiliations
from engine.entities.header.emails import find_emails
from engine.entities.header.places import end_notes, front_of
from engine.entities.header.venues import find_venue
from engine.entities.model import Header
from engine.extractors.interface import Extractor, Source, typed
from engine.grobid.proposing import completed_header, offers_of, proposed_in
from engine.metadata import explain
from engine.metadata.layout import Layout
from engine.metadata.model import Metadata
from engine.metadata.resources import Resources, load_resources
from engine.reading.document import Document, pages_to_read

_MOST_TAGS = 200
_MOST_NOTES = 4


class HeaderExtractor(Extractor):
    name = "header"
    needs = ("reading",)
    uses = ("grobid",)
    seconds = 60

    def extract(self, source: Source) -> Header:
        document, proposed = typed(source, "reading", Document), proposed_in(source).header
        metadata, _ = explain(two_ends(document), Context(), self._resources, offers_of(proposed, document))
        return completed_header(header_of(document, metadata), proposed)

    @cached_property
    def _resources(self) -> Resources:
        return load_resources(Path(self.options["resources"]) if self.options.get("resources") else None)


def two_ends(document: Document) -> Document:
    """The pages that `extract` reads."""
    return replace(document, pages=tuple(document.pages[at] for at in pages_to_read(len(document.pages), whole=False)))


def header_of(document: Document, metadata: Metadata) -> Header:
    layout = Layout(two_ends(document))
    front, notes = front_of(layout, metadata), list(islice(end_notes(layout), _MOST_NOTES))
    affiliations = find_affiliations(front.rows, metadata.authors, front.byline_end)
    noted = [name for note in notes for name in find_affiliations(note, metadata.authors, None)]
    tagged = document.properties.get("citation_author_institution", ())[:_MOST_TAGS]
    emails = find_emails([*(sheet.spots for sheet in front.sheets), *notes], metadata.authors)
    dated = metadata.evidence.get("year")  # a header has no evidence to warn that a year is only the file's
    return Header(
        title=metadata.title,
        subtitle=metadata.subtitle,
        authors=metadata.authors,
        affiliations=tuple(dict.fromkeys(tagged or (noted if len(noted) >= len(affiliations) else affiliations))),
        emails=tuple(dict.fromkeys(document.properties.get("citation_author_email", ())[:_MOST_TAGS])) or emails,
        venue=find_venue(layout, front.sheets[0], metadata),
        year=None if dated and dated.source == "file properties" else metadata.year,
        doi=metadata.doi,
        abstract=metadata.abstract,
        keywords=metadata.keywords,
    )
