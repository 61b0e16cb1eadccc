"""CSV and workbooks that a spreadsheet opens as they are, and in which harvested text stays text."""

import codecs
import csv
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, Any, BinaryIO

if TYPE_CHECKING:
    from xlsxwriter import Workbook
    from xlsxwriter.worksheet import Worksheet

_MOST_IN_A_CELL = 32_000  # Excel's limit is 32,767 UTF-16 units, and it spills the rest into the next row
_UNWRITABLE = re.compile("[\x00-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]")
_SIGNED = re.compile(r"[-+](?:[0-9][0-9,]*(?:\.[0-9]*)?|\.[0-9]+)(?:[eE][-+]?[0-9]+)?%?|-")
_COLUMN_WIDTH = 24
_TEXT_FORMAT = 49  # built into Excel; a cell stays text even when it is edited


def write_sheet(columns: Sequence[str], rows: Iterable[Mapping[str, object]], out: BinaryIO) -> None:
    writer = _csv_writer(out)
    writer.writerow(columns)
    writer.writerows([_defused(_cell(row.get(column))) for column in columns] for row in rows)


def write_grid(rows: Iterable[Iterable[str]], out: BinaryIO) -> None:
    """A table as it was printed, in which a signed number stays a number."""
    cells = (map(_cell, row) for row in rows)
    _csv_writer(out).writerows([cell if _SIGNED.fullmatch(cell) else _defused(cell) for cell in row] for row in cells)


def _csv_writer(out: BinaryIO) -> Any:
    # Without the byte order mark, Excel reads the file in the system's legacy encoding.
    return csv.writer(codecs.getwriter("utf-8-sig")(out))


def write_workbook(columns: Sequence[str], rows: Iterable[Mapping[str, object]], out: BinaryIO) -> None:
    with workbook(out, row_by_row=True) as book:
        add_table(book, None, columns, rows)


@contextmanager
def workbook(out: BinaryIO, *, row_by_row: bool) -> Iterator["Workbook"]:
    """Row by row it needs little memory, but its charts stay blank in a viewer that does not calculate."""
    from xlsxwriter import Workbook
    from xlsxwriter.exceptions import FileCreateError

    with TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        yield (book := Workbook(out, {"constant_memory": row_by_row, "tmpdir": scratch}))
        try:
            book.close()
        except FileCreateError as error:
            raise error.args[0] from None


def add_table(
    book: "Workbook", name: str | None, columns: Sequence[str], rows: Iterable[Mapping[str, object]]
) -> "Worksheet":
    """Cells have a type here, so Excel keeps the zeros of 001234567, and takes 3-12 for no date."""
    sheet, text = book.add_worksheet(name), book.add_format({"num_format": _TEXT_FORMAT})
    sheet.set_column(0, len(columns) - 1, _COLUMN_WIDTH)
    sheet.freeze_panes(1, 0)
    sheet.write_row(0, 0, columns, book.add_format({"bold": True}))
    line = 0
    for line, row in enumerate(rows, 1):
        for place, value in enumerate(map(row.get, columns)):
            if type(value) in (int, float):
                sheet.write_number(line, place, value)
            elif cell := _cell(value):
                sheet.write_string(line, place, cell, text)
    sheet.autofilter(0, 0, line, len(columns) - 1)
    return sheet


def _cell(value: object) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    text = "; ".join(value) if isinstance(value, list) else "" if value is None else str(value)
    text = " ".join(_UNWRITABLE.sub(" ", text).split())
    if len(units := text.encode("utf-16-le")) <= 2 * _MOST_IN_A_CELL:
        return text
    return units[: 2 * _MOST_IN_A_CELL].decode("utf-16-le", "ignore") + "…"


def _defused(text: str) -> str:
    return "'" + text if text.startswith(("=", "+", "-", "@")) else text  # or a spreadsheet would run it
