"""What DOCX, PPTX and XLSX share: parts that refer to one another, and the properties."""

import math
import posixpath

from engine.reading.blocks import gathered
from engine.reading.packages import Element, Package, local_name, resolved

EMUS_A_POINT = 12_700
_USUAL_MAIN_PARTS = ("word/document.xml", "ppt/presentation.xml", "xl/workbook.xml")
_PROPERTIES = {
    **{name: name for name in ("title", "subject", "keywords", "category")},
    "creator": "author",
    "description": "comments",
    "language": "lang",
    "Company": "company",
    "Pages": "pages",
}
_DATES = {"created": "creationdate", "modified": "moddate"}


def related(package: Package, part: str) -> dict[str, str]:
    """The parts that this one refers to, each under its id and under its kind, such as "styles"."""
    return {
        key: resolved(part, each.get("Target", ""))
        for each in _relationships(package, part)
        for key in (each.get("Id", ""), each.get("Type", "").rpartition("/")[2])
    }


def targets(package: Package, part: str) -> dict[str, str]:
    """What this part refers to, by id, as it is written."""
    return {each.get("Id", ""): each.get("Target", "") for each in _relationships(package, part)}


def _relationships(package: Package, part: str) -> Element:
    folder, name = posixpath.split(part)
    return package.optional_xml(posixpath.join(folder, "_rels", f"{name}.rels"))


def main_part(package: Package) -> str:
    usual = (name for name in _USUAL_MAIN_PARTS if name in package)
    return related(package, "").get("officeDocument") or next(usual, "")


def read_properties(package: Package) -> dict[str, tuple[str, ...]]:
    parts = related(package, "").get("core-properties", "docProps/core.xml"), "docProps/app.xml"
    values = {local_name(each): each.text or "" for part in parts for each in package.optional_xml(part)}
    dates = [(name, values.get(tag, "")[:10]) for tag, name in _DATES.items()]
    return gathered([*((name, values.get(tag)) for tag, name in _PROPERTIES.items()), *dates])


def number(text: str | None) -> float:
    """0 for what is none."""
    try:
        value = float(text or 0)
    except ValueError:
        return 0
    return value if math.isfinite(value) and abs(value) < 1e9 else 0
