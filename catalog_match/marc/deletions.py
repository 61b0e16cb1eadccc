"""GPO's monthly list of deleted records: a CSV of system numbers and OCLC numbers."""

import csv
import io
import re
from collections.abc import Iterable, Iterator
from unicodedata import normalize

from catalog_match.marc.record import Damage, Deletion, Refused
from engine.decoding import decode

MAX_BYTES = 8 << 20
_HEADER_LINES = 30
_SYSTEM_NUMBER = re.compile(r"(?:cgp)?sys(?:tem)?(?:no|num|number)?s?")
_NUMBER = re.compile(r"'?([0-9]{1,9}|[0-9]{1,3}(?:[,.' ][0-9]{3}){1,2})(?:[.,]00?)?")
_SCIENTIFIC = re.compile(r"([1-9])[.,]([0-9]{1,8})[Ee]\+?0?([1-8])")
_SYSTEM_NUMBER_DIGITS = 9


class OtherList(Refused):
    """A list that deletes nothing. Inside an archive it is skipped."""


def recognises(start: bytes) -> bool:
    return _header(decode(start)) is not None


def read(chunks: Iterable[bytes], file_name: str) -> Iterator[Deletion | Damage]:
    text = _whole(chunks)
    if not (header := _header(text)):
        return
    header_line, separator, names = header
    _check_purpose(file_name.casefold(), names)
    column = next(position for position, name in enumerate(names) if _SYSTEM_NUMBER.fullmatch(name))
    rows = [(line, cells) for line, cells in _rows(text, separator, header_line) if any(cells)]
    if not rows:
        raise OtherList("it is a list of deletions with no rows; leave it out")
    for line, cells in rows:
        if _names(cells) != names:
            yield _deletion(cells[column] if column < len(cells) else "", line)


def _rows(text: str, separator: str, header_line: int) -> Iterator[tuple[int, list[str]]]:
    lines = list(_lines(text))[header_line:]
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True)
    try:
        return iter([(header_line + reader.line_num, [cell.strip() for cell in cells]) for cells in reader])
    except csv.Error:  # a stray quotation mark must not swallow the rows after it
        return enumerate((_cells(line, separator) for line in lines), start=header_line + 1)


def _whole(chunks: Iterable[bytes]) -> str:
    content = bytearray()
    for chunk in chunks:
        content += chunk
        if len(content) > MAX_BYTES:
            raise Refused(f"a list of deletions may hold at most {MAX_BYTES >> 20} MB; split it")
    return decode(bytes(content))


def _check_purpose(file_name: str, names: list[str]) -> None:
    """Lists of new and changed titles have system numbers too, and must not empty the catalog."""
    other_columns = any(name and not _SYSTEM_NUMBER.fullmatch(name) and "oclc" not in name for name in names)
    if "delet" not in file_name and (other_columns or re.search(r"(?<![a-z])(?:new|changed)(?![a-z])", file_name)):
        raise OtherList(
            'it lists system numbers but may not be a list of deletions; if it is one, put "deleted" in its name'
        )


def _deletion(cell: str, line: int) -> Deletion | Damage:
    cell = normalize("NFKC", cell).removeprefix('="').removesuffix('"')
    # A spreadsheet's 1.08351E+05 is a number only if no digit was rounded away.
    if (found := _SCIENTIFIC.fullmatch(cell)) and len(found[2]) == int(found[3]):
        cell = found[1] + found[2]
    if found := _NUMBER.fullmatch(cell):
        return Deletion(re.sub(r"\D", "", found[1]).zfill(_SYSTEM_NUMBER_DIGITS))
    return Damage(f"line {line}", f"{cell[:40]!r} is not a system number")


def _header(text: str) -> tuple[int, str, list[str]] | None:
    """The header's line number, its separator and its column names."""
    for line, text_line in zip(range(1, _HEADER_LINES), _lines(text), strict=False):
        separator = max(",;\t|", key=text_line.count)
        names = _names(_cells(text_line, separator))
        if any(map(_SYSTEM_NUMBER.fullmatch, names)):
            return line, separator, names
    return None


def _lines(text: str) -> Iterator[str]:
    return io.StringIO(text, newline=None)


def _cells(line: str, separator: str) -> list[str]:
    try:
        return [cell.strip() for cell in next(csv.reader([line], delimiter=separator, skipinitialspace=True), [])]
    except csv.Error:
        return [line]


def _names(cells: list[str]) -> list[str]:
    return [re.sub("[^a-z0-9]", "", cell.casefold()) for cell in cells]
