"""OpenDocument text, slides and spreadsheets."""

import re
from collections.abc import Iterator
from pathlib import Path

from engine.errors import Unreadable
from engine.reading.blocks import PAGE_BREAK, Face, Item, Run, ends, gathered, lines_of, paragraph, placed, table_row
from engine.reading.document import Document, Page, pages_to_read
from engine.reading.office.compound import ENCRYPTED
from engine.reading.office.flow import Section, paginate
from engine.reading.office.ooxml import number
from engine.reading.packages import Element, attribute, local_name, open_package

_PROPERTIES = {"title": "title", "subject": "subject", "initial-creator": "author", "keyword": "keywords"}
_PROPERTIES |= {"description": "comments", "language": "lang"}
_DATES = {"creation-date": "creationdate", "date": "moddate"}
_POINTS = {"pt": 1, "pc": 12, "in": 72, "cm": 72 / 2.54, "mm": 72 / 25.4}
_LENGTH = re.compile(r"(-?[\d.]{1,20})(pt|pc|in|cm|mm)")
_CHARACTERS = {"s": " ", "tab": " ", "line-break": "\n", "soft-page-break": "\f"}
_UNSEEN = {"note", "notes", "annotation", "tracked-changes", "title", "desc", "page-number", "binary-data"}
_DEEPEST_STYLE = 20


def read_opendocument(path: Path, form: str, *, whole: bool) -> Document:
    with open_package(path) as package:
        if package.optional_xml("META-INF/manifest.xml").find(".//{*}encryption-data") is not None:
            raise Unreadable(ENCRYPTED)
        content, styles, meta = package.xml("content.xml"), *map(package.optional_xml, ("styles.xml", "meta.xml"))
    properties = gathered(
        (_DATES[name], (each.text or "")[:10]) if name in _DATES else (_PROPERTIES.get(name), each.text)
        for each in meta.iter("*")
        if (name := local_name(each))
    )
    reader = _Reader(styles, content)
    if form == "odt":
        declared = int(number(attribute(meta.find(".//{*}document-statistic"), "page-count")))
        recorded = content.find(".//{*}soft-page-break") is not None
        pages, count = paginate([reader.section(content)], declared, all_breaks_recorded=recorded, whole=whole)
        return Document(form, pages, count, properties)
    leaves = content.findall("{*}body/*/{*}page" if form == "odp" else "{*}body/*/{*}table")
    pages = tuple(reader.leaf(leaves[index], index + 1, whole) for index in pages_to_read(len(leaves), whole=whole))
    return Document(form, pages or (Page(1, ()),), len(leaves) if form == "odp" else None, properties)


class _Reader:
    def __init__(self, styles: Element, content: Element) -> None:
        self._styles = {_name(each): each for root in (styles, content) for each in root.iter("{*}style")}
        self._masters = {_name(each): each for each in styles.iter("{*}master-page")}
        self._layouts = {_name(each): each for each in styles.iter("{*}page-layout")}
        defaults = (each for each in styles.iter("{*}default-style") if attribute(each, "family") == "paragraph")
        self._plain = _changed(Face(12), next(defaults, styles))

    def section(self, content: Element) -> Section:
        """All of a text, with the headers and footers of the page style that it opens in and the one after that."""
        opening = self._ancestry(next(content.iter("{*}p", "{*}h"), content))
        named = next(filter(None, (attribute(style, "master-page-name") for style in opening)), "Standard")
        first = self._masters.get(named, content.makeelement("absent"))
        later = self._masters.get(attribute(first, "next-style-name"), first)
        section = Section(self._blocks(content.find("{*}body"), self._plain), *self._size(named), title_page=True)
        for name in ("header", "footer"):
            own = next(first.iterchildren(f"{{*}}{name}-first"), first.find(f"{{*}}{name}"))
            section.running[f"first {name}"] = self._blocks(own, self._plain)
            section.running[name] = self._blocks(later.find(f"{{*}}{name}"), self._plain)
        return section

    def leaf(self, element: Element, number: int, whole: bool) -> Page:
        """A slide or a sheet."""
        from_the_top = sorted(element, key=lambda child: round(_points(child, "y") / 10))
        lines = ends(lines_of(item for child in from_the_top for item in self._block(child, self._plain)), whole=whole)
        master = attribute(element, "master-page-name")
        return Page(number, lines, *self._size(master)) if master else Page(number, lines)

    def _size(self, master: str | None) -> tuple[float, float]:
        layout = self._layouts.get(attribute(self._masters.get(master), "page-layout-name"))
        page = None if layout is None else layout.find("{*}page-layout-properties")
        return round(_points(page, "page-width"), 1) or 612, round(_points(page, "page-height"), 1) or 792

    def _blocks(self, holder: Element | None, face: Face) -> list[Item]:
        return [item for child in (() if holder is None else holder) for item in self._block(child, face)]

    def _block(self, element: Element, face: Face) -> list[Item]:
        name, face = local_name(element), self._face(element, face)
        if name in ("p", "h"):
            return self._paragraph(element, face)
        if name == "table-row":
            return table_row([self._block(cell, face) for cell in element])
        if name == "soft-page-break":
            return [PAGE_BREAK]
        items = [] if name in _UNSEEN else self._blocks(element, face)
        if (holder := element.getparent()) is None or local_name(holder) != "page":
            return items
        left, top, width, height = (_points(element, side) for side in ("x", "y", "width", "height"))
        return placed(items, (left, top, left + width, top + height) if width else None)

    def _paragraph(self, element: Element, face: Face) -> list[Item]:
        styles = [style.find("{*}paragraph-properties") for style in self._ancestry(element)]
        before, after = (
            next(filter(None, (attribute(each, f"break-{side}") for each in styles)), None) == "page"
            for side in ("before", "after")
        )
        drawn: list[Item] = []
        level = int(number(attribute(element, "outline-level") or "1")) if local_name(element) == "h" else 0
        items = paragraph(list(self._runs(element, face, drawn)), level if 0 < level <= 6 else 0)
        return [*[PAGE_BREAK] * before, *drawn, *items, *[PAGE_BREAK] * after]

    def _runs(self, element: Element, face: Face, drawn: list[Item]) -> Iterator[Run]:
        """Text boxes are added to `drawn`."""
        yield (element.text or "").replace("\n", " "), face
        for child in element:
            if (name := local_name(child)) in _CHARACTERS:
                yield _CHARACTERS[name], face
            elif ":drawing:" in str(child.tag):
                drawn += (*self._blocks(child, self._plain), 0.0)
            elif name not in _UNSEEN:
                yield from self._runs(child, self._face(child, face), drawn)
            yield (child.tail or "").replace("\n", " "), face

    def _face(self, element: Element, face: Face) -> Face:
        for style in reversed(self._ancestry(element)):
            face = _changed(face, style)
        return face

    def _ancestry(self, element: Element) -> list[Element]:
        styles: list[Element] = []
        name = attribute(element, "style-name")
        while name and name in self._styles and len(styles) < _DEEPEST_STYLE:
            styles.append(self._styles[name])
            name = attribute(styles[-1], "parent-style-name")
        return styles


def _name(element: Element) -> str | None:
    return attribute(element, "name") or ""


def _changed(face: Face, style: Element) -> Face:
    settings = style.find("{*}text-properties")
    size, weight, slant, display = (
        attribute(settings, name) for name in ("font-size", "font-weight", "font-style", "display")
    )
    relative = min(face.size * number(size[:-1]) / 100, 999) if size and size.endswith("%") else 0
    return Face(
        round(_points(settings, "font-size") or relative or face.size, 1),
        weight == "bold" or number(weight) >= 600 if weight else face.bold,
        slant != "normal" if slant else face.italic,
        display == "none" if display else face.hidden,
    )


def _points(element: Element | None, name: str) -> float:
    length = _LENGTH.fullmatch(attribute(element, name) or "")
    return number(length[1]) * _POINTS[length[2]] if length else 0
