"""GPO's monthly list of deleted records: a CSV of system numbers and OCLC numbers."""

import csv
import io
import re
from collections.abc import Iterable, Iterator

from catalog_match.marc.record import Damage, Deletion, Refused
from engine.decoding import decode

MAX_BYTES = 32 << 20
_HEADER_LINES = 30
_SYSTEM_NUMBER = re.compile(r"(?:cgp)?sys(?:tem)?(?:no|num|number)?s?")
_NUMBER = re.compile(r"'?([0-9]{1,9}|[0-9]{1,3}(?:[,.' \xa0\u202f][0-9]{3}){1,2})(?:[.,]00?)?")
_SYSTEM_NUMBER_DIGITS = 9


class OtherList(Refused):
    """It has system numbers, but nothing says that their records are to go."""


def recognises(start: bytes) -> bool:
    return _header(decode(start)) is not None


def read(chunks: Iterable[bytes], file_name: str) -> Iterator[Deletion | Damage]:
    text = _whole(chunks)
    if not (header := _header(text)):
        return
    header_line, separator, names = header
    _check_purpose(file_name.casefold(), names)
    column = next(position for position, name in enumerate(names) if _SYSTEM_NUMBER.fullmatch(name))
    for line, text_line in enumerate(_lines(text), start=1):
        cells = _cells(text_line, separator) if line > header_line else []
        if any(cells) and _names(cells) != names:
            yield _deletion(cells[column] if column < len(cells) else "", line)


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
    if found := _NUMBER.fullmatch(cell.removeprefix('="').removesuffix('"')):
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
    """Line by line, so that a stray quotation mark cannot swallow the rows after it."""
    try:
        return [cell.strip() for cell in next(csv.reader([line], delimiter=separator, skipinitialspace=True), [])]
    except csv.Error:
        return [line]


def _names(cells: list[str]) -> list[str]:
    return [re.sub("[^a-z0-9]", "", cell.casefold()) for cell in cells]
