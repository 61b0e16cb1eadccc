"""A body as one series of printed rows, without line numbers and what is left of its running heads."""

import re
from collections import Counter

from engine.entities.body import Body
from engine.entities.references.joining import whole_rows
from engine.entities.references.line_numbers import without_line_numbers
from engine.entities.references.row import Row
from engine.reading.document import Line, Page

LONGEST_ROW = 3000  # characters: a web page's row is a whole paragraph
_LOOSE_ACCENTS = "\0¨´˜ˇˆ¸˚˘˙`"
_FOLIO = re.compile(r"(?i)(?:page )?\d{1,4} ?(?:/|of|de) ?\d{1,4}|\(page number not for .*")
_DIGITS = re.compile(r"\d+")
_MARGIN = 0.1  # of the page's height


def rows_of(body: Body) -> list[Row]:
    heads = _heads(body)
    pages = without_line_numbers([[line for line in page.lines if _is_text(line, page, heads)] for page in body.pages])
    return [
        row
        for page, lines in zip(body.pages, pages, strict=True)
        for row in whole_rows([_row(line, page) for line in lines])
    ]


def _row(line: Line, page: Page) -> Row:
    left, _, right, bottom = line.box or (0.0, 0.0, 0.0, 0.0)
    text = " ".join(line.text.replace("\0", "").split())[:LONGEST_ROW].rstrip()
    return Row(
        text, page.number, line.region, line.size, line.bold, line.heading > 0, bool(line.box), left, right, bottom
    )


def _is_text(line: Line, page: Page, heads: set[tuple[str, int]]) -> bool:
    if line.turned or not "".join(line.text.split()).strip(_LOOSE_ACCENTS):
        return False
    return not (_in_margin(line, page) and (_head_key(line) in heads or _FOLIO.fullmatch(line.text)))


def _heads(body: Body) -> set[tuple[str, int]]:
    """Those that the body keeps, because they come only twice or are also the words of a heading."""
    seen = Counter(
        key for page in body.pages for key in {_head_key(line) for line in page.lines if _in_margin(line, page)}
    )
    return {key for key, count in seen.items() if count > 1 and len(key[0]) > 16 and "doi" not in key[0][:20]}


def _in_margin(line: Line, page: Page) -> bool:
    return bool(line.box and not _MARGIN * page.height < line.box[3] < (1 - _MARGIN) * page.height)


def _head_key(line: Line) -> tuple[str, int]:
    return _DIGITS.sub("", line.text), round(line.box[3] / 4) if line.box else 0
