"""The built-in extractor of tables."""

from collections.abc import Iterator, Sequence
from itertools import chain

from engine.entities.body import Body, body_of
from engine.entities.captions import Caption, find_captions
from engine.entities.captions.lost import lost_numbers
from engine.entities.drawings import Drawings
from engine.entities.mentions import mentions_by_number
from engine.entities.model import Sections, Table, Tables
from engine.entities.tables import markup
from engine.entities.tables.cells import MOST_CELLS, Cells, squared, without_header
from engine.entities.tables.paged import PagedTables
from engine.entities.tables.sheaf import Sheaf
from engine.extractors.interface import Extractor, Source, typed
from engine.reading.document import Box, Document

_Found = tuple[int, Box | None, Cells]  # with its page


class TableExtractor(Extractor):
    name = "tables"
    needs = ("reading", "sections")
    seconds = 120

    def extract(self, source: Source) -> Tables:
        """One for each caption, with cells or without."""
        body = body_of(typed(source, "reading", Document))
        groups, lost = _grouped(find_captions(body)), lost_numbers(body, "table")
        if not (groups or lost):
            return ()
        mentions = mentions_by_number(typed(source, "sections", Sections), "table")
        find = _marked if body.document.format in markup.FORMATS else _printed
        tables, room = [], MOST_CELLS
        for (caption, *_), (page, box, cells) in zip(groups, find(body, source, groups), strict=True):
            rows = squared(cells, room)
            room -= sum(map(len, rows))
            tables.append(Table(caption.label, caption.text, page, box, rows, mentions.get(caption.number, ())))
        return (*tables, *(Table(f"Table {number}", mentions=mentions.get(number, ())) for number in lost))


def _grouped(captions: Sequence[Caption]) -> list[list[Caption]]:
    """The captions of each table: its own, then those of its later parts."""
    groups, latest = [], dict[str, list[Caption]]()
    for caption in captions:
        if caption.kind == "table" and not caption.continued:
            groups.append([caption])
            latest[caption.number] = groups[-1]
        elif caption.kind == "table" and caption.number in latest:
            latest[caption.number].append(caption)
    return groups


def _printed(body: Body, source: Source, groups: list[list[Caption]]) -> Iterator[_Found]:
    with Drawings(source.path, typed(source, "reading", Document)) as drawings:
        paged = PagedTables(Sheaf(body, find_captions(body), drawings), list(chain(*groups)))
        yield from map(paged.find, groups)


def _marked(body: Body, source: Source, groups: list[list[Caption]]) -> Iterator[_Found]:
    parts = iter(markup.marked_tables(body, source.path, source.charset, list(chain(*groups))))
    for group in groups:
        cells = Cells()
        for _ in group:
            cells += without_header(next(parts), cells)
        yield group[0].page, None, cells
