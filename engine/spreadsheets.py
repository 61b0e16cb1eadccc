"""Rows from CSV as spreadsheets save it: with titles above the header, and a separator that depends on the locale."""

import csv
import io
import re
from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass

_MOST_TITLE_ROWS = 20
_SEPARATORS = ",;\t|"


class FaultyRow(Exception):
    def __init__(self, line: int, cause: str) -> None:
        super().__init__(line, cause)
        self.line, self.cause = line, cause


@dataclass(frozen=True, slots=True)
class Header:
    line: int  # from 1
    separator: str
    columns: list[str]

    def overflow(self, cells: list[str]) -> str | None:
        """The fault of a row that runs past the last column."""
        if any(cell.strip() for cell in cells[len(self.columns) :]):
            return f"has more cells than the header; put quotes around a value that holds {self.separator!r}"
        return None


def plain_column(name: str) -> str:
    """ "Report Number(s)" and "reportNumber" both become "report_number"."""
    return "_".join(re.findall(r"[a-z]+", re.sub(r"(?<=[a-z])(?=[A-Z])|\(s\)", " ", name).lower()))


class Spreadsheet:
    def __init__(self, text: str, column: Callable[[str], str]) -> None:
        """`column` gives our name for a cell of the header."""
        self._lines = io.StringIO(text, newline=None).readlines()
        self._column = column

    def header(self, required: Collection[str], known: Collection[str]) -> Header | None:
        """Of the first rows that have one of the required columns, the one with most known ones."""
        readings = (
            Header(
                number, separator, list(map(self._column, next(csv.reader([line[:10_000]], delimiter=separator), [])))
            )
            for number, line in enumerate(self._lines[:_MOST_TITLE_ROWS], 1)
            for separator in _SEPARATORS
        )
        headers = (each for each in readings if any(column in required for column in each.columns))
        return max(headers, key=lambda each: len(set(known).intersection(each.columns)), default=None)

    def rows(self, header: Header, *, strict: bool) -> Iterator[tuple[int, list[str]]]:
        """Each with the line on which it ends. Blank rows and repeated headers are left out. Raises FaultyRow."""
        separator = header.separator
        reader = csv.reader(
            self._lines[header.line :], delimiter=separator, skipinitialspace=separator != "\t", strict=strict
        )
        ended = header.line
        try:
            for cells in reader:
                ended = header.line + reader.line_num
                if any(cell.strip() for cell in cells) and not self._repeats(header, cells):
                    yield ended, cells
        except csv.Error as error:
            raise FaultyRow(ended + 1, f"is not CSV ({error})") from error

    def _repeats(self, header: Header, cells: list[str]) -> bool:
        return all(self._column(cell) == column for cell, column in zip(cells, header.columns, strict=False))
