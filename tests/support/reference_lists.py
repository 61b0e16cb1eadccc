"""Invented lists of references, set on pages in memory."""

from pathlib import Path

from engine.entities.model import Paragraph, Section
from engine.entities.references.extractor import ReferenceExtractor
from engine.extractors.interface import Source
from engine.reading.document import Document, Line, Page

NAMES = ["Abrel", "Borsk", "Corvane", "Dulm", "Estrin", "Forlow", "Gask", "Halder"]
HALVES = [
    (f"{name}, T., and Vask, M. ({2001 + place}). Silt in the", f"channels of {name}ton. Harbors, 12(3), 1–13.")
    for place, name in enumerate(NAMES)
]
TEXTS = [" ".join(halves) for halves in HALVES]
PROSE = "We found that the reaches were filled, and this is what has been shown here."


def column(*rows, left=60, top=120):
    """A row is a text, or a text and its indent. None leaves a gap, and starts another region."""
    lines, region = [], left
    for row in rows:
        top += 12 if row else 6
        region += not row
        if row:
            text, indent = (row, 0) if isinstance(row, str) else row
            lines.append(Line(text, (left + indent, top, left + indent + 4 * len(text), top + 10), 10, region=region))
    return lines


def hanging(label="", halves=HALVES, start=1):
    return [row for n, (one, other) in enumerate(halves, start) for row in (label.format(n) + one, (other, 15))]


def references(*pages, text=""):
    document = Document("pdf", tuple(Page(number, tuple(lines), 612, 792) for number, lines in enumerate(pages, 1)))
    sections = text if isinstance(text, tuple) else (Section("Methods", paragraphs=(Paragraph(text),)),)
    return ReferenceExtractor().extract(Source(Path(), {"reading": document, "sections": sections}))


def texts(*pages):
    return [each.text for each in references(*pages)]
