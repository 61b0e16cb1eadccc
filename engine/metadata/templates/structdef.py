"""Templates in the XML of Flynn (2014), read into the tables that TOML would give."""

import re
from pathlib import Path
from typing import Any, NoReturn

from lxml import etree
from rapidfuzz.distance import OSA

from engine.errors import FaultyFile
from engine.key_lines import KeyPath
from engine.metadata.model import Metadata
from engine.metadata.offers import FIELDS
from engine.metadata.templates.rules import OTHER
from engine.tables import Table, placed_table
from engine.typed_files import read_typed
from engine.xml_text import limit_reached, parse_decoded

Element = etree._Element

_PATTERN_CALL = re.compile(r"(regexp[a-z]*)\((.*)\)", re.IGNORECASE | re.DOTALL)
_MARC_TAG = re.compile(r"_\d{3}[a-z]?$")
_ATTRIBUTES = {"pagenumber": "pages", "templateid": "id"}
_SWITCHES = {"yes": True, "true": True, "no": False, "false": False}
_KINDS = {
    **dict.fromkeys(("require", "forbid", "ignore", "boost", "case", "enabled", "web"), "yes or no"),
    **dict.fromkeys(("min", "max", "fuzzy", "column", "columns", "strength"), "a number"),
}
# DTIC's and GPO's names, in lower case with underscores and without a MARC tag. The others are ours already.
_FIELDS = {
    "unclassified_title": "title",
    "personal_author": "authors",
    "author": "authors",
    "corporate_author": "publisher",
    "report_date": "date",
    "date_of_publ": "date",
    "place_of_publ": "place",
    "report_number": "report_numbers",
    "contract_number": "contract_numbers",
    "distribution_statement": "distribution",
    "descriptor": "keywords",
    "isbn": "isbns",
    "pagination_or_media_count": "pagination",
    "notes": "note",
}


def read_structdef(path: Path) -> Table:
    reader = _Reader(path)
    return placed_table(reader.template(_parsed(path)), path, reader.lines)


def _parsed(path: Path) -> Element:
    try:
        return parse_decoded(read_typed(path))
    except etree.XMLSyntaxError as error:
        cause = " ".join(re.sub(r", line \d+, column \d+$", "", error.msg).split()).rstrip(".")
        fault = limit_reached(error) or f"it is not valid XML: {cause}"
        raise FaultyFile(f"{path}, line {error.lineno or 1}: {fault}.") from error


def _plain(name: str) -> str:
    return re.sub(r"(?<=[a-z])(?=[A-Z])|\W", "_", _MARC_TAG.sub("", name)).lower()


def _misspelt(name: str) -> str | None:
    """The field that it is one letter off. Any other unknown name is a field of the template's own."""
    plain, known = _plain(name), (*_FIELDS, *FIELDS)
    near = (each for each in known if len(each) > 7 and OSA.distance(plain, each) == 1)
    return None if plain in known else next(near, None)


def _field(name: str) -> str:
    if name.lower().endswith("_245b"):
        return "subtitle"
    plain = _plain(name)
    ours = _FIELDS.get(plain, plain)
    return ours if ours in FIELDS else OTHER + ours + "_as_printed" * (ours in Metadata.__slots__)


def _unwrapped(selector: str) -> str:
    """A pattern that is wrapped over lines may or may not have had a space at each break."""
    if call := _PATTERN_CALL.fullmatch(selector):
        return f"{call[1]}({'(?: ?)'.join(line.strip() for line in call[2].strip().splitlines())})"
    return selector


def _name(element: Element) -> str:
    return str(element.tag).rpartition("}")[2]


class _Reader:
    def __init__(self, path: Path) -> None:
        self._path = path
        self.lines: dict[KeyPath, int] = {}

    def template(self, root: Element) -> dict[str, Any]:
        if _name(root).lower() != "structdef":
            self._refuse(root, f"a template is a <structdef>, and this is a <{_name(root)}>")
        if root.getroottree().docinfo.internalDTD is not None:
            self._refuse(root, "a template may have no DOCTYPE before it")
        rules = [self._rule(element, ("rule", at)) for at, element in enumerate(root)]
        return {"pages": "1", **self._attributes(root, ()), "rule": rules}

    def _rule(self, element: Element, path: KeyPath) -> dict[str, Any]:
        name = _name(element)
        if meant := _misspelt(name):
            self._refuse(element, f"<{name}> is no field; the nearest is <{meant.title().replace('_', '')}>")
        rule: dict[str, Any] = {"name": name, **({} if name.startswith("_") else {"field": _field(name)})}
        rule |= self._attributes(element, path)
        if rule.get("filter") in ("*", ""):  # the default
            del rule["filter"]
        for child in element:
            key = _name(child).lower()
            if key not in ("begin", "end") or key in rule:
                self._refuse(child, f"a rule holds one <begin> and one <end>, so <{_name(child)}> is out of place")
            rule[key] = self._selector(child, (*path, key))
        if "begin" not in rule and "from" not in rule:
            self._refuse(element, f"<{name}> has no <begin>")
        return rule

    def _selector(self, element: Element, path: KeyPath) -> dict[str, Any]:
        selector, text = self._attributes(element, path), (element.text or "").strip()
        if len(element) == 0 and text:
            return selector | {"select": _unwrapped(text)}
        if text or len(element) != 1 or _name(match := element[0]).lower() != "stringmatch" or len(match):
            self._refuse(element, f"<{_name(element)}> must hold a selector or one <stringmatch>")
        return selector | {"case": True, **self._attributes(match, path), "text": match.text or ""}

    def _attributes(self, element: Element, path: KeyPath) -> dict[str, Any]:
        line = self.lines.setdefault(path, element.sourceline or 1)
        values = {}
        for name, text in element.items():
            if not name.startswith("{"):  # such as the address of a schema
                key = _ATTRIBUTES.get(name.lower(), name.lower())
                values[key], self.lines[(*path, key)] = self._value(element, key, text), element.sourceline or line
        return values

    def _value(self, element: Element, key: str, text: str) -> object:
        try:
            if _KINDS.get(key) == "a number":
                return float(text)
            return _SWITCHES[text.strip().lower()] if key in _KINDS else text
        except (KeyError, ValueError):
            self._refuse(element, f"{key!r} must be {_KINDS[key]}, not {text[:60]!r}")

    def _refuse(self, element: Element, cause: str) -> NoReturn:
        raise FaultyFile(f"{self._path}, line {element.sourceline}: {cause}.")
