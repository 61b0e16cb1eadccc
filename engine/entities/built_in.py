"""The extractors that come with the product: each one's class, as an entry point would name it, and its result."""

from typing import Any

from engine.entities.model import Algorithms, Figures, Header, Proposed, References, Sections, Tables
from engine.extractors.interface import Ruling
from engine.reading.document import Document

BUILT_IN: dict[str, tuple[str, Any]] = {
    "reading": ("engine.entities.reading:ReadingExtractor", Document),
    "scholarly": ("engine.entities.scholarly.extractor:ScholarlyFilter", Ruling),
    "grobid": ("engine.grobid.extractor:GrobidExtractor", Proposed),
    "header": ("engine.entities.header.extractor:HeaderExtractor", Header),
    "sections": ("engine.entities.sections.extractor:SectionExtractor", Sections),
    "references": ("engine.entities.references.extractor:ReferenceExtractor", References),
    "figures": ("engine.entities.figures.extractor:FigureExtractor", Figures),
    "tables": ("engine.entities.tables.extractor:TableExtractor", Tables),
    "algorithms": ("engine.entities.algorithms.extractor:AlgorithmExtractor", Algorithms),
}
