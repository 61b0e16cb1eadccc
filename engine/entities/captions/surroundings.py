"""What stands around a line that starts with a label."""

import re

from engine.entities.captions.sheet import PROSE_LETTERS, Row, Sheet, shared_width
from engine.reading.document import Box, enclosing

_LEADS_ON = re.compile(
    r"(?:\b(?:in|of|see|to|and|from|by|with|on|as|also|the|at|or|cf\.|e\.g\.,?|en|la|el|ver|y"
    r"|[Ss]upplementa(?:ry|l)|Appendix|In|See|From)|[(,;]|file \d+:)$"
)
_SENTENCE_END = re.compile(r"[.?!:][\"”’)\]]?\d{0,3}$")
_LEADERS = re.compile(r"(?:[.·…_] ?){4}\W{0,3}(?:[A-Z]{0,2}-?\d[\d-]{0,5}|[ivx]{1,5})$|(?:\. ?){8}")
_PAGE_NUMBER = re.compile(r"(?:[A-Z]{1,2}-|\d{1,2}-)?\d{1,3}|[ivx]{1,5}")
_LIST_HEADING = re.compile(
    r"(?i)(?:(?:list|table|index|lista|[ií]ndice) (?:of|de) )(?:figur|tabl|illustr|cuadros|contents|algor).{0,30}"
    r"|contents|contenido"
)
_NEAR = 70  # points from a caption to its picture or its cells
_ROOM = 110  # points free of text that a picture takes


def leads_on(text: str) -> bool:
    """Whether a sentence that has come this far could go on with "Table 2"."""
    return bool(_LEADS_ON.search(text[-30:]))


def ends_sentence(text: str) -> bool:
    return bool(_SENTENCE_END.search(text[-8:]))


def text_before(sheet: Sheet, row: Row) -> str | None:
    """The line of running text that comes straight before it, in the same paragraph."""
    if piece := sheet.before(row):
        return piece.text if len(piece.text.split()) > 1 or piece.text.islower() else None
    wide = Row(row.lines, row.text, (*row.box[:2], row.box[2] + 8 * row.size * sheet.is_scan, row.box[3]), row.size)
    pieces = sheet.above(wide, 2.9 * row.size)
    if not pieces:
        return None
    last = sheet.whole(pieces[0])
    if len(last.text) < PROSE_LETTERS or abs(last.size - row.size) > (0.3 if sheet.is_scan else 0.06) * row.size:
        return None
    earlier = sheet.above(last, 2.9 * row.size)
    spacing = last.box[3] - earlier[0].box[3] if earlier else 1.3 * row.size
    is_close = row.box[3] - last.box[3] < max(spacing, 1.1 * row.size) + 0.3 * row.size
    return last.text if abs(last.box[0] - row.box[0]) < 5 * row.size and (is_close or leads_on(last.text)) else None


def has_list_heading(sheet: Sheet) -> bool:
    return any(_LIST_HEADING.fullmatch(row.text) for row in sheet.rows)


def has_leaders(text: str) -> bool:
    return bool(_LEADERS.search(text[-300:]))


def ends_in_page_number(sheet: Sheet, rows: list[Row]) -> bool:
    beside = [piece.text for piece in sheet.level_with(rows[-1]) if piece.box[0] >= rows[-1].box[2]]
    return bool(_PAGE_NUMBER.fullmatch(" ".join([rows[-1].text, *beside[:2]]).rsplit(" ", 1)[-1].lstrip(".")))


def has_picture(sheet: Sheet, rows: list[Row]) -> bool:
    """A raster close by, or else room for a drawing above."""
    box = enclosing(row.box for row in rows)
    if not sheet.is_scan and any(_is_picture_of(box, picture) for picture in sheet.page.pictures):
        return True
    above = sheet.between(box[1] - _ROOM, box[1])
    is_free = not any(len(row.text) > 1.5 * PROSE_LETTERS and shared_width(row.box, box) > 0 for row in above)
    return is_free and box[1] > _ROOM + _NEAR


def _is_picture_of(caption: Box, picture: Box) -> bool:
    apart = max(picture[1] - caption[3], caption[1] - picture[3])
    return apart < _NEAR and shared_width(caption, picture) > 0 and picture[3] - picture[1] > _NEAR


def has_cells(sheet: Sheet, rows: list[Row]) -> bool:
    """Short lines side by side, under it or over it."""
    left, top, right, bottom = enclosing(row.box for row in rows)
    for near in (sheet.between(bottom, bottom + _NEAR), sheet.between(top - _NEAR, top)):
        short = [row for row in near if len(row.text) < PROSE_LETTERS and left - 150 < row.box[0] < right + 150]
        if len(short) - len({round(row.box[3] / 4) for row in short}) >= 3:
            return True
    return False
