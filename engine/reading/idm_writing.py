"""A Document as XML that is valid against the schema in Appendix A of Flynn (2014).

The schema has no `meter`, so a page is given 1,440 pixels an inch. What it has no attribute for goes in its `data`.
"""

from collections.abc import Iterable

from lxml import etree

from engine.reading.cleaning import clean
from engine.reading.document import Box, Document, Line, Page, Region
from engine.reading.idm import PROPERTY, TWIPS_AN_INCH, Element

_SHORT_SIDES = ("l", "t", "r", "b")
_LONG_SIDES = ("left", "top", "right", "bottom")
_ALIGNED_WITHIN = 3  # points


def write_idm(document: Document) -> bytes:
    root = etree.Element("doc")
    facts = {
        "format": document.format,
        "page-count": document.page_count,
        "link-density": document.link_density,
        "form-fields": document.form_fields,
    }
    properties = [(PROPERTY + name, value) for name, values in document.properties.items() for value in values]
    furniture = [("furniture", line) for line in document.furniture.splitlines()]
    _add_data(root, ["docInfo"], [*facts.items(), *properties, *furniture])
    for page in document.pages or (Page(1, ()),):
        _add_page(root, page)
    return etree.tostring(root, encoding="UTF-8", xml_declaration=True, pretty_print=True)


def _twips(points: float) -> str:
    return str(round(min(max(points * TWIPS_AN_INCH / 72, -1e9), 1e9)))


def _sides(box: Box | None, names: tuple[str, ...] = _SHORT_SIDES) -> dict[str, str]:
    return dict(zip(names, map(_twips, box), strict=True)) if box else {}


def _add_data(parent: Element, holders: list[str], facts: Iterable[tuple[str, object]]) -> None:
    if present := [(name, value) for name, value in facts if value]:
        for holder in holders:
            parent = etree.SubElement(parent, holder)
        for name, value in present:
            etree.SubElement(parent, "data", id=clean(name), value="yes" if value is True else clean(str(value)))


def _add_page(root: Element, page: Page) -> None:
    resolution = dict.fromkeys(("x-res", "y-res"), str(TWIPS_AN_INCH))
    element = etree.SubElement(root, "page", {"width": _twips(page.width), "height": _twips(page.height)} | resolution)
    element.set("orientation", str(round(page.turn / 90) % 4 * 90))
    element.set("pgno", str(page.number))
    _add_data(element, ["pageInfo", "parametrics"], [("ocr", page.ocr), ("unread", page.unread), ("turn", page.turn)])
    for region in page.regions:
        holder = etree.SubElement(element, "region", _sides(region.box, _LONG_SIDES))
        paragraph = etree.SubElement(holder, "para", _sides(region.box), align=_alignment(region, page))
        for line in region.lines:
            _add_line(paragraph, line)
    for picture in page.pictures:
        etree.SubElement(etree.SubElement(element, "region", _sides(picture, _LONG_SIDES)), "image", _sides(picture))


def _alignment(region: Region, page: Page) -> str:
    def even(edges: list[float]) -> bool:
        return max(edges) - min(edges) < _ALIGNED_WITHIN

    boxes = [line.box for line in region.lines if line.box]
    middles = [(box[0] + box[2]) / 2 for box in boxes]
    if len(boxes) < 2:
        return "centered" if boxes and even([*middles, page.width / 2]) else "left"
    if even([box[0] for box in boxes]):
        return "justified" if len(boxes) > 2 and even([box[2] for box in boxes[:-1]]) else "left"
    return "centered" if even(middles) else "right" if even([box[2] for box in boxes]) else "left"


def _type(size: float, *, bold: bool, italic: bool) -> dict[str, str]:
    return {"fs": _twips(size), "style": ("bold" if bold else "non-bold") + " italic" * italic}


def _add_line(paragraph: Element, line: Line) -> None:
    style = _type(line.size, bold=line.bold, italic=line.italic)
    element = etree.SubElement(paragraph, "line", _sides(line.box) | style)
    doubted = any(word.confidence != 1 for word in line.measured)
    confidences = " ".join(str(word.confidence) for word in line.measured) if doubted else None
    _add_data(element, ["lineInfo"], [("heading", line.heading), ("turned", line.turned), ("confidences", confidences)])
    for word in line.words:
        own = _type(word.size, bold=word.bold, italic=line.italic)
        # A word that was not measured gets no box, so that an estimate does not come back as a measure.
        attributes = (_sides(word.box) if line.measured else {}) | ({} if own == style else own)
        etree.SubElement(element, "wd", attributes).text = clean(word.text)
