"""The Independent Document Model of Flynn (2014), in either version of its schema, as a Document."""

import math
import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import groupby
from pathlib import Path
from statistics import median

from lxml import etree

from engine.decoding import decode
from engine.errors import Unreadable
from engine.reading.cleaning import clean
from engine.reading.document import Box, Document, Line, Page, Word, enclosing, pages_to_read
from engine.xml_text import limit_reached, parse_decoded

PROPERTY = "property:"  # begins the id of a `data` element that holds embedded metadata
TWIPS_AN_INCH = 1440
_MOST_MEGABYTES = 64
_WIDEST_INCHES = 24
_DECLARED_ENCODING = re.compile(rb"""\A\s*<\?xml\s[^>]*?encoding=["']([\w-]+)""")
_BOLD = re.compile(r"(?<!non-)(?<!non)bold", re.IGNORECASE)
_ITALIC = re.compile(r"(?<!non-)(?<!non)italic", re.IGNORECASE)
# These are described by rules of their own, so the XML that was written from one keeps its format.
_KEPT_FORMATS = ("html", "text", "epub")

Element = etree._Element


@dataclass(frozen=True, slots=True)
class _Units:
    """Points in one unit of the page."""

    across: float
    down: float
    type: float


def read_idm(path: Path, *, whole: bool = False) -> Document:
    root = _parsed(path)
    elements = list(root.iter("page"))
    if not elements:
        raise Unreadable("the XML has no page")
    facts = dict(entries := _data(root, "docInfo"))
    properties: dict[str, tuple[str, ...]] = {}
    for name, value in entries:
        if name.startswith(PROPERTY):
            key = name.removeprefix(PROPERTY)
            properties[key] = (*properties.get(key, ()), value)
    pages = tuple(_page(elements[index], index + 1) for index in pages_to_read(len(elements), whole=whole))
    # Others' XML holds only some pages, and so cannot say how many there were.
    return Document(
        facts["format"] if facts.get("format") in _KEPT_FORMATS else "idm",
        pages,
        int(_number(facts.get("page-count"))) or None,
        properties,
        "\n".join(value for name, value in entries if name == "furniture"),
        _number(facts.get("link-density")),
        int(_number(facts.get("form-fields"))),
    )


def _parsed(path: Path) -> Element:
    if path.stat().st_size > _MOST_MEGABYTES << 20:
        raise Unreadable(f"the XML is larger than the limit of {_MOST_MEGABYTES} MB")
    data = path.read_bytes()
    declared = _DECLARED_ENCODING.match(data)
    # An editor that saves in another encoding leaves the declaration as it was.
    text = decode(data, declared[1].decode() if declared else None)
    try:
        root = parse_decoded(text)
    except etree.XMLSyntaxError as error:
        raise Unreadable(limit_reached(error) or f"the XML is damaged: {clean(error.msg)}") from error
    etree.strip_elements(root, etree.Entity, with_tail=False)
    for element in root.iter("*"):
        element.tag = str(element.tag).rpartition("}")[2].rpartition(":")[2]
    return root


def _number(text: str | None) -> float:
    """0 for a value that is absent or no number: any measure may be missing."""
    try:
        value = float(text or 0)
    except ValueError:
        return 0.0
    return value if math.isfinite(value) and abs(value) < 1e10 else 0.0


def _data(element: Element, holder: str) -> list[tuple[str, str]]:
    return [(data.get("id", ""), clean(data.get("value", ""))) for data in element.iterfind(f"{holder}//data")]


def _page(element: Element, place: int) -> Page:
    units, facts = _units(element), dict(_data(element, "pageInfo"))
    lines = (
        line
        for region, (_, members) in enumerate(groupby(_line_elements(element), lambda each: each.getparent()))
        for member in members
        if (line := _line(member, units, region)).text
    )
    return Page(
        max(int(_number(element.get("pgno"))), 0) or place,
        tuple(lines),
        round(_number(element.get("width")) * units.across, 1),
        round(_number(element.get("height")) * units.down, 1),
        ocr="ocr" in facts,
        unread="unread" in facts,
        turn=_number(facts.get("turn", element.get("orientation"))),
        pictures=tuple(box for image in element.iter("image") if (box := _box(image, units))),
    )


def _units(page: Element) -> _Units:
    if (meter := _number(page.get("meter"))) >= 1:
        unit = 72 / 0.0254 / meter
        return _Units(unit, unit, unit)
    across = max(_number(page.get("x-res")), 0)
    if across < 1 or _in_twips(page, across):
        return _Units(72 / TWIPS_AN_INCH, 72 / TWIPS_AN_INCH, 0.01)
    down = max(_number(page.get("y-res")) or across, 1)
    return _Units(72 / across, 72 / down, 72 / down)


def _in_twips(page: Element, resolution: float) -> bool:
    """Version 1 kept OmniPage's measures, whatever the resolution: twips, and type in hundredths of a point."""
    if resolution >= TWIPS_AN_INCH:
        return False
    proportions = [
        size / height
        for line in page.iter("line")
        if (size := _number(line.get("fs"))) and (height := _number(line.get("b")) - _number(line.get("t"))) > 0
    ]
    if proportions:
        return median(proportions) > 2.5
    return _number(page.get("width")) / resolution > _WIDEST_INCHES


def _line_elements(page: Element) -> Iterator[Element]:
    """In the order of the file, at any depth of regions and tables. Raw IDM has words that are in no line."""
    for element in page.iter("line", "wd"):
        if next(element.iterancestors("line"), None) is None:
            yield element


def _line(element: Element, units: _Units, region: int) -> Line:
    facts = dict(_data(element, "lineInfo"))
    members = [each for each in element.iter("wd") if _text(each)]
    words = [Word(_text(each), _box(each, units), _size(each, units), _styled(each, _BOLD)) for each in members]
    confidences = facts.get("confidences", "").split()
    if len(confidences) == len(words):
        words = [replace(word, confidence=_number(each)) for word, each in zip(words, confidences, strict=True)]
    longest = max(members, key=lambda each: len(_text(each)), default=element)
    styled = element if element.get("style") is not None else longest
    boxes = [word.box for word in words if word.box]
    return Line(
        " ".join(word.text for word in words) or _text(element),
        _box(element, units) or (enclosing(boxes) if boxes else None),
        _size(element if element.get("fs") is not None else longest, units),
        _styled(styled, _BOLD),
        heading=min(max(int(_number(facts.get("heading"))), 0), 6),
        turned="turned" in facts,
        italic=_styled(styled, _ITALIC),
        region=region,
        measured=tuple(words) if len(boxes) == len(words) else (),
    )


def _text(element: Element) -> str:
    return clean("".join(element.itertext()))


def _inherited(element: Element, name: str) -> str:
    holders = (element, *element.iterancestors())
    return next((value for holder in holders if (value := holder.get(name)) is not None), "")


def _size(element: Element, units: _Units) -> float:
    return round(abs(_number(_inherited(element, "fs"))) * units.type, 1)


def _styled(element: Element, style: re.Pattern[str]) -> bool:
    return bool(style.search(_inherited(element, "style")))


def _box(element: Element, units: _Units) -> Box | None:
    sides = [element.get(side[0], element.get(side)) for side in ("left", "top", "right", "bottom")]
    if None in sides:
        return None
    left, right = sorted(round(_number(side) * units.across, 1) for side in sides[::2])
    top, bottom = sorted(round(_number(side) * units.down, 1) for side in sides[1::2])
    return left, top, right, bottom
