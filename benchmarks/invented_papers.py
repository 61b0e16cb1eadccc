"""Invented scholarly papers in two columns, with figures, tables, an algorithm and references."""

import io
import random
from typing import Any

from reportlab.graphics.shapes import Drawing, PolyLine, Rect, String
from reportlab.lib.styles import ParagraphStyle
from reportlab.platypus import (
    BaseDocTemplate,
    Frame,
    FrameBreak,
    KeepTogether,
    NextPageTemplate,
    PageTemplate,
    Paragraph,
    Table,
)

TITLE = "Silt Transport in Dredged Harbor Channels"
HEADINGS = ("Introduction", "Methods", "Results", "Discussion")
_NOUNS = ("channel", "sediment", "tide", "gauge", "basin", "current", "shoal", "survey", "model", "berth", "estuary")
_VERBS = ("controls", "follows", "exceeds", "delays", "reflects", "limits", "precedes")
_FAMILIES = ("Okafor", "Reyes", "Lindqvist", "Tanaka", "Moreau", "Castellano", "Whitfield", "Banerjee", "Novak")
_STEPS = ("1: for each station s do", "2: read the depth at s", "3: subtract the tide", "4: end for")
_TEXT = ParagraphStyle("text", fontName="Times-Roman", fontSize=10, leading=12, alignment=4, spaceAfter=6)
_SMALL = ParagraphStyle("small", _TEXT, fontSize=9, leading=11, alignment=0, spaceBefore=4, spaceAfter=8)
_CITED = ParagraphStyle("cited", _SMALL, leftIndent=14, firstLineIndent=-14, spaceBefore=0, spaceAfter=2)
_HEADING = ParagraphStyle("heading", _TEXT, fontName="Times-Bold", fontSize=12, spaceBefore=10, keepWithNext=True)
_DISPLAY = ParagraphStyle("display", _HEADING, fontSize=18, leading=22, alignment=1)
_CENTRED = ParagraphStyle("centred", _TEXT, fontSize=11, alignment=1)


def invented_paper(seed: int = 0, *, paragraphs: int = 18, figures: int = 3, tables: int = 2, cited: int = 30) -> bytes:
    """`paragraphs` are of each of its four sections. By default it has about ten pages."""
    chooser = random.Random(seed)
    story = [*_front(chooser), NextPageTemplate("columns")]
    displays = [*(_figure(n + 1, chooser) for n in range(figures)), *(_table(n + 1, chooser) for n in range(tables))]
    for number, heading in enumerate(HEADINGS, 1):
        story.append(Paragraph(f"{number} {heading}", _HEADING))
        for place in range(paragraphs):
            citing = f"Earlier crews saw the same [{((number - 1) * paragraphs + place) % cited + 1}]."
            story.append(Paragraph(f"{_sentences(chooser, 7)} {citing}", _TEXT))
            if displays and place % 6 == 0:
                story += displays.pop(0)
        if heading == "Methods":
            story += _algorithm()
    story += [Paragraph("References", _HEADING), *(_reference(n + 1, chooser) for n in range(cited))]
    first = [Frame(54, 560, 504, 190), Frame(54, 54, 246, 500), Frame(312, 54, 246, 500)]
    later = [Frame(54, 54, 246, 690), Frame(312, 54, 246, 690)]
    templates = [PageTemplate("first", first), PageTemplate("columns", later)]
    BaseDocTemplate(out := io.BytesIO(), pagesize=(612, 792), pageTemplates=templates, invariant=True, title="").build(
        story
    )
    return out.getvalue()


def _sentences(chooser: random.Random, count: int) -> str:
    def sentence() -> str:
        one, two, three, four = chooser.sample(_NOUNS, 4)
        return f"The {one} of the {two} {chooser.choice(_VERBS)} the {three} wherever a {four} was measured."

    return " ".join(sentence() for _ in range(count))


def _front(chooser: random.Random) -> list[Any]:
    return [
        Paragraph(TITLE, _DISPLAY),
        Paragraph("Maria T. Okafor and Daniel Reyes", _CENTRED),
        Paragraph("Department of Coastal Engineering, Tidewater University", _CENTRED),
        Paragraph("okafor@tidewater.example", _CENTRED),
        Paragraph(f"<b>Abstract:</b> In this paper we measure silt in twelve harbors. {_sentences(chooser, 3)}", _TEXT),
        Paragraph("<b>Keywords:</b> silt; dredging; tides", _TEXT),
        FrameBreak(),
    ]


def _figure(number: int, chooser: random.Random) -> list[Any]:
    drawing = Drawing(230, 120)
    drawing.add(Rect(20, 15, 200, 100, fillColor=None))
    drawing.add(PolyLine([side for step in range(40) for side in (20 + 5 * step, 20 + 90 * chooser.random())]))
    drawing.add(String(100, 3, "Distance (km)", fontSize=7))
    caption = Paragraph(f"<b>Figure {number}.</b> Depth along channel {number}.", _SMALL)
    return [
        Paragraph(f"As Figure {number} shows, the bed of the channel is uneven.", _TEXT),
        KeepTogether([drawing, caption]),
    ]


def _table(number: int, chooser: random.Random) -> list[Any]:
    rows = [[name.title(), f"{chooser.uniform(4, 9):.1f}", f"-{chooser.uniform(0, 1):.2f}"] for name in _NOUNS[:4]]
    rules = [("LINEABOVE", (0, 0), (-1, 1), 0.5, "black"), ("LINEBELOW", (0, -1), (-1, -1), 0.5, "black")]
    table = Table([["Station", "Depth", "Change"], *rows], 75, style=[*rules, ("FONTSIZE", (0, 0), (-1, -1), 8)])
    caption = Paragraph(f"<b>Table {number}.</b> Soundings in year {number}.", _SMALL)
    table.spaceAfter = 14
    return [Paragraph(f"The soundings of that year are in Table {number}.", _TEXT), KeepTogether([caption, table])]


def _algorithm() -> list[Any]:
    steps = [Paragraph(step, _CITED) for step in _STEPS]
    box = Table([[Paragraph("<b>Algorithm 1</b> Reducing soundings", _CITED)], [steps]], 230, spaceAfter=14)
    box.setStyle([("LINEABOVE", (0, 0), (0, 1), 0.5, "black"), ("LINEBELOW", (0, 1), (0, 1), 0.5, "black")])
    return [Paragraph("Algorithm 1 takes the tide out of every sounding.", _TEXT), KeepTogether([box])]


def _reference(number: int, chooser: random.Random) -> Any:
    (one, other), (first, second) = chooser.sample(_FAMILIES, 2), chooser.sample(_NOUNS, 2)
    source = f"Journal of Harbor Science {number + 10}({number % 4 + 1}):{10 * number}-{10 * number + 9}"
    return Paragraph(
        f"[{number}] {one} A, {other} B ({1990 + number}) On the {first} and the {second}. {source}.", _CITED
    )
