"""The scholarly filter."""

from engine.entities.scholarly.signs import rule_on
from engine.extractors.interface import Filter, Ruling, Source, typed
from engine.reading.document import Document


class ScholarlyFilter(Filter):
    name = "scholarly"
    needs = ("reading",)
    seconds = 30

    def keep(self, source: Source) -> Ruling:
        return rule_on(typed(source, "reading", Document))
