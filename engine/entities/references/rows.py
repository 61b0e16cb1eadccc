"""A body as one series of printed rows, without line numbers and what is left of its running heads."""

from dataclasses import replace

from engine.entities.body import Body
from engine.entities.references.headings import ends_list, opens_list
from engine.entities.references.joining import whole_rows
from engine.entities.references.margins import leftover_heads, outlying
from engine.entities.references.row import Row
from engine.metadata.line_numbers import without_line_numbers
from engine.reading.document import Line, Page

LONGEST_ROW = 3000  # characters: a web page's row is a whole paragraph
_LOOSE_ACCENTS = "\0¨´˜ˇˆ¸˚˘˙`"
_SMALL_CAPITALS = 0.65, 0.92  # of the size of their type
_NEXT_ROW = 1.6  # in ems


def rows_of(body: Body) -> list[Row]:
    heads = leftover_heads(body.pages)
    pages = without_line_numbers([_text_of(page, heads) for page in body.pages])
    return [
        row
        for page, lines in zip(body.pages, pages, strict=True)
        for row in _in_full_size(whole_rows([_row(line, page) for line in lines]))
    ]


def _text_of(page: Page, heads: set[int]) -> list[Line]:
    lone = {id(line) for line in outlying(page) if _has_text(line) and not _bounds_a_list(_row(line, page))}
    return [line for line in page.lines if _has_text(line) and id(line) not in heads and id(line) not in lone]


def _has_text(line: Line) -> bool:
    return not line.turned and bool("".join(line.text.split()).strip(_LOOSE_ACCENTS))


def _bounds_a_list(row: Row) -> bool:
    return opens_list(row) or ends_list(row)


def _row(line: Line, page: Page) -> Row:
    left, _, right, bottom = line.box or (0.0, 0.0, 0.0, 0.0)
    text = " ".join(line.text.replace("\0", "").split())[:LONGEST_ROW].rstrip()
    return Row(
        text, page.number, line.region, line.size, line.bold, line.heading > 0, bool(line.box), left, right, bottom
    )


def _in_full_size(rows: list[Row]) -> list[Row]:
    """A row of names in small capitals would pass for another type than the rest of its entry."""
    least, most = _SMALL_CAPITALS
    sized = list(rows)
    for place in range(len(rows) - 2, -1, -1):
        row, below = sized[place], sized[place + 1]
        is_next = below.is_under(row) and below.bottom - row.bottom < _NEXT_ROW * below.em
        if is_next and least * below.size < row.size < most * below.size and _is_in_capitals(row.text):
            sized[place] = replace(row, size=below.size)
    return sized


def _is_in_capitals(text: str) -> bool:
    return "," in text and sum(map(str.isupper, text)) > sum(map(str.islower, text))
