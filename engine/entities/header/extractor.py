"""The header extractor."""

from dataclasses import replace
from functools import cached_property
from pathlib import Path

from engine.context import Context
from engine.entities.model import Header
from engine.extractors.interface import Extractor, Source
from engine.metadata import explain
from engine.metadata.model import Metadata
from engine.metadata.resources import Resources, load_resources
from engine.reading.document import Document, pages_to_read


class HeaderExtractor(Extractor):
    name = "header"
    needs = ("reading",)
    uses = ("grobid",)
    seconds = 60

    def extract(self, source: Source) -> Header:
        document = source.typed("reading", Document)
        metadata, _ = explain(two_ends(document), Context(), self._resources)
        return header_of(document, metadata)

    @cached_property
    def _resources(self) -> Resources:
        return load_resources(Path(self.options["resources"]) if self.options.get("resources") else None)


def two_ends(document: Document) -> Document:
    """The pages that `extract` reads."""
    return replace(document, pages=tuple(document.pages[at] for at in pages_to_read(len(document.pages), whole=False)))


def header_of(document: Document, metadata: Metadata) -> Header:
    return Header(
        title=metadata.title,
        subtitle=metadata.subtitle,
        authors=metadata.authors,
        year=metadata.year,
        doi=metadata.doi,
        abstract=metadata.abstract,
        keywords=metadata.keywords,
    )
