"""Every line that starts with a label, with what speaks for and against its being a caption."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import islice, pairwise

from engine.entities.body import Body
from engine.entities.captions import surroundings
from engine.entities.captions.extent import rows_of_caption
from engine.entities.captions.labels import Label, points_to_legend, read_label
from engine.entities.captions.sheet import PROSE_LETTERS, Row, Sheet
from engine.metadata.values.hyphenation import unbroken
from engine.reading.document import Line, Page

_MOST_CANDIDATES = 5000
_MOST_ON_A_PAGE = 80
_LONGEST_TEXT = 5000
_FEWEST_LISTED = 3  # entries that make a page a list, with those whose page numbers were not found
_MOST_PLAIN_LINES, _LONGEST_PLAIN_LINE = 12, 130
_HINT = re.compile(r"(?i)f ?[il1í] ?[gq9]|t ?a ?[bh]|cuadro|lgorit|alg\.|procedure|pseudo|\d: ")
_WORD_ALONE = re.compile(r"(?i)(?:fig(?:ure|\.)?|table|algorithm)")


@dataclass(slots=True)
class Candidate:
    label: Label
    text: str
    page: int
    lines: tuple[Line, ...]
    is_bare: bool  # its label has the line to itself
    before: str | None = None  # the running text that it follows without a break
    is_led_to: bool = False  # the column or page before it ends in "shown in", or the like
    in_other_type: bool = False  # than the running text
    is_scanned: bool = False
    is_placed: bool = False  # beside a picture, or the cells of a table
    is_listed: bool = False  # in a list of figures or tables
    follows_label: bool = False  # with nothing between it and the candidate before

    @property
    def is_bold(self) -> bool:
        return not self.is_scanned and (self.lines[0].words[0].bold or self.lines[0].heading > 0)


def candidates_of(body: Body) -> list[Candidate]:
    # The whole pages, because "Table 1", "Table 2" and "Table 3" at the top of three pages pass for a running head.
    pages = zip(body.document.pages, body.pages, strict=True)
    found = list(islice((each for page, kept in pages for each in _on_page(page, kept, body.size)), _MOST_CANDIDATES))
    text = (line for page in body.pages for line in page.lines if abs(line.size - body.size) < 0.3)
    led_to = {
        id(line) for last, line in pairwise(text) if last.region != line.region and surroundings.leads_on(last.text)
    }
    for each in found:
        each.is_led_to = id(each.lines[0]) in led_to
    return found


def _on_page(page: Page, kept: Page, body_size: float) -> Iterator[Candidate]:
    if not any(line.box for line in page.lines):
        yield from _in_flow(page)
    elif _HINT.search(page.text):
        in_body = set(map(id, kept.lines))
        lines = [line for line in page.lines if line.text and (id(line) in in_body or read_label(line.text))]
        level = list(_on_sheet(Sheet(page, (line for line in lines if not line.turned)), body_size))
        is_list = sum(each.is_listed for each in level) >= _FEWEST_LISTED
        yield from (replace(each, is_listed=True) if is_list and each.follows_label else each for each in level)
        if turned := [line for line in lines if line.turned]:
            yield from _on_sheet(Sheet(page, turned, turn_of(turned)), body_size)


def turn_of(lines: list[Line]) -> int:
    """Degrees clockwise that make turned lines level. Those that read up the page follow one another rightwards."""
    lefts = [line.box[0] for line in lines if line.box]
    steps = [later - earlier for earlier, later in pairwise(lefts) if 4 < abs(later - earlier) < 30]
    return 270 if sum(step < 0 for step in steps) > 2 * sum(step > 0 for step in steps) else 90


def _on_sheet(sheet: Sheet, body_size: float) -> Iterator[Candidate]:
    has_heading = surroundings.has_list_heading(sheet)
    last: Row | None = None
    pieces = (row for row in sheet.rows if read_label(row.text) or _WORD_ALONE.fullmatch(row.text))
    for piece in islice(pieces, _MOST_ON_A_PAGE):
        own = read_label(piece.text)
        first = sheet.whole(piece, reach=0 if own and own.end < len(piece.text) else 8)
        if not (label := read_label(first.text)):
            continue
        rows = rows_of_caption(sheet, first, label, body_size)
        found = _candidate(label, [row.text for row in rows], sheet.page, [x for row in rows for x in row.lines])
        found.before, found.is_scanned = surroundings.text_before(sheet, first), sheet.is_scan
        found.in_other_type = bool(sheet.turn) or (not sheet.is_scan and abs(first.size - body_size) > 0.4)
        found.is_placed = (surroundings.has_picture if label.kind == "figure" else surroundings.has_cells)(sheet, rows)
        found.follows_label = last is not None and 0 < first.box[1] - last.box[1] < 3.5 * first.size
        found.is_listed = any(
            surroundings.has_leaders(row.text) for row in (*rows, *sheet.below(rows[-1], 1.5 * first.size))
        ) or (has_heading and surroundings.ends_in_page_number(sheet, rows))
        last = rows[-1]
        yield found


def _in_flow(page: Page) -> Iterator[Candidate]:
    """Where there are no boxes, a line is a whole paragraph, or else a line of plain text."""
    lines, end = page.lines, -1
    for place, line in enumerate(lines):
        if label := read_label(line.text):
            own = _flowing(lines[place : place + _MOST_PLAIN_LINES], label)
            found = _candidate(label, [each.text for each in own], page, own)
            if (
                place
                and lines[place - 1].region == line.region
                and PROSE_LETTERS < len(lines[place - 1].text) < _LONGEST_PLAIN_LINE
            ):
                found.before = lines[place - 1].text
            found.is_listed, found.follows_label = surroundings.has_leaders(found.text), place == end
            end = place + len(own)
            yield found


def _flowing(lines: tuple[Line, ...], label: Label) -> list[Line]:
    own = [lines[0]]
    for line in lines[1:]:
        is_title = len(own) == 1 and label.end >= len(own[0].text) and len(line.text) < 300
        is_broken_off = line.region == own[-1].region and line.text[:1].islower()
        if read_label(line.text) or not (is_title or is_broken_off):
            break
        own.append(line)
    return own


def _candidate(label: Label, texts: list[str], page: Page, lines: list[Line]) -> Candidate:
    rest = texts[0][label.end : _LONGEST_TEXT]
    text = (
        ""
        if points_to_legend(rest)
        else unbroken("\n".join([rest, *texts[1:]])[:_LONGEST_TEXT].split("\n")).replace("\0", "")
    )
    return Candidate(label, text, page.number, tuple(lines), is_bare=not (rest and text))
