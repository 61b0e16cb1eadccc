"""PowerPoint 2007 and later. Read here because office-oxide drops what a slide inherits: its title's place and size."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from engine.reading.blocks import Face, Item, Run, ends, lines_of, paragraph, placed, table_row
from engine.reading.document import Box, Document, Page, pages_to_read
from engine.reading.office.ooxml import EMUS_A_POINT, main_part, number, read_properties, related
from engine.reading.packages import Element, Package, local_name, open_package

_TITLES = ("title", "ctrTitle")
_AS_IN_THE_MASTER = {"ctrTitle": "title", "subTitle": "body", "obj": "body"}
_MASTER_STYLES = {"title": "titleStyle", "body": "bodyStyle"}
_USUAL_SIZES = {True: "4400", False: "1800"}  # of a title and of other text, in hundredths of a point


def read_pptx(path: Path, *, whole: bool) -> Document:
    with open_package(path) as package:
        part = main_part(package)
        root, parts = package.xml(part), related(package, part)
        # Each has two ids, and the one in a namespace names its part.
        slides = [
            parts.get(value, "") for each in root.iterfind("{*}sldIdLst/*") for key, value in each.items() if "}" in key
        ]
        size = _pair(root.find("{*}sldSz"), "cx", "cy")
        pages = tuple(
            Page(index + 1, ends(lines_of(_slide(package, slides[index])), whole=whole), *size)
            for index in pages_to_read(len(slides), whole=whole)
        )
        return Document("pptx", pages or (Page(1, ()),), len(slides), read_properties(package))


def _slide(package: Package, part: str) -> Iterator[Item]:
    """From the top down: the file has its shapes in the order in which they were drawn."""
    layout_part = related(package, part).get("slideLayout", "")
    layout, master = map(package.optional_xml, (layout_part, related(package, layout_part).get("slideMaster")))
    shapes = []
    for shape in package.xml(part).iter("{*}sp", "{*}graphicFrame"):
        if _kind(shape) != "sldNum" and next(shape.iterancestors("{*}Fallback"), None) is None:
            lineage = [shape, *_ancestry(shape, layout, master)]
            frame = next(filter(None, map(_frame, lineage)), None)
            shapes.append((frame or (0, 0, 0, 0), placed(_contents(lineage, master), frame)))
    for _, items in sorted(shapes, key=lambda each: (round(each[0][1] / 10), each[0][0])):
        yield from (*items, 0.0)


def _placeholder(shape: Element) -> Element | None:
    return shape.find("*/{*}nvPr/{*}ph")


def _kind(shape: Element) -> str:
    return "" if (placeholder := _placeholder(shape)) is None else placeholder.get("type", "obj")


def _index(shape: Element) -> str | None:
    return None if (placeholder := _placeholder(shape)) is None else placeholder.get("idx", "0")


def _ancestry(shape: Element, layout: Element, master: Element) -> list[Element]:
    """The placeholders of the layout and the master that a shape takes its place and type from."""
    if not (kind := _kind(shape)):
        return []
    in_layout = [each for each in layout.iter("{*}sp") if _index(each) == _index(shape)]
    in_master = [each for each in master.iter("{*}sp") if _kind(each) == _AS_IN_THE_MASTER.get(kind, kind)]
    return in_layout[:1] + in_master[:1]


def _frame(shape: Element) -> Box | None:
    own = shape.find("{*}xfrm" if local_name(shape) == "graphicFrame" else "{*}spPr/{*}xfrm")
    if own is None:
        return None
    left, top, width, height = _extent(own, "off", "ext")
    for group in shape.iterancestors("{*}grpSp"):
        if (scaling := group.find("{*}grpSpPr/{*}xfrm")) is not None:
            outer, inner = _extent(scaling, "off", "ext"), _extent(scaling, "chOff", "chExt")
            across, down = (outer[side] / inner[side] if inner[side] else 1 for side in (2, 3))
            left, top = outer[0] + (left - inner[0]) * across, outer[1] + (top - inner[1]) * down
            width, height = width * across, height * down
    return left, top, left + width, top + height


def _extent(transform: Element, corner: str, size: str) -> tuple[float, float, float, float]:
    return *_pair(transform.find(f"{{*}}{corner}"), "x", "y"), *_pair(transform.find(f"{{*}}{size}"), "cx", "cy")


def _pair(element: Element | None, across: str, down: str) -> tuple[float, float]:
    if element is None:
        return 0, 0
    return number(element.get(across)) / EMUS_A_POINT, number(element.get(down)) / EMUS_A_POINT


def _contents(lineage: Sequence[Element], master: Element) -> list[Item]:
    shape, kind = lineage[0], _kind(lineage[0])
    styles = [style for each in lineage for style in each.iterfind("{*}txBody/{*}lstStyle")]
    styles += master.iterfind(
        f"{{*}}txStyles/{{*}}{_MASTER_STYLES.get(_AS_IN_THE_MASTER.get(kind, kind), 'otherStyle')}"
    )

    def paragraphs(holder: Element) -> list[Item]:
        title = kind in _TITLES
        return [
            item
            for each in holder.iterfind("{*}txBody/{*}p")
            for item in paragraph(_runs(each, styles, title), int(title))
        ]

    rows = (table_row([paragraphs(cell) for cell in row.iterfind("{*}tc")]) for row in shape.iter("{*}tr"))
    return [*paragraphs(shape), *(item for row in rows for item in row)]


def _runs(element: Element, styles: Sequence[Element], title: bool) -> Iterator[Run]:
    own = element.find("{*}pPr")
    level = 1 + (0 if own is None else int(number(own.get("lvl"))))
    inherited = [each for style in styles for each in style.iterfind(f"{{*}}lvl{level}pPr/{{*}}defRPr")]
    for run in element.iterchildren("{*}r", "{*}fld", "{*}br"):
        settings = {
            key: value for each in reversed([*run.findall("{*}rPr"), *inherited]) for key, value in each.items()
        }
        size = number(settings.get("sz", _USUAL_SIZES[title])) / 100
        face = Face(size, *(settings.get(name) in ("1", "true") for name in ("b", "i")))
        yield "\n" if local_name(run) == "br" else run.findtext("{*}t") or "", face
