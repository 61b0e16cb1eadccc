"""Invented first pages, laid out as publishers lay them out, and set as PDF files so that the real reader reads them.

A page is a list of frames: left, top, width, and entries. An entry is a gap in points or "STYLE|text". A style is a
size, then any of b, i, c for centred and d for double-spaced. ^1^ is raised, and a line feed breaks the line.
"""

import io
import re

from reportlab.lib.styles import ParagraphStyle
from reportlab.pdfgen.canvas import Canvas
from reportlab.platypus import Paragraph

from tests.support import articles

TEXT, ABSTRACT = " ".join(articles.TEXT) + " ", " ".join(articles.ABSTRACT * 2)
LICENCE = (
    "This is an open access article distributed under the terms of the Creative Commons Attribution License, which"
    " permits use in any medium, provided that the original work is properly cited."
)
_FONTS = {"": "Times-Roman", "b": "Times-Bold", "i": "Times-Italic", "bi": "Times-BoldItalic"}


def typeset(*pages):
    canvas = Canvas(made := io.BytesIO(), (articles.WIDTH, articles.HEIGHT))
    for frames in (*pages, columns(60, f"9.5|{TEXT * 9}")):
        for left, top, width, *entries in frames:
            for entry in entries:
                top += entry if isinstance(entry, int) else _draw(canvas, entry, left + 0.3, top, width)
        canvas.showPage()
    canvas.save()
    return made.getvalue()


def columns(top, *first):
    """Two columns of text."""
    return [(50, top, 245, *first, f"9.5|{TEXT * 2}"), (315, top, 245, f"9.5|{TEXT * 2}")]


def _draw(canvas, entry, left, top, width):
    style, _, text = entry.partition("|")
    size, font = float(style.strip("bicd")), _FONTS[re.sub("[^bi]", "", style)]
    leading = size * (2 if "d" in style else 1.22)
    text = re.sub(r"\^(.*?)\^", rf"<super size={0.65 * size} rise={0.35 * size}>\1</super>", text.replace("&", "&amp;"))
    look = ParagraphStyle("", fontName=font, fontSize=size, leading=leading, alignment=int("c" in style))
    paragraph = Paragraph(text.replace("\n", "<br/>"), look)
    height = paragraph.wrap(width, articles.HEIGHT)[1]
    paragraph.drawOn(canvas, left, articles.HEIGHT - top - height)
    return height
