"""Reading the CSV files that list corporate bodies."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

from engine.decoding import decode_typed
from engine.errors import FaultyFile
from engine.reading.cleaning import clean
from engine.spreadsheets import FaultyRow, Header, Spreadsheet, plain_column
from engine.typed_files import read_sheet

MOST_BYTES = 5_000_000
LONGEST_NAME = 300
_COLUMNS = {
    "heading": ("heading", "headings", "authorized_heading", "authority", "authorized_name"),
    "variants": ("variants", "variant", "variant_names", "variant_name", "aliases", "alias"),
    "abbreviation": ("abbreviation", "abbreviations", "acronym", "acronyms"),
    "parent": ("parent", "parent_body"),
    "place": ("place", "place_of_publication"),
}
_LISTS = (".csv", ".tsv", ".txt")
_NO_LISTS = (".", "~", "readme")  # hidden files, the locks of open workbooks, and notes
_WORKBOOKS = (".xlsx", ".xls", ".ods", ".numbers")
_BETWEEN_LEVELS = re.compile(r"(?:(?<=[^\W\d]{3})(?<!Dept)|(?<=[\d)]))\. (?![^(]*\))")


@dataclass(frozen=True, slots=True)
class Body:
    heading: str
    variants: tuple[str, ...] = ()
    abbreviations: tuple[str, ...] = ()
    parent: str = ""  # its heading, name or abbreviation
    place: str = ""


def heading_levels(heading: str) -> list[str]:
    """ "United States. Army. Corps of Engineers" has three, and "U.S. Census Bureau" one."""
    return _BETWEEN_LEVELS.split(heading)


def read_folder(folder: Path) -> Iterator[Body]:
    """Raises FaultyFile."""
    try:
        paths = sorted(path for path in folder.iterdir() if not path.name.lower().startswith(_NO_LISTS))
    except OSError as error:
        raise FaultyFile(f"{folder} cannot be read as a folder: {error.strerror}.") from error
    lists = [path for path in paths if path.suffix.lower() in _LISTS]
    for path in paths:
        if path.suffix.lower() in _WORKBOOKS and all(path.stem != each.stem for each in lists):
            raise FaultyFile(f"{path} is a workbook; save it as CSV in the same folder.")
    for path in lists:
        yield from read_list(path)


def read_list(path: Path) -> list[Body]:
    sheet = Spreadsheet(_text(path), _column)
    if not (header := sheet.header(["heading"], _COLUMNS)):
        raise FaultyFile(f'{path}, line 1: the list needs a header row with a column named "heading".')
    try:
        rows = (row for row in sheet.rows(header, strict=True) if not row[1][0].startswith(("#", "```")))
        return [_body(header, line, cells) for line, cells in rows]
    except FaultyRow as fault:
        raise FaultyFile(f"{path}, line {fault.line}: the row {fault.cause}.") from fault


def _text(path: Path) -> str:
    text = decode_typed(read_sheet(path, MOST_BYTES)).replace("\ufeff", "").rstrip("\x1a\x00")
    return "\n".join(line.rstrip(" ") for line in text.split("\n"))


@lru_cache(maxsize=64)
def _column(name: str) -> str:
    plain = plain_column(name)
    return next((column for column, names in _COLUMNS.items() if plain in names), plain)


def _body(header: Header, line: int, cells: list[str]) -> Body:
    if fault := header.overflow(cells):
        raise FaultyRow(line, fault)
    values: dict[str, list[str]] = defaultdict(list)
    for column, cell in zip(header.columns, cells, strict=False):
        marks = {"variants": r"[|;\n]", "abbreviation": r"[|;,\n]"}.get(column)
        values[column] += filter(None, map(clean, re.split(marks, cell) if marks else [cell]))
    if not values["heading"]:
        raise FaultyRow(line, "has no heading")
    if any(len(value) > LONGEST_NAME for column in _COLUMNS for value in values[column]):
        raise FaultyRow(line, f"has a name of more than {LONGEST_NAME} characters")
    heading = re.sub(r"(?:(?<=[a-z]{4})|(?<=\)))\.$|,$", "", values["heading"][0])  # as copied from a record
    parent, place = (next(iter(values[column]), "") for column in ("parent", "place"))
    return Body(heading, tuple(values["variants"]), tuple(values["abbreviation"]), parent, place)
