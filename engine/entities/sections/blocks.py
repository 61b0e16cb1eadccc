"""The text as blocks: lines that follow one another in one paragraph and one kind of type."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import accumulate, pairwise

from engine.entities.body import Body
from engine.entities.captions import find_captions
from engine.entities.captions.sheet import is_scan
from engine.metadata.values.hyphenation import unbroken
from engine.reading.document import Box, Line, Page, enclosing

SENTENCE_END = re.compile(r"[.?!:][\"”’)\]]?(?: ?\[[\d,– -]{1,30}\]|\d[\d,–]{0,11})?$")
_LINES_AT_ONCE = 200  # mending hyphens takes quadratic time, and a text file may have no blank line
_SCANNED_SIZE, _WIDEST_SCANNED_SPACE = 10, 50  # points
_FULL_LINE = 35  # letters
_LONGEST_HEADING_LINE = 90
_RUN_IN = re.compile(r"((?i:abstract|acknowledge?ments?))(?: ?[.:—–-] ?| (?=\w+ [a-z]))(?=[A-Z].{10})")
_SUBSECTION = re.compile(r"(?:\d{1,2}|[A-H])(?:\.\d{1,2}){1,3}\.? [A-Z]")
_NUMBER_ALONE = re.compile(r"(?:\d{1,2}(?:\.\d{1,2}){0,3}|[IVX]{1,4}|[A-H](?:\.\d{1,2})?)\.?(?: \|)?")


@dataclass(frozen=True)
class Block:
    page: int
    lines: tuple[Line, ...]
    is_caption: bool = False

    @cached_property
    def text(self) -> str:
        return unbroken(line.text for line in self.lines)

    @cached_property
    def typical(self) -> Line:
        return max(self.lines, key=lambda line: len(line.text))

    @cached_property
    def reads_as_prose(self) -> bool:
        text = self.text
        if self.is_caption or self.typical.turned or sum(map(str.isalpha, text[:400])) < 0.5 * len(text[:400]):
            return False
        words = text[:400].split()
        lower = sum(word[0].islower() for word in words)
        is_sentence = bool(SENTENCE_END.search(text[-60:]))
        return (len(self.typical.text) >= _FULL_LINE or is_sentence) and lower >= max(2, 0.25 * len(words))


def blocks_of(body: Body) -> list[Block]:
    captions = {id(line) for caption in find_captions(body) for line in caption.lines}
    blocks: list[Block] = []
    for page in body.pages:
        for region in (_in_whole_rows(page, captions) if is_scan(page) else page).regions:
            for lines in _parts(region.lines, captions):
                is_caption = id(lines[0]) in captions
                if blocks and blocks[-1].page == page.number and _numbers(blocks[-1].lines, lines[0]):
                    lines = [*blocks.pop().lines, *lines]
                if run_in := _RUN_IN.match(lines[0].text):
                    blocks.append(Block(page.number, (replace(lines[0], text=run_in[1], measured=()),)))
                    lines[0] = replace(lines[0], text=lines[0].text[run_in.end() :], measured=())
                blocks.append(Block(page.number, tuple(lines), is_caption))
    return blocks


def _in_whole_rows(page: Page, captions: set[int]) -> Page:
    """The text behind a scan may have each row in pieces, and in a size that says nothing."""
    rows: list[Line] = []
    for line in page.lines:
        last = rows[-1] if rows and not {id(rows[-1]), id(line)} & captions else None
        if last and last.box and line.box and _goes_on_in_its_row(last.box, line.box):
            rows[-1] = replace(last, text=f"{last.text} {line.text}", box=enclosing((last.box, line.box)), measured=())
        else:
            rows.append(line)
    if len(rows) >= 0.8 * len(page.lines):
        return page
    regions = accumulate((not _is_next_row(last, row) for last, row in pairwise(rows)), initial=0)
    regrouped = (row if id(row) in captions else replace(row, region=at) for row, at in zip(rows, regions, strict=True))
    return replace(page, lines=tuple(regrouped))


def _goes_on_in_its_row(last: Box, box: Box) -> bool:
    return abs(last[3] - box[3]) < _SCANNED_SIZE / 3 and 0 <= box[0] - last[2] < _WIDEST_SCANNED_SPACE


def _is_next_row(last: Line, row: Line) -> bool:
    if not (last.box and row.box):
        return False
    return 0 < row.box[3] - last.box[3] < 1.6 * _SCANNED_SIZE and row.box[0] < last.box[0] + _SCANNED_SIZE


def _numbers(before: tuple[Line, ...], line: Line) -> bool:
    """A heading's number, which a wide space has made a line of its own."""
    first = before[0]
    if len(before) > 1 or not (first.box and line.box and _NUMBER_ALONE.fullmatch(first.text)):
        return False
    is_level = abs(first.box[3] - line.box[3]) < 0.4 * line.size and 0 < line.box[0] - first.box[2] < 5 * line.size
    return is_level and first.size > 0.9 * line.size and line.text[:1].isupper()


def _parts(lines: tuple[Line, ...], captions: set[int]) -> Iterator[list[Line]]:
    widest = max(len(line.text) for line in lines)
    part: list[Line] = []
    for line in lines:
        if part and (
            (id(line) in captions) != (id(part[-1]) in captions)
            or line.heading
            or part[-1].heading
            or len(part) >= _LINES_AT_ONCE
            or (id(line) not in captions and _may_head(part, line, widest))
        ):
            yield part
            part = []
        part.append(line)
    yield part


def _may_head(part: list[Line], line: Line, widest: int) -> bool:
    """Whether a heading that is set close to its text may end or begin here."""
    last = part[-1]
    if not (line.text[:1].isupper() or line.text[:1].isdigit()):
        return False
    if len(part) <= 2 and last.bold and line.bold and _SUBSECTION.match(line.text):
        return True
    if len(part) <= 2 and last.italic and not line.italic and len(last.text) < _LONGEST_HEADING_LINE:
        return all(each.italic for each in part)
    if len(part) == 1 and " " not in last.text and line.size < last.size - 0.4:
        return True
    is_short = len(last.text) < 0.7 * widest and widest >= _FULL_LINE
    if len(part) == 1 and is_short and not last.text.endswith((",", "-")):
        return not (last.bold and line.bold) and not (last.text.isupper() and line.text.isupper())
    return len(line.text) < 0.7 * widest and bool(SENTENCE_END.search(last.text)) and line.text[-1].isalpha()
