"""The built-in extractor of tables."""

from pathlib import Path

from engine.entities.body import Body, body_of
from engine.entities.captions import find_captions
from engine.entities.drawings import Drawings
from engine.entities.mentions import mentions_by_number
from engine.entities.model import Sections, Table, Tables
from engine.entities.tables.columns import MOST_COLUMNS
from engine.entities.tables.grids import Cells
from engine.entities.tables.paged import PagedTables
from engine.extractors.interface import Extractor, Source
from engine.reading.document import Document

MOST_ROWS, MOST_LETTERS = 2000, 2000  # of a table, and of a cell


class TableExtractor(Extractor):
    name = "tables"
    needs = ("reading", "sections")
    seconds = 120

    def extract(self, source: Source) -> Tables:
        body = body_of(source.typed("reading", Document))
        return find_tables(body, source.typed("sections", Sections), source.path, source.charset)


def find_tables(body: Body, sections: Sections, path: Path, charset: str | None = None) -> Tables:
    """One for each caption, with cells or without."""
    captions = find_captions(body)
    if not (firsts := [each for each in captions if each.kind == "table" and not each.continued]):
        return ()
    with Drawings(path, body.document) as drawings:
        paged = PagedTables(body, captions, drawings)
        found = [paged.find(caption, MOST_ROWS) for caption in firsts]
    mentions = mentions_by_number(sections, "table")
    return tuple(
        Table(caption.label, caption.text, caption.page, box, _squared(cells), mentions.get(caption.number, ()))
        for caption, (box, cells) in zip(firsts, found, strict=True)
    )


def _squared(cells: Cells) -> tuple[tuple[str, ...], ...]:
    rows = [[text[:MOST_LETTERS].replace("\0", "") for text in row[:MOST_COLUMNS]] for row in cells[:MOST_ROWS]]
    width = max(map(len, rows), default=0)
    return tuple((*row, *[""] * (width - len(row))) for row in rows)
