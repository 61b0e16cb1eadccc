"""Word 2007 and later. Read here because office-oxide drops a heading's type, and Word's record of its page breaks."""

import re
from collections.abc import Iterator
from pathlib import Path

from engine.reading.blocks import PAGE_BREAK, Face, Item, Run, emphasised, paragraph, table_row
from engine.reading.document import Document
from engine.reading.excerpts import anchors_of, emphasis_of, watermarks_of
from engine.reading.office.flow import Section, paginate
from engine.reading.office.ooxml import EMUS_A_POINT, main_part, number, read_properties, related, targets
from engine.reading.packages import Element, Package, attribute, local_name, open_package

_TWIPS_A_POINT = 20
_DEEPEST_STYLE = 20
_CHARACTERS = {"tab": " ", "ptab": " ", "cr": "\n", "noBreakHyphen": "-", "lastRenderedPageBreak": "\f"}
# Deleted text, and the second copy of a text box that is kept for older programs.
_UNSEEN = {"del", "moveFrom", "Fallback", "pPr", "sdtPr", "sdtEndPr"}
_HEADING = re.compile(r"heading ?([1-6])|title", re.IGNORECASE)
_FIELDS = ("{*}ffData", "{*}checkbox", "{*}dropDownList", "{*}comboBox", "{*}showingPlcHdr")

_Settings = dict[str, str]  # by the name of the element, as in {"sz": "24", "b": "1"}


def read_docx(path: Path, *, whole: bool) -> Document:
    with open_package(path) as package:
        part = main_part(package)
        root, parts = package.xml(part), related(package, part)
        reader = _Reader(package, parts)
        sections = reader.sections(root)
        properties, anchors = read_properties(package), anchors_of(_links(root, targets(package, part)))
    declared = int(number(properties.pop("pages", ("",))[0]))
    recorded = root.find(".//{*}lastRenderedPageBreak") is not None
    pages, count = paginate(sections, declared, all_breaks_recorded=recorded, whole=whole)
    return Document(
        "docx",
        pages,
        count,
        properties,
        form_fields=sum(1 for _ in root.iter(*_FIELDS)),
        emphasis=emphasis_of(reader.passages),
        anchors=anchors,
        watermarks=watermarks_of(reader.word_art),
    )


def _links(root: Element, addresses: dict[str, str]) -> Iterator[tuple[str, str]]:
    for link in _inner(root, "hyperlink"):
        text = "".join(each.text or "" for each in link.iter("{*}t"))
        yield text, addresses.get(attribute(link, "id") or "", "")


class _Styles:
    def __init__(self, root: Element) -> None:
        self._elements = {attribute(style, "styleId"): style for style in root.iterfind("{*}style")}
        self._known: dict[str | None, _Settings] = {}
        self.defaults = {"sz": "20"} | _settings(root.find("{*}docDefaults/{*}rPrDefault/{*}rPr"))
        defaults = (name for name, style in self._elements.items() if _is_on(attribute(style, "default")))
        self.usual = next((name for name in defaults if attribute(self._elements[name], "type") == "paragraph"), None)

    def of(self, name: str | None, depth: int = 0) -> _Settings:
        if name is None or (style := self._elements.get(name)) is None or depth > _DEEPEST_STYLE:
            return {"name": name} if name else {}
        if name not in self._known:
            own = _settings(style)
            based_on = self.of(own.get("basedOn"), depth + 1)
            named = {"name": own.get("name", name)}
            self._known[name] = based_on | _settings(style.find("{*}pPr")) | _settings(style.find("{*}rPr")) | named
        return self._known[name]


class _Reader:
    def __init__(self, package: Package, parts: dict[str, str]) -> None:
        self._package, self._parts = package, parts
        self._styles = _Styles(package.optional_xml(parts.get("styles", "word/styles.xml")))
        self._running: dict[str | None, list[Item]] = {}
        self.passages: list[str] = []
        self.word_art: list[str] = []  # in headers and footers, which is how Word makes a watermark

    def sections(self, root: Element) -> list[Section]:
        """A section's settings stand at its end."""
        sections, items = [], []
        for element in _inner(root, "p", "tr", "sectPr"):
            name = local_name(element)
            items += self._block(element) if name != "sectPr" else []
            if (end := element if name == "sectPr" else element.find("{*}pPr/{*}sectPr")) is not None:
                sections.append(self._section(items, end))
                items = []
        return [*sections, Section(items)] if items or not sections else sections

    def _section(self, items: list[Item], element: Element) -> Section:
        settings, size = _settings(element), element.find("{*}pgSz")
        section = Section(items, continuous=settings.get("type") == "continuous")
        section.title_page = _is_on(settings.get("titlePg"))
        section.width = number(attribute(size, "w")) / _TWIPS_A_POINT or section.width
        section.height = number(attribute(size, "h")) / _TWIPS_A_POINT or section.height
        for reference in element.iterchildren("{*}headerReference", "{*}footerReference"):
            if (kind := attribute(reference, "type")) != "even":
                name = "first " * (kind == "first") + local_name(reference).removesuffix("Reference")
                section.running[name] = self._header_or_footer(self._parts.get(attribute(reference, "id") or ""))
        return section

    def _header_or_footer(self, part: str | None) -> list[Item]:
        if part not in self._running:
            root = self._package.optional_xml(part)
            self._running[part] = self._blocks(root)
            self.word_art += (each.get("string", "") for each in root.iter("{*}textpath"))
        return self._running[part]

    def _blocks(self, holder: Element) -> list[Item]:
        return [item for element in _inner(holder, "p", "tr") for item in self._block(element)]

    def _block(self, element: Element) -> list[Item]:
        if local_name(element) == "tr":
            return table_row([self._blocks(cell) for cell in _inner(element, "tc")])
        own = _settings(element.find("{*}pPr"))
        settings = self._styles.defaults | self._styles.of(own.get("pStyle", self._styles.usual)) | own
        before: list[Item] = [PAGE_BREAK] * _is_on(settings.get("pageBreakBefore"))
        runs: list[Run] = []
        for run in _inner(element, "r"):
            runs += self._runs(run, settings, before)
        self.passages += emphasised(runs)
        return before + paragraph(runs, _heading(settings))

    def _runs(self, run: Element, settings: _Settings, drawn: list[Item]) -> Iterator[Run]:
        """Pictures and text boxes are added to `drawn`."""
        if own := _settings(run.find("{*}rPr")):
            settings = settings | self._styles.of(own.get("rStyle")) | own
        face = Face(number(settings["sz"]) / 2, *(_is_on(settings.get(name)) for name in ("b", "i", "vanish")))
        for child in run:
            name = local_name(child)
            if name == "t":
                yield (child.text or "").replace("\n", " "), face
            elif name == "br":
                yield "\f" if attribute(child, "type") == "page" else "\n", face
            elif name in _CHARACTERS:
                yield _CHARACTERS[name], face
            elif name != "rPr":
                drawn += (
                    number(attribute(each, "cy")) / EMUS_A_POINT for each in child.iterfind("{*}inline/{*}extent")
                )
                drawn += (item for box in _inner(child, "txbxContent") for item in (*self._blocks(box), 0.0))


def _inner(holder: Element, *names: str) -> Iterator[Element]:
    """The outermost elements of these names, through whatever wraps them: links, content controls, insertions."""
    for child in holder:
        if (name := local_name(child)) in names:
            yield child
        elif name not in _UNSEEN:
            yield from _inner(child, *names)


def _settings(holder: Element | None) -> _Settings:
    return {} if holder is None else {local_name(child): attribute(child, "val") or "1" for child in holder}


def _is_on(value: str | None) -> bool:
    return value in ("1", "true", "on")


def _heading(settings: _Settings) -> int:
    if named := _HEADING.fullmatch(settings.get("name", "")):
        return int(named[1] or 1)
    level = int(number(settings.get("outlineLvl", "9"))) + 1
    return level if 1 <= level <= 6 else 0
