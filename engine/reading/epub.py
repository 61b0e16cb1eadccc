"""EPUB 2 and 3. Each file of the spine counts as a page."""

from pathlib import Path

from engine.errors import Unreadable
from engine.reading.blocks import ends, gathered
from engine.reading.document import Document, Page, pages_to_read
from engine.reading.html import read_chapter
from engine.reading.packages import Element, Package, attribute, local_name, open_package, resolved

_DATES = {"creation": "dc.date.created", "modification": "dc.date.modified"}


def read_epub(path: Path, *, whole: bool) -> Document:
    with open_package(path) as package:
        part = attribute(package.xml("META-INF/container.xml").find(".//{*}rootfile"), "full-path") or ""
        root = package.xml(part)
        if not (spine := _spine(package, root, part)):
            raise Unreadable("the EPUB is damaged: it lists no text")
        locked = package.optional_xml("META-INF/encryption.xml").iter("{*}CipherReference")  # often just its fonts
        if {resolved("", each.get("URI", "")) for each in locked}.intersection(spine):
            raise Unreadable("the EPUB is encrypted")
        pages = tuple(
            Page(index + 1, ends(read_chapter(package.read(spine[index])), whole=whole))
            for index in pages_to_read(len(spine), whole=whole)
        )
    return Document("epub", pages, properties=gathered(map(_property, root.iterfind("{*}metadata//*"))))


def _spine(package: Package, root: Element, part: str) -> list[str]:
    files = {item.get("id"): resolved(part, item.get("href", "")) for item in root.iterfind("{*}manifest/*")}
    listed = (files.get(entry.get("idref"), "") for entry in root.iterfind("{*}spine/*"))
    return [name for name in dict.fromkeys(listed) if name in package]


def _property(element: Element) -> tuple[str | None, str | None]:
    name = local_name(element).lower()
    if name == "meta":
        return "dcterms.modified" if element.get("property") == "dcterms:modified" else None, element.text
    return _DATES.get(attribute(element, "event") or "", f"dc.{name}"), element.text
