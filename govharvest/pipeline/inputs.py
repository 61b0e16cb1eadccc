"""The files and citations that `extract`, `scope` and `match` are given in a list: JSON Lines, or CSV."""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from engine.decoding import decode
from engine.metadata.model import Metadata
from engine.reading.cleaning import clean
from engine.spreadsheets import FaultyRow, Spreadsheet, plain_column
from engine.typed_files import read_sheet
from govharvest.errors import BadInput

MOST_BYTES = 200_000_000
_REMARK = re.compile(r"(?m)^(?:```\w*|(?:#|//) [^,;\t|\r\n]*)(?=\r?$)")  # a comment, or a fence around pasted text
_PAGE_COUNT = re.compile(r"(?i)(\d[.,]\d{1,15}e\+?0?[0-4])|(\d{1,2}[, ]?\d{3}|\d{1,3})(?:[.,]0+| ?p[a-z.]*)?")
_SYNONYMS = {
    "path": "file",
    "filename": "file",
    "file_name": "file",
    "author": "authors",
    "report_number": "report_numbers",
    "date": "year",
    "publication_date": "year",
    "publication_year": "year",
    "report_no": "report_numbers",
    "number": "report_numbers",
    "isbn": "isbns",
    "sudoc_number": "sudoc",
    "sudocs": "sudoc",
    "pages": "page_count",
    "link": "url",
    "purl": "url",
}
_COLUMNS = {
    "file",
    "url",
    "agency",
    "id",
    "title",
    "subtitle",
    "authors",
    "year",
    "report_numbers",
    "publisher",
    "scope",
}


@dataclass(frozen=True, slots=True)
class Input:
    name: dict[str, object]  # `file` or `id`, as it was given
    path: Path | None = None
    citation: Metadata | None = None
    url: str | None = None
    agency: str | None = None
    error: str | None = None
    charset: str | None = None  # that a stored page was served in

    @property
    def label(self) -> str:
        return str(next(iter(self.name.values())) or "?")


def file_input(given: str) -> Input:
    return Input({"file": given}, Path(given))


def read_list(path: Path) -> list[Input]:
    """A faulty line becomes an input with an error, so that the rest are still answered."""
    return [row_input(row, place, path.parent) for place, row in read_rows(path)]


def read_rows(path: Path, needed: tuple[str, ...] = ("file", "title")) -> list[tuple[str, object]]:
    """Each with its place in the list. A sound row is a dictionary whose keys are spelled as ours are.

    A header is known by having one of the `needed` columns.
    """
    text = decode(read_sheet(path, MOST_BYTES)).replace("\ufeff", "").rstrip("\x1a\x00")
    text = _REMARK.sub("", text)
    rows = list(_json_rows(text) if re.match(r"\s*(\[\s*)?\{", text) else _csv_rows(text, path, needed))
    if not rows:
        raise BadInput(f"The list {path} names no files.")
    return [(place, _respelled(row) if isinstance(row, dict) else row) for place, row in rows]


def _respelled(row: dict[str, object]) -> dict[str, object]:
    """Of two keys that mean the same, one with a value counts."""
    return {_column(key): value for key, value in sorted(row.items(), key=lambda item: _is_given(item[1]))}


def _is_given(value: object) -> bool:
    return value is not None and bool(str(value).strip())


def _json_rows(text: str) -> Iterator[tuple[str, object]]:
    whole = _json(text)
    if isinstance(whole, list | dict):
        items = whole if isinstance(whole, list) else [whole]
        yield from ((f"item {number}", item) for number, item in enumerate(items, 1))
    else:
        lines = enumerate(re.split(r"\r\n?|\n", text), 1)
        yield from ((f"line {number}", _json(line.rstrip(", "))) for number, line in lines if line.strip())


def _json(text: str) -> object:
    try:
        return json.loads(text)
    except (ValueError, RecursionError):
        return None


def _csv_rows(text: str, path: Path, needed: tuple[str, ...]) -> Iterator[tuple[str, object]]:
    sheet = Spreadsheet(text, _column)
    if (header := sheet.header(needed, _COLUMNS)) is None:
        names = " or ".join(f'"{name}"' for name in needed)
        raise BadInput(f"The list {path} is neither JSON Lines nor CSV with a header that has {names}.")
    try:
        for line, cells in sheet.rows(header, strict=False):
            yield f"line {line}", header.overflow(cells) or dict(zip(header.columns, cells, strict=False))
    except FaultyRow as error:
        raise BadInput(f"Line {error.line} of the list {path} {error.cause}.") from error


def _column(name: str) -> str:
    plain = plain_column(name)
    return _SYNONYMS.get(plain, plain)


def row_input(row: object, place: str, folder: Path) -> Input:
    if not isinstance(row, dict):
        return Input(
            {"file": None}, error=f"{place} of the list {row if isinstance(row, str) else 'is not a JSON object'}"
        )
    values = {key: value for key, value in row.items() if _is_given(value)}
    file = str(values.get("file", "")).strip()
    name: dict[str, object] = {"file": file} if file else {"id": _trimmed(values.get("id", place))}
    url, agency = _text(values, "url"), _text(values, "agency")
    if file:
        return Input(name, _locate(file, folder), url=url, agency=agency)
    try:
        return Input(name, citation=_citation(values), url=url, agency=agency)
    except ValueError as error:
        return Input(name, error=f"{place} of the list {error}")


def _locate(file: str, folder: Path) -> Path:
    """From the current folder, else from the list's."""
    try:
        return folder / file if not Path(file).exists() and (folder / file).exists() else Path(file)
    except (OSError, ValueError):
        return Path(file)


def _citation(values: dict[str, Any]) -> Metadata:
    if not {"title", "report_numbers", "url", "doi", "isbns", "issn", "sudoc"} & set(values):
        raise ValueError("has neither a file nor a title")
    texts: dict[str, Any] = {
        key: _text(values, key) for key in ("title", "subtitle", "publisher", "language", "edition", "doi", "issn")
    }
    lists: dict[str, Any] = {key: several(values.get(key)) for key in ("authors", "report_numbers", "isbns")}
    other = {"sudoc": sudoc} if (sudoc := _text(values, "sudoc")) else {}
    year, pages = read_year(_text(values, "year")), _page_count(_text(values, "page_count") or "")
    return Metadata(**texts, **lists, year=year, page_count=pages, other=other)


def _page_count(text: str) -> int | None:
    """A range, as of an article, is no count."""
    if found := _PAGE_COUNT.fullmatch(text):
        return round(float(found[1].replace(",", ".") if found[1] else re.sub("[, ]", "", found[2])))
    return None


def _trimmed(value: object) -> object:
    return value.strip() if isinstance(value, str) else value


def _text(values: dict[str, Any], key: str) -> str | None:
    return clean(str(values[key])) if key in values else None


def source_of(row: dict[str, object]) -> object:
    """What a labelled row gives as its source, which may be a table that names a repository."""
    source = row.get("source")
    return source.get("repo") if isinstance(source, dict) else source


def several(value: object) -> tuple[str, ...]:
    items = value if isinstance(value, list) else re.split(r"[;|\n]", str(value or ""))
    return tuple(text for item in items if item and (text := clean(str(item))))


def read_year(text: str | None) -> int | None:
    if text is None or re.fullmatch(r"(?i)\[?(n\.? ?d\.?|n/?a|none|null|unknown|undated|-+|\?)\]?", text):
        return None
    ungrouped = re.sub(r"^([12])[,. '](\d{3})\b", r"\1\2", text)  # a spreadsheet's thousands separator
    if found := re.search(r"(?<!\d)(1[5-9]|20)\d\d(?!\d)", ungrouped):
        return int(found[0])
    raise ValueError(f'has the year "{text}"; write it with four digits')
