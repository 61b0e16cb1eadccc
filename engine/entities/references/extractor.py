"""The built-in extractor of references."""

from engine.entities.body import Body, body_of
from engine.entities.model import Reference, References, Sections
from engine.entities.references.lists import find_lists
from engine.extractors.interface import Extractor, Source
from engine.reading.document import Document


class ReferenceExtractor(Extractor):
    name = "references"
    needs = ("reading", "sections")
    seconds = 60

    def extract(self, source: Source) -> References:
        return find_references(body_of(source.typed("reading", Document)), source.typed("sections", Sections))


def find_references(body: Body, sections: Sections) -> References:
    return tuple(Reference(entry.text, entry.label, entry.rows[0].page) for each in find_lists(body) for entry in each)
