"""The rows of a sheet that has come back."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from engine.decoding import decode, unicode_encoding
from engine.spreadsheets import FaultyRow, Header, Spreadsheet, plain_column
from engine.typed_files import check_is_no_workbook
from govharvest.errors import BadInput
from govharvest.pipeline.names import PUBLICATION_ID
from govharvest.pipeline.reviewing.sheets.cells import COLUMNS, EDITABLE, Cells, marks_in, tidy
from govharvest.pipeline.reviewing.sheets.wording import is_decision
from govharvest.workspace.corrections import LABELS

MOST_BYTES = 50_000_000
_SYNONYMS = {plain_column(label): name for name, label in LABELS.items()}
_VERSION = re.compile(r"v(\d{1,15})-[0-9a-f]{10}m?")


@dataclass(frozen=True, slots=True)
class Row:
    line: int
    id: str
    version: str
    cells: Cells  # those that can be changed, as far as the sheet still has their columns
    marks: Cells | None  # None if the column "check" was removed
    fault: str | None  # as a clause

    @property
    def latest_decision(self) -> int:
        """When the sheet was written."""
        return int(self.version[1:].partition("-")[0])


class ReturnedSheet:
    def __init__(self, data: bytes, name: str) -> None:
        if len(data) > MOST_BYTES:
            raise BadInput(
                f"{name} is larger than the limit of {MOST_BYTES // 1_000_000} MB; "
                "delete the rows that you have not changed."
            )
        check_is_no_workbook(data, name)
        text = decode(data)
        self.name = name
        self.is_unicode = bool(unicode_encoding(data)) or (not data.isascii() and text.encode() == data)
        if not self.is_unicode and b"\n" not in data:  # Excel's "CSV (Macintosh)" ends its lines with CR alone
            text = data.decode("mac-roman")
        self._sheet = Spreadsheet(text.replace("\ufeff", "").rstrip("\x1a\x00"), _column)
        self._header = self._checked(self._sheet.header(("id", "version"), COLUMNS))
        self.other_columns = [each for each in self._header.columns if each and each not in COLUMNS]

    def rows(self) -> Iterator[Row]:
        """Totals and remarks between them are left out."""
        try:
            yield from filter(None, (self._row(*each) for each in self._sheet.rows(self._header, strict=False)))
        except FaultyRow as error:
            raise BadInput(f"Line {error.line} of {self.name} {error.cause}.") from error

    def _checked(self, header: Header | None) -> Header:
        if header is None or not {"id", "version"} <= set(header.columns):
            raise BadInput(
                f'{self.name} has no header with the columns "id" and "version"; '
                "start from a sheet of the queue, and keep those two."
            )
        if twice := [name for name in ("id", "version", "check", *EDITABLE) if header.columns.count(name) > 1]:
            raise BadInput(f'{self.name} has two columns "{twice[0]}"; rename or remove the one that is not to count.')
        if set(EDITABLE).isdisjoint(header.columns):
            raise BadInput(f'{self.name} has no column that can be changed, such as "decision" or "title".')
        return header

    def _row(self, line: int, given: list[str]) -> Row | None:
        cells = {name: tidy(cell) for name, cell in zip(self._header.columns, given, strict=False)}
        id, version, check = (cells.get(name, "").lstrip("'").lower() for name in ("id", "version", "check"))
        has_id, has_version = PUBLICATION_ID.fullmatch(id), _VERSION.fullmatch(version)
        if not (has_id or has_version or is_decision(cells.get("decision", ""))):
            return None
        marks, fault = marks_in(check, id, version), self._header.overflow(given)
        if not (fault or (has_id and has_version)):
            fault = f"has no {'version' if has_id else 'id'} as it was written; restore it, or delete the row"
        elif not (fault or marks) and (check or ("check" in self._header.columns and "check" not in cells)):
            fault = 'does not fit its "check", so cells were lost, shifted or sorted apart; take it from a new sheet'
        return Row(line, id[:40], version, {name: cells[name] for name in EDITABLE if name in cells}, marks, fault)


def _column(name: str) -> str:
    """A column "Title 2" is someone's own."""
    plain = tidy(name)[:40] if re.search(r"\d", name) else plain_column(name)
    return _SYNONYMS.get(plain, plain)
