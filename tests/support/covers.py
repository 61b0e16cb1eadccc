"""Covers with each line in a given place."""

import io
from typing import NamedTuple

from reportlab.pdfgen.canvas import Canvas

from engine.reading.document import Document, Line, Page


class Set(NamedTuple):
    top: float
    text: str
    size: float = 11
    bold: bool = False
    left: float = 72


def cover_pdf(*pages):
    """Each page is a list of tuples with the members of Set."""
    output = io.BytesIO()
    canvas = Canvas(output, pagesize=(612, 792), invariant=True)
    for page in pages:
        for line in (Set(*each) for each in page):
            canvas.setFont("Helvetica-Bold" if line.bold else "Helvetica", line.size)
            canvas.drawString(line.left, 792 - line.top - line.size, line.text)
        canvas.showPage()
    canvas.save()
    return output.getvalue()


def cover_document(*pages):
    """As a reader would give it, but with the lines in just this order. A wide gap starts a region."""
    return Document(
        "pdf", tuple(Page(number, tuple(_lines(page)), 612, 792) for number, page in enumerate(pages, 1)), len(pages)
    )


def _lines(page):
    region = bottom = 0
    for top, text, size, bold, left in (Set(*each) for each in page):
        region += abs(top - bottom) > size
        bottom = top + size
        yield Line(text, (left, top, left + len(text) * size / 2, bottom), size, bold, region=region)


def tide_note(title, number=1):
    """The invented Harbor Survey Bureau's series whose banner is larger than its title."""
    return [
        (60, "Tide Notes", 40, True),
        (110, f"Harbor Survey Bureau Tide Note {number}", 10),
        (200, title, 14, True),
        (240, "Maria T. Okafor", 11),
        (270, "March 2021", 11),
        (700, "Issued for the pilots of the outer harbor", 9),
    ]
