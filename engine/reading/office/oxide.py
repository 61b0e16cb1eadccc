"""PPT, XLS and XLSX, through office-oxide. No other module knows that library."""

import io
import json
import re
import zipfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any, Literal

import office_oxide

from engine.errors import Unreadable
from engine.reading.blocks import Face, Item, Run, ends, lines_of, paragraph, table_row
from engine.reading.document import Document, Page, pages_to_read
from engine.reading.office import compound, ooxml
from engine.reading.packages import Package, open_package, refuse_entities

_SHEET_BYTES = 1_000_000  # some thousands of rows
_SHEET = re.compile(r"xl/worksheets/[^/]+\.xml", re.IGNORECASE)
_ROW_END = re.compile(rb".*</(\w+:|)row>", re.DOTALL)

_Node = dict[str, Any]


def read_xlsx(path: Path, *, whole: bool) -> Document:
    with open_package(path) as package:
        pages, _ = _pages(_repacked(package, whole), "xlsx", whole)
        return Document("xlsx", pages, properties=ooxml.read_properties(package))


def read_ppt_or_xls(path: Path, form: Literal["ppt", "xls"], *, whole: bool) -> Document:
    # The library's own "title" may be a guess from the first heading.
    with compound.open_compound(path) as file:
        properties = compound.read_properties(file)
    pages, count = _pages(path.read_bytes(), form, whole)
    return Document(form, pages, count if form == "ppt" else None, properties)


def _repacked(package: Package, whole: bool) -> bytes:
    """The library gets only XML that has passed our limits, and only the head of a long sheet, as it loads all."""
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as out:
        for name, member in {member.filename: member for member in package.members}.items():
            if not whole and member.file_size > _SHEET_BYTES and _SHEET.fullmatch(name):
                with package.open(member) as file:
                    data = _closed(file.read(_SHEET_BYTES))
            else:
                data = package.read(name) if name.lower().endswith((".xml", ".rels")) else b""
            refuse_entities(data)
            out.writestr(name, data)
    return packed.getvalue()


def _closed(head: bytes) -> bytes:
    rows = _ROW_END.match(head)
    return rows[0] + b"</%bsheetData></%bworksheet>" % (rows[1], rows[1]) if rows else b"<worksheet/>"


def _pages(data: bytes, form: Literal["ppt", "xls", "xlsx"], whole: bool) -> tuple[tuple[Page, ...], int]:
    try:
        with office_oxide.Document.from_bytes(data, form) as document:
            sections = [each for each in json.loads(document.to_ir_json())["sections"] if not each.get("hidden")]
    except office_oxide.OfficeOxideError as error:
        locked = re.search("encrypt|password", str(error), re.IGNORECASE)
        raise Unreadable(compound.ENCRYPTED if locked else compound.DAMAGED) from error
    pages = tuple(
        Page(index + 1, ends(lines_of(_items(sections[index].get("elements"))), whole=whole))
        for index in pages_to_read(len(sections), whole=whole)
    )
    return pages or (Page(1, ()),), len(sections)


def _items(nodes: list[_Node] | None) -> Iterator[Item]:
    for node in nodes or ():
        match node["type"]:
            case "paragraph" | "heading":
                yield from paragraph(map(_run, node.get("content", ())), min(node.get("level", 0), 6))
            case "table":
                for row in node.get("rows", ()):
                    yield from table_row([list(_items(cell.get("content"))) for cell in row.get("cells", ())])
            case "list":
                yield from _listed(node)
            case "text_box":
                yield from _items(node.get("content"))


def _listed(node: _Node) -> Iterator[Item]:
    for entry in node.get("items", ()):
        yield from _items(entry.get("content"))
        yield from _listed(entry.get("nested") or {})


def _run(node: _Node) -> Run:
    text = "\n" if node["type"] == "line_break" else node.get("text", "").replace("\x0b", "\n")
    return text, Face((node.get("font_size_half_pt") or 0) / 2, bool(node.get("bold")), bool(node.get("italic")))
