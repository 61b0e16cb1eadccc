"""Tables that a file marks up as such: in web pages, and in Word and OpenDocument texts."""

from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice
from pathlib import Path
from typing import NamedTuple

from lxml import etree

from engine.entities.body import Body
from engine.entities.captions import Caption
from engine.entities.tables.cells import MOST_CELLS, MOST_COLUMNS, MOST_LETTERS, MOST_ROWS, Cells, trimmed
from engine.reading import formats
from engine.reading.cleaning import clean
from engine.reading.html import parse_html
from engine.reading.office.ooxml import main_part
from engine.reading.packages import Element, attribute, local_name, open_package

FORMATS = ("html", "docx", "odt")
MOST_TABLES = 1000  # of a file, with captions or without
_COMPARED = 200  # letters, by which a table is known in the document's text
_NEAR = 4  # lines between a caption and its table
_TABLES, _ROWS, _CELLS = {"table", "tbl"}, {"tr", "table-row"}, {"td", "th", "tc", "table-cell"}
_BREAKS = {"p", "h", "br", "div", "li", "td", "th", "s", "tab", "line-break"}
_UNSEEN = {"script", "style", "svg", "button", "del", "instrText", "Fallback", "note", "annotation"}


class _Marked(NamedTuple):
    title: str  # squeezed: its own caption, or the element before it
    cells: Cells


def marked_tables(body: Body, path: Path, charset: str | None, captions: Sequence[Caption]) -> list[Cells]:
    """For each caption. A table belongs to it if the document's text goes on, or came there, with that of its cells."""
    tables = list(_tables(path, body.document.format, charset))
    whole = [_squeezed("".join(map("".join, table.cells))) for table in tables]
    openings, closings = _Index(whole), _Index(text[::-1] for text in whole)
    titles, sides = _Index(table.title for table in tables), list(_surroundings(body, captions))
    is_under = sum(bool(openings.find(after)) - bool(closings.find(before)) for before, _, after in sides) >= 0
    found, taken = [], set[int]()
    for before, own, after in sides:
        holding = openings.find(own, near=1)  # the caption is the table's first row
        below = openings.find(after) + titles.find(own, near=1)
        candidates = holding + ([] if is_under else closings.find(before)) + below
        index = next((each for each in candidates if each not in taken), -1)
        taken.add(index)
        found.append(trimmed(tables[index].cells[index in holding :]) if index >= 0 else [])
    return found


def _surroundings(body: Body, captions: Sequence[Caption]) -> Iterator[tuple[list[str], list[str], list[str]]]:
    """The squeezed lines before each caption, backwards; those from its start on; and those after it."""
    lines = [line for page in body.pages for line in page.lines]
    places, texts = {id(line): index for index, line in enumerate(lines)}, [_squeezed(line.text) for line in lines]
    for caption in captions:
        first, last = (places.get(id(line), len(lines)) for line in (caption.lines[0], caption.lines[-1]))
        before = [text[-_COMPARED:][::-1] for text in reversed(texts[max(first - _COMPARED, 0) : first])]
        yield before, texts[first : first + _COMPARED], texts[last + 1 : last + _COMPARED]


class _Index:
    def __init__(self, texts: Iterable[str]) -> None:
        self._tables: dict[str, list[int]] = {}
        for index, text in enumerate(texts):
            self._tables.setdefault(text[:_COMPARED], []).append(index)
        self._lengths = sorted(filter(None, set(map(len, self._tables))), reverse=True)

    def find(self, lines: list[str], near: int = _NEAR) -> list[int]:
        """The tables that start at the first of these lines at which any does."""
        for start in range(near):
            text = "".join(line[:_COMPARED] for line in lines[start:])
            for length in self._lengths:
                if found := self._tables.get(text[:length]):
                    return found
        return []


def _squeezed(text: str) -> str:
    return "".join(filter(str.isalnum, text))


def _tables(path: Path, form: str, charset: str | None) -> Iterator[_Marked]:
    if formats.identify(path) != form:  # it was inside an archive
        return
    if form == "html":
        root: Element = parse_html(path, charset)
    else:
        with open_package(path) as package:
            root = package.xml(main_part(package) if form == "docx" else "content.xml")
    room = MOST_CELLS
    for table in islice(root.iter(*(f"{{*}}{name}" for name in _TABLES)), MOST_TABLES):
        cells = list(islice(_rows(table), MOST_ROWS))
        yield _Marked(_title(table), cells)
        if (room := room - sum(map(len, cells))) < 0:
            return


def _title(table: Element) -> str:
    """It finds a table that the reader of web pages has left out of the main text."""
    before = (each.getprevious() for each in islice(chain([table], table.iterancestors()), _NEAR))
    title = next((each for each in (table.find("caption"), *before) if each is not None), None)
    return "" if title is None else _squeezed("".join(islice(map(str, title.itertext()), _COMPARED)))


def _rows(table: Element) -> Iterator[list[str]]:
    """A cell that spans has its text in the first of its places."""
    covered: dict[int, int] = {}  # the last row of each column that a cell from above reaches
    for number, element in enumerate(_outermost(table, _ROWS)):
        row = [""] * _count(element.find("{*}trPr/{*}gridBefore"), "val", least=0)
        for cell in _outermost(element, _CELLS):
            while covered.get(len(row), -1) >= number:
                row.append("")
            if len(row) >= MOST_COLUMNS:
                break
            across = _count(cell, "colspan", "number-columns-spanned") * _count(cell.find("{*}tcPr/{*}gridSpan"), "val")
            down = _count(cell, "rowspan", "number-rows-spanned")
            covered |= dict.fromkeys(range(len(row), len(row) + min(across, MOST_COLUMNS)), number + down - 1)
            row += [_text(cell)] * min(_count(cell, "number-columns-repeated"), MOST_COLUMNS)
        yield row[:MOST_COLUMNS]


def _count(element: Element | None, *names: str, least: int = 1) -> int:
    value = next(filter(None, (attribute(element, name) for name in names)), "").strip()
    return min(max(int(value[:6]), least), MOST_ROWS) if value.isdecimal() else least


def _outermost(holder: Element, names: set[str]) -> Iterator[Element]:
    waiting = deque(holder)
    while waiting:
        if (name := local_name(element := waiting.popleft())) in names:
            yield element
        elif name not in _TABLES:
            waiting.extendleft(reversed(element))


def _text(cell: Element) -> str:
    parts, walk = [], etree.iterwalk(cell, events=("start", "end"))
    for event, element in islice(walk, MOST_LETTERS):
        name = local_name(element)
        if event == "end":
            parts += [" " * (name in _BREAKS), "" if element is cell else element.tail or ""]
        elif name in _UNSEEN:
            walk.skip_subtree()
        else:
            parts += [" " * (name in _BREAKS), "-" if name == "noBreakHyphen" else element.text or ""]
    return clean("".join(parts))
