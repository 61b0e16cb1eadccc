"""The built-in extractor of references."""

from collections.abc import Iterator
from dataclasses import replace

from engine.entities.body import Body, body_of
from engine.entities.model import Reference, References, Sections
from engine.entities.references.citing import with_mentions
from engine.entities.references.entries import Entry
from engine.entities.references.lists import find_lists
from engine.entities.references.parsing import parse_reference
from engine.extractors.interface import Extractor, Source, typed
from engine.grobid.proposing import combined_lists, proposed_in
from engine.reading.document import Document


class ReferenceExtractor(Extractor):
    name = "references"
    needs = ("reading", "sections")
    uses = ("grobid",)
    seconds = 60

    def extract(self, source: Source) -> References:
        body, sections = body_of(typed(source, "reading", Document)), typed(source, "sections", Sections)
        return find_references(body, sections, proposed_in(source).references)


def find_references(body: Body, sections: Sections, proposed: References = ()) -> References:
    lists = [tuple(_parsed(entries)) for entries in find_lists(body)]
    return with_mentions(combined_lists(lists, proposed), sections)


def _parsed(entries: list[Entry]) -> Iterator[Reference]:
    authors: tuple[str, ...] = ()
    for entry in entries:
        reference = parse_reference(entry.text, authors)
        authors = reference.authors
        yield replace(reference, label=entry.label, page=entry.rows[0].page)
