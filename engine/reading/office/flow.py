"""Pages for a word processor's text, which records some of its page breaks and leaves the rest to the screen."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from engine.reading.blocks import PAGE_BREAK, Item, Run, emphasised, ends, height, lines_of, paragraph, table_row
from engine.reading.document import Page, pages_to_read

_MARGINS = 144  # points, both sides together
_PARAGRAPH_SPACE = 6
_STRAY_SPACE = 100  # a page that holds no more than this only comes of two records of one break
_FITS = (1, 0.9, 1.1, 0.8, 1.2, 0.7, 1.35, 0.6, 1.5)
_ROOMY = 1.6  # where the program recorded its breaks, a page is ended only if one is plainly missing
_PAGE_NUMBER = re.compile(r"\W*(?:page|página)?\W*(?:\d*|[ivx]+)(?: (?:of|de) \d*)?\W*", re.IGNORECASE)


@dataclass
class Section:
    items: list[Item] = field(default_factory=list)
    width: float = 612
    height: float = 792
    continuous: bool = False  # it does not begin a page
    title_page: bool = False  # its first page has the "first" header and footer, if any
    # "header", "footer", "first header" and "first footer". One that is not given stays as it was.
    running: dict[str, list[Item]] = field(default_factory=dict)


class Story:
    """Text that comes as a stream, with a mark after each paragraph, cell and row."""

    def __init__(self) -> None:
        self.items: list[Item] = []
        self.runs: list[Run] = []
        self.passages: list[str] = []  # that are bold or italic within a line
        self._cells: list[list[Item]] = [[]]

    def end_paragraph(self, heading: int = 0, *, in_table: bool = False) -> None:
        if not in_table:
            self.end_row()
        (self._cells[-1] if in_table else self.items).extend(paragraph(self.runs, heading))
        self.passages += emphasised(self.runs)
        self.runs = []

    def end_cell(self, heading: int = 0) -> None:
        self.end_paragraph(heading, in_table=True)
        self._cells.append([])

    def end_row(self) -> None:
        if self._cells != [[]]:
            self.items += table_row(self._cells)
            self._cells = [[]]

    def take(self) -> list[Item]:
        """All that has come so far."""
        if self.runs:
            self.end_paragraph()
        self.end_row()
        items, self.items = self.items, []
        return items


@dataclass
class _Leaf:
    section: Section
    running: dict[str, list[Item]]
    first: bool
    items: list[Item] = field(default_factory=list)
    used: float = 0
    printed: bool = False


def paginate(
    sections: Sequence[Section], declared: int | None, *, all_breaks_recorded: bool = False, whole: bool
) -> tuple[tuple[Page, ...], int]:
    """The pages to read, and the number of all. `declared` is the count in the properties, which may be stale."""
    leaves = _leaves(sections, _ROOMY if all_breaks_recorded else 1)
    if declared and declared != len(leaves) and declared / 2 <= len(leaves) <= declared * 2:
        leaves = min((leaves, *(_leaves(sections, fit) for fit in _FITS)), key=lambda each: abs(len(each) - declared))
    return tuple(_page(leaves[index], index + 1, whole) for index in pages_to_read(len(leaves), whole=whole)), len(
        leaves
    )


def _leaves(sections: Sequence[Section], fit: float) -> list[_Leaf]:
    leaves: list[_Leaf] = []
    running: dict[str, list[Item]] = {}
    for section in sections:
        running = running | section.running
        if not (leaves and section.continuous):
            _turn(leaves, _Leaf(section, running, first=True))
        room = fit * max(section.height - _MARGINS, _MARGINS)
        for item, needed in _measured(section):
            if item == PAGE_BREAK or (isinstance(item, tuple) and leaves[-1].used + needed / 2 > room):
                _turn(leaves, _Leaf(section, running, first=False))
            if item != PAGE_BREAK:
                leaves[-1].items.append(item)
                leaves[-1].used += needed
                leaves[-1].printed |= isinstance(item, tuple)
    return leaves[:-1] if len(leaves) > 1 and not leaves[-1].printed else leaves


def _measured(section: Section) -> Iterator[tuple[Item, float]]:
    width = max(section.width - _MARGINS, _MARGINS)
    for item in section.items:
        yield item, sum(height(line, width) for line in item) + _PARAGRAPH_SPACE if isinstance(item, tuple) else item


def _turn(leaves: list[_Leaf], new: _Leaf) -> None:
    if leaves and not leaves[-1].printed and leaves[-1].used < _STRAY_SPACE:
        new.first |= leaves.pop().first
    leaves.append(new)


def _page(leaf: _Leaf, number: int, whole: bool) -> Page:
    prefix = "first " * (leaf.first and leaf.section.title_page)
    header, footer = (_without_page_numbers(leaf.running.get(prefix + name, [])) for name in ("header", "footer"))
    lines = lines_of([*header, 0.0, *leaf.items, 0.0, *footer])
    return Page(number, ends(lines, whole=whole), leaf.section.width, leaf.section.height)


def _without_page_numbers(items: list[Item]) -> list[Item]:
    """The file holds one number for all the pages."""
    return [(line,) for line in lines_of(items) if len(line.text) > 30 or not _PAGE_NUMBER.fullmatch(line.text)]
