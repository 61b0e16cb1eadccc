"""Filled-in report documentation pages of the invented Harbor Survey Bureau, drawn from the shipped forms' files."""

import io
import tomllib
from importlib.resources import files

import pypdfium2
from reportlab.lib.utils import ImageReader, simpleSplit
from reportlab.pdfgen.canvas import Canvas

SHIPPED = {
    path.name.removesuffix(".toml"): tomllib.loads(path.read_text(encoding="utf-8"))
    for path in sorted((files("engine.metadata.forms") / "shipped").iterdir(), key=str)
}
TITLE = "Silting of Tidal Channels Behind Rubble Breakwaters: Measurements at Forty Stations"
ABSTRACT = (
    "Crews measured the depth of the channel at forty stations over three winters. The lower reaches have filled "
    "with silt faster than was expected, and the report says what that means for dredging and for the harbor."
)
VALUES = {
    "title": TITLE,
    "date": "March 1987",
    "authors": "Maria T. Okafor and Daniel Reyes",
    "sponsor": "Harbor Survey Bureau\n12 Quay Street\nDover, DE 19901",
    "performer": "Varga Marine Company\nLewes, DE 19958",
    "sponsor_numbers": "HSB-TR-87-14",
    "performer_numbers": "VMC-2210",
    "contract_numbers": "HSB-85-C-0113",
    "funding": "C-HSB-85-C-0113\nWU-505-12",
    "type_and_dates": "Final, 1984-1986",
    "report_type": "Final",
    "supplementary_notes": "Prepared with the help of the harbor pilots.",
    "distribution": "Approved for public release",
    "abstract": ABSTRACT,
    "keywords": "Silt; Dredging; Tidal channels",
    "pagination": "48",
    "report_classification": "Unclassified",
}
_LEFT, _WIDTH, _TOP, _HEIGHT = 36, 540, 745, 700


def cells(form_id, values=VALUES):
    """Each cell's key, printed label and value. A field's value goes in the first of its cells."""
    form = SHIPPED[form_id]
    held = {_first(keys): values.get(field, "") for field, keys in form["fields"].items()}
    for key, labels in form["labels"].items():
        yield key, f"{key}. {_first(labels)}" if key[0].isdigit() else _first(labels), held.get(key, "")


def form_pdf(form_id, values=VALUES, *, label=str.upper, beside=False, shift=0, skew=0, before=(), after=()):
    """`label` changes each label; `shift` moves values over the rules; `before` and `after` are pages of lines."""
    output = io.BytesIO()
    canvas = Canvas(output, pagesize=(612, 792), invariant=True)
    _page_of_lines(canvas, before)
    canvas.translate(306, 396)
    canvas.rotate(skew)
    canvas.translate(-306, -396)
    form = SHIPPED[form_id]
    heading, *foot = form["printed"]
    _write(canvas, [heading], 200, _TOP + 24, "Helvetica-Bold", 11)
    _write(canvas, [*foot[:2], *form.get("signs", ())], _LEFT, _TOP - _HEIGHT - 2, "Helvetica", 7)
    filled = list(cells(form_id, values))
    boxes = _boxes(form["grid"], filled)
    for key, text, value in filled:
        _cell(canvas, boxes[key], label(text), value, beside, shift)
    canvas.showPage()
    _page_of_lines(canvas, after)
    canvas.save()
    return output.getvalue()


def form_scan(pdf, dpi=250):
    """The first page as a picture, with no text layer."""
    output = io.BytesIO()
    canvas = Canvas(output, pagesize=(612, 792), invariant=True)
    source = pypdfium2.PdfDocument(pdf)
    canvas.drawImage(ImageReader(source[0].render(scale=dpi / 72, grayscale=True).to_pil()), 0, 0, 612, 792)
    source.close()
    canvas.save()
    return output.getvalue()


def rows(form_id, values=VALUES):
    """The cells that start in each row of the grid."""
    left = {key: (text, value) for key, text, value in cells(form_id, values)}
    found = ([left.pop(key) for key in line.split() if key in left] for line in SHIPPED[form_id]["grid"].splitlines())
    return [row for row in found if row]


def _first(texts):
    return texts if isinstance(texts, str) else texts[0]


def _boxes(grid, filled):
    """Left, top, width and height of each cell, with rows as tall as their text needs."""
    squares = [line.split() for line in grid.splitlines()]
    pitch, spans = _WIDTH / len(squares[0]), {}
    for down, row in enumerate(squares):
        for across, key in enumerate(row):
            spans[key] = (*spans.get(key, (down, across))[:2], down + 1, across + 1)
    needs = [20.0] * len(squares)
    for key, text, value in filled:
        first, left, last, right = spans[key]
        width = (right - left) * pitch - 14
        need = 7.5 * len(simpleSplit(text.upper(), "Helvetica", 6.5, width))
        need += 10.5 * len(simpleSplit(value, "Times-Roman", 9.5, width)) + 6
        needs[first:last] = [max(each, need / (last - first)) for each in needs[first:last]]
    edges = [_TOP - _HEIGHT * sum(needs[:row]) / sum(needs) for row in range(len(needs) + 1)]
    return {
        key: (_LEFT + left * pitch, edges[first], (right - left) * pitch, edges[first] - edges[last])
        for key, (first, left, last, right) in spans.items()
    }


def _cell(canvas, box, text, value, beside, shift):
    left, top, width, height = box
    canvas.rect(left, top - height, width, height)
    lines = simpleSplit(text, "Helvetica", 6.5, width - 14)
    _write(canvas, lines, left + 3, top - 1, "Helvetica", 6.5)
    indent = canvas.stringWidth(text, "Helvetica", 6.5) + 10
    if beside and indent + canvas.stringWidth(value, "Times-Roman", 9.5) < width - 5:
        _write(canvas, value.splitlines(), left + indent, top + 1, "Times-Roman", 9.5)
    else:
        below = top - 7.5 * max(len(lines), 1) - 2
        _write(canvas, simpleSplit(value, "Times-Roman", 9.5, width - 14), left + 8 + shift, below, "Times-Roman", 9.5)


def _write(canvas, lines, left, top, font, size):
    canvas.setFont(font, size)
    for count, line in enumerate(lines, 1):
        canvas.drawString(left, top - count * (size + 1), line)


def _page_of_lines(canvas, lines):
    if lines:
        _write(canvas, lines, 60, 740, "Times-Roman", 11)
        canvas.showPage()
