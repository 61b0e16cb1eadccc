"""The extractor "sections"."""

from engine.entities.body import body_of
from engine.entities.model import Sections
from engine.entities.sections import find_sections
from engine.extractors.interface import Extractor, Source, typed
from engine.reading.document import Document


class SectionExtractor(Extractor):
    name = "sections"
    needs = ("reading",)

    def extract(self, source: Source) -> Sections:
        return find_sections(body_of(typed(source, "reading", Document)))
