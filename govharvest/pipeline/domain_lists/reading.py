"""The registry's CSV file, under each header that it has had."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from engine.decoding import decode_typed
from engine.spreadsheets import FaultyRow, Header, Spreadsheet, plain_column
from govharvest.errors import BadInput

_MOST_BYTES = 20_000_000
_LONGEST_NAME = 200
_DOMAIN = re.compile(r"(?=.{,249}$)([a-z0-9]([a-z0-9-]{,61}[a-z0-9])?\.)+[a-z]{2,63}")  # with room for "www."
_COLUMNS = ("domain", "type", "agency", "organization", "suborganization", "state")
_NO_VALUE = ("(blank)", "non-federal agency")


@dataclass(frozen=True, slots=True)
class Listed:
    line: int
    domain: str
    type: str
    agency: str
    unit: str  # the part of the agency that holds the domain, if the list names one
    state: str

    @property
    def is_federal(self) -> bool:
        """A list without types is taken for the federal one."""
        return not self.type or self.type.lower().startswith("federal")


@dataclass(frozen=True, slots=True)
class Skipped:
    line: int
    domain: str
    reason: str


def read_domains(path: Path) -> list[Listed | Skipped]:
    if not path.is_file() or path.stat().st_size > _MOST_BYTES:
        raise BadInput(f"There is no file {path} of up to {_MOST_BYTES // 1_000_000} MB; name a copy of the .gov list.")
    sheet = Spreadsheet(decode_typed(path.read_bytes()).replace("\0", ""), _column)
    header = sheet.header(["domain"], _COLUMNS)
    if header is None or not {"agency", "organization"} & {*header.columns}:
        raise BadInput(
            f'{path} lacks the columns "Domain name" and "Organization name" (or "Agency"); '
            "give current-federal.csv or current-full.csv, as CSV and not as a web page or a workbook."
        )
    if twice := next((name for name in _COLUMNS if header.columns.count(name) > 1), None):
        raise BadInput(f"{path} has two columns for the {twice}; remove one.")
    try:
        return list(_rows(sheet, header))
    except FaultyRow as error:
        raise BadInput(f"{path}: line {error.line} {error.cause}; mend it, or fetch the list again.") from error


def _column(name: str) -> str:
    plain = plain_column(name).removesuffix("_name").replace("isation", "ization").replace("sub_", "sub")
    return "type" if plain == "domain_type" else plain


def _rows(sheet: Spreadsheet, header: Header) -> Iterator[Listed | Skipped]:
    for line, cells in sheet.rows(header, strict=True):
        row = dict.fromkeys(_COLUMNS, "") | dict(zip(header.columns, map(_tidy, cells), strict=False))
        domain = re.sub(r"^(https?://)?(www\.(?=.+\.\w))?|\.?/?$", "", row["domain"].lower())
        # The agency was first under "Agency", and is now under "Organization name", which used to hold its unit.
        agency, unit, *_ = *filter(None, (row["agency"], row["organization"], row["suborganization"])), "", ""
        if fault := header.overflow(cells):
            yield Skipped(line, row["domain"], f"its row {fault}")
        elif not _DOMAIN.fullmatch(domain):
            yield Skipped(line, row["domain"], "it is not a domain")
        elif not any(map(str.isalnum, agency)) or max(len(agency), len(unit)) > _LONGEST_NAME:
            yield Skipped(line, domain, "its row has no agency's name")
        elif "type" in header.columns and not row["type"]:
            yield Skipped(line, domain, "its row has no type")
        else:
            yield Listed(line, domain, row["type"], agency, unit, row["state"].upper())


def _tidy(cell: str) -> str:
    text = " ".join("".join(filter(str.isprintable, word)) for word in cell.split()).strip()
    return "" if text.lower() in _NO_VALUE else text
