"""A body as one series of printed rows: pieces of a row joined, labels beside their text, and no line numbers."""

import re
from collections import Counter, defaultdict
from dataclasses import dataclass, replace
from itertools import pairwise

from engine.entities.body import Body
from engine.reading.document import Line, Page

_LONE_LABEL = re.compile(r"[\[(]? ?\d{1,3} ?[\]).]{0,2}|\[[^\]]{2,12}\]|[-_—–―]{2,}[.,]?")
_LEADING_NUMBER = re.compile(r"(\d{1,4})(?: |$)")
_FOLIO = re.compile(r"(?i)(?:page )?\d{1,4} ?(?:/|of|de) ?\d{1,4}|\(page number not for .*")
_DIGITS = re.compile(r"\d+")
_MARGIN = 0.1  # of the page's height
_USUAL_SIZE = 10.0
_WIDEST_SPACE, _WIDEST_TAB = 3.5, 6  # in ems
_LETTERS_OF_A_COLUMN = 28
_FEWEST_LINE_NUMBERS = 4
_LONGEST_ROW = 300
_REACH = 3  # rows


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
    pages = [[_row(line, page) for line in page.lines if _is_text(line, page, heads)] for page in body.pages]
    numbered = [_line_numbers(rows) for rows in pages]
    if sum(map(bool, numbered)) >= max(len(pages) / 2, 2):
        pages = [_without_numbers(rows, places) for rows, places in zip(pages, numbered, strict=True)]
    return [row for rows in pages for row in _joined(_with_labels(rows))]


def _row(line: Line, page: Page) -> Row:
    left, _, right, bottom = line.box or (0.0, 0.0, 0.0, 0.0)
    text = " ".join(line.text.replace("\0", "").split())
    return Row(
        text, page.number, line.region, line.size, line.bold, line.heading > 0, bool(line.box), left, right, bottom
    )


def _is_text(line: Line, page: Page, heads: set[tuple[str, int]]) -> bool:
    if line.turned or not line.text.strip("\0 \t\n"):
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


def _line_numbers(rows: list[Row]) -> set[int]:
    """The places of the rows that are, or start with, the number of every line or of every fifth."""
    found = [(place, int(match[1])) for place, row in enumerate(rows) if (match := _LEADING_NUMBER.match(row.text))]
    for step, share in ((1, 0.3), (5, 0.06)):
        pairs = [pair for pair in pairwise(each for each in found if each[1] % step == 0)]
        places = {place for one, other in pairs if other[1] - one[1] == step for place, _ in (one, other)}
        if len(places) >= max(_FEWEST_LINE_NUMBERS, share * len(rows)):
            return places
    return set()


def _without_numbers(rows: list[Row], places: set[int]) -> list[Row]:
    """A row that held its number starts where the nearest text does, since its own indent is not known."""
    margin = min((row.left for place, row in enumerate(rows) if place not in places), default=0.0)
    kept = []
    for place, row in enumerate(rows):
        if place not in places:
            kept.append(row)
        elif rest := row.text.partition(" ")[2]:
            kept.append(replace(row, text=rest, left=max(row.left, margin)))
    return kept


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
    """The pieces of a scan's row may come with those of the next row between them."""
    joined: list[Row] = []
    for row in rows:
        recent = range(len(joined) - 1, max(len(joined) - (_REACH if row.placed else 1), 0) - 1, -1)
        if (place := next((each for each in recent if _goes_on(joined[each], row)), None)) is None:
            joined.append(row)
        else:
            last = joined[place]
            size = max(last, row, key=lambda each: len(each.text)).size
            joined[place] = replace(last, text=f"{last.text} {row.text}", right=row.right, size=size)
    return joined


def _goes_on(last: Row, row: Row) -> bool:
    if not row.placed:
        return bool(_LONE_LABEL.fullmatch(last.text))
    if abs(row.bottom - last.bottom) > row.em / 2 or len(last.text) > _LONGEST_ROW:
        return False
    if not -0.5 < (row.left - last.right) / row.em < (_WIDEST_TAB if row.size < 7 else _WIDEST_SPACE):
        return False
    return min(len(last.text), len(row.text)) < _LETTERS_OF_A_COLUMN or row.size < 7
