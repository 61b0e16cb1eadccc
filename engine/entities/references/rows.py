"""A body as one series of printed rows: pieces of a row joined, labels beside their text, and no line numbers."""

import re
from collections import Counter, defaultdict
from dataclasses import dataclass, replace

from engine.entities.body import Body
from engine.entities.references.line_numbers import without_line_numbers
from engine.reading.document import Line, Page

_LONE_LABEL = re.compile(r"\[? ?\d{1,3} ?[\]).]{0,2}|\[[^\]]{2,20}\]|[-_—–―]{2,}[.,]?|[a-zA-Z]\.|•")
_ROUND_LABEL = re.compile(r"\(\d{1,3}\)")  # joined only to the next line read, since equations have them too
_LOOSE_ACCENTS = " \0\t\n¨´˜ˇˆ¸˚˘˙`"
_FOLIO = re.compile(r"(?i)(?:page )?\d{1,4} ?(?:/|of|de) ?\d{1,4}|\(page number not for .*")
_DIGITS = re.compile(r"\d+")
_MARGIN = 0.1  # of the page's height
_USUAL_SIZE = 10.0
_WIDEST_SPACE, _WIDEST_TAB = 3.5, 6  # in ems
_LETTERS_OF_A_COLUMN = 28
_LONGEST_ROW = 300
_REACH = 12  # rows


@dataclass(frozen=True, slots=True)
class Row:
    text: str
    page: int
    region: int
    size: float = 0.0
    bold: bool = False
    heading: bool = False  # by its markup
    placed: bool = False  # it has a box
    left: float = 0.0
    right: float = 0.0
    bottom: float = 0.0

    @property
    def em(self) -> float:
        return max(self.size or _USUAL_SIZE, 7.0)

    def is_under(self, above: "Row") -> bool:
        """Lower in the same column, at any distance."""
        beside = self.left > above.right + self.em or self.right < above.left - self.em
        near = abs(self.left - above.left) < _WIDEST_TAB * self.em
        return self.page == above.page and self.bottom > above.bottom and (near or not beside)

    def shares_region(self, other: "Row") -> bool:
        return (self.page, self.region) == (other.page, other.region)


def rows_of(body: Body) -> list[Row]:
    heads = _heads(body)
    pages = without_line_numbers([[line for line in page.lines if _is_text(line, page, heads)] for page in body.pages])
    return [
        row
        for page, lines in zip(body.pages, pages, strict=True)
        for row in _joined(_with_labels([_row(line, page) for line in lines]))
    ]


def _row(line: Line, page: Page) -> Row:
    left, _, right, bottom = line.box or (0.0, 0.0, 0.0, 0.0)
    text = " ".join(line.text.replace("\0", "").split())
    return Row(
        text, page.number, line.region, line.size, line.bold, line.heading > 0, bool(line.box), left, right, bottom
    )


def _is_text(line: Line, page: Page, heads: set[tuple[str, int]]) -> bool:
    if line.turned or not line.text.strip(_LOOSE_ACCENTS):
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


def _with_labels(rows: list[Row]) -> list[Row]:
    """A column of labels may be read before the column of their entries."""
    labels = [place for place, row in enumerate(rows) if row.placed and _LONE_LABEL.fullmatch(row.text)]
    levels: defaultdict[int, list[int]] = defaultdict(list)
    for place in set(range(len(rows))).difference(labels) if labels else ():
        levels[round(rows[place].bottom / 4)].append(place)
    joined: list[Row | None] = list(rows)
    for place in labels:
        label, level = rows[place], round(rows[place].bottom / 4)
        near = (each for step in (0, 1, -1) for each in levels[level + step][:12])
        beside = [each for each in near if -1 < rows[each].left - label.right < _WIDEST_TAB * rows[each].em]
        if beside and joined[text := min(beside, key=lambda each: rows[each].left)] is rows[text]:
            joined[place] = None
            joined[text] = replace(rows[text], text=f"{label.text} {rows[text].text}", left=label.left)
    return [row for row in joined if row]


def _joined(rows: list[Row]) -> list[Row]:
    """The pieces of a scan's row may come with those of other rows between them."""
    joined: list[Row] = []
    for row in rows:
        if (place := _start_of(row, joined)) is None:
            joined.append(row)
        else:
            start = joined[place]
            size = max(start, row, key=lambda each: len(each.text)).size
            joined[place] = replace(start, text=f"{start.text} {row.text}", right=row.right, size=size)
    return joined


def _start_of(piece: Row, rows: list[Row]) -> int | None:
    """The place of the row that it is the rest of."""
    last = len(rows) - 1
    if not piece.placed:
        is_label = rows and (_LONE_LABEL.fullmatch(rows[last].text) or _ROUND_LABEL.fullmatch(rows[last].text))
        return last if is_label else None
    for place in range(last, max(last - _REACH, -1), -1):
        row = rows[place]
        if abs(piece.bottom - row.bottom) < piece.em / 2 and len(row.text) < _LONGEST_ROW:
            gap = (piece.left - row.right) / piece.em
            is_short = min(len(row.text), len(piece.text)) < _LETTERS_OF_A_COLUMN
            if place == last and is_short and -0.5 < gap < _WIDEST_SPACE:
                return place
            if -0.5 < gap < _WIDEST_TAB and any(_bridges(each, row, piece) for each in rows[-_REACH:]):
                return place
    return None


def _bridges(other: Row, start: Row, piece: Row) -> bool:
    """A row near by that runs across the gap shows that it is no gutter."""
    return (
        other.left < start.right
        and other.right > piece.left + piece.em
        and abs(other.bottom - piece.bottom) < 3.5 * piece.em
    )
