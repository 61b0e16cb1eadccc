"""The full text, by section."""

from engine.entities.body import Body
from engine.entities.model import Paragraph, Section, Sections
from engine.metadata.values.hyphenation import unbroken


def find_sections(body: Body) -> Sections:
    regions = ((page, region.lines) for page in body.pages for region in page.regions)
    paragraphs = (
        Paragraph(unbroken(line.text for line in lines), page.number, abs(lines[0].size - body.size) < 0.6)
        for page, lines in regions
    )
    return (Section(paragraphs=tuple(paragraphs)),)
