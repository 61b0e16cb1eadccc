"""The lines of pseudocode under a caption, or over it."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise, takewhile

from engine.entities.captions import Caption
from engine.entities.captions.extent import PSEUDOCODE
from engine.entities.captions.labels import read_label
from engine.entities.captions.sheet import PROSE_LETTERS, Row, Sheet, shared_width
from engine.reading.document import Box, Line, Page, enclosing, rounded

MOST_LINES = 150  # on one page
_DEEPEST_INDENT = 40  # spaces
_RULE_NEAR = 14  # points from a caption to its rule
_BLANK_LINE = 1.2  # in font sizes
_CODE = re.compile(r"←|:=|<-|=|^(?:\d{1,3}[:.]? )?(?i:for|while|if|else|end|return|repeat|until|do|foreach)\b")
_LINE_NUMBER = re.compile(r"\d{1,3}[:.)]?")


@dataclass(frozen=True, slots=True)
class Pseudocode:
    lines: tuple[str, ...] = ()
    box: Box | None = None


def pseudocode_of(caption: Caption, page: Page, rules: Sequence[Box]) -> Pseudocode:
    """`rules` are the page's horizontal ones."""
    if (box := caption.box) is None:
        return Pseudocode(_in_flow(caption, page.lines))
    sheet = Sheet(page, (line for line in page.lines if not line.turned), numbered=True)
    across = [rule for rule in rules if shared_width(rule, box) > 0.8 * (box[2] - box[0])]
    frame = min(
        (rule for rule in across if _apart(rule, box) < _RULE_NEAR), key=lambda rule: _apart(rule, box), default=None
    )
    span = frame or _column(sheet, box)
    edges = [rule[1] for rule in across if frame and abs(rule[0] - frame[0]) + abs(rule[2] - frame[2]) < 10]
    below, above = (_side(sheet, box, span, edges, downwards=way) for way in (True, False))
    levels = above if _likeness(above) > _likeness(below) + 0.2 else below
    if not levels:
        return Pseudocode()
    return Pseudocode(_indented(levels), rounded(enclosing(row.box for level in levels for row in level)))


def _apart(rule: Box, box: Box) -> float:
    return max(rule[1] - box[3], box[1] - rule[3])


def _column(sheet: Sheet, caption: Box) -> Box:
    prose = [row.box for row in sheet.rows if len(row.text) > PROSE_LETTERS and shared_width(row.box, caption) > 0]
    if not prose:
        return 0, 0, sheet.page.width, 0
    lefts, rights = sorted(box[0] for box in prose), sorted((box[2] for box in prose), reverse=True)
    return enclosing((caption, (lefts[len(prose) // 4], 0, rights[len(prose) // 4], 0)))


def _side(sheet: Sheet, caption: Box, span: Box, edges: list[float], *, downwards: bool) -> list[list[Row]]:
    """The printed lines on one side of the caption, up to the closing rule or else to where the text goes on."""
    way, start = (1, caption[3]) if downwards else (-1, caption[1])
    inside = (row for row in sheet.rows if span[0] - 2 * row.size < row.box[0] < span[2] - 1)
    rows = [row for row in inside if way * (row.middle - start) > 0]
    levels = _levels(rows)[::way][:MOST_LINES]
    levels = list(takewhile(lambda level: not _is_caption(level), levels))
    if not levels:
        return []
    closing = sorted(way * edge for edge in edges if way * (edge - levels[0][0].middle) > 0)
    if closing:
        ruled = _to_closing_rule(levels, closing, way)
        if len(_to_text(ruled, span, way, blank=3 * _BLANK_LINE)) == len(ruled):
            return ruled[::way]
    return _to_text(levels, span, way, blank=_BLANK_LINE)[::way]


def _to_closing_rule(levels: list[list[Row]], closing: list[float], way: int) -> list[list[Row]]:
    """A rule may also part the input and output from the steps."""
    count = sum(way * level[0].middle < closing[0] for level in levels)
    if closing[1:] and count < len(levels) and re.match(r"1[:.]? |(?i:begin)\b", _text(levels[count])):
        count = sum(way * level[0].middle < closing[1] for level in levels) if way > 0 else count
    return levels[:count]


def _to_text(levels: list[list[Row]], span: Box, way: int, *, blank: float) -> list[list[Row]]:
    for count, (last, level) in enumerate(pairwise(levels), 1):
        one, other = (enclosing(row.box for row in each) for each in (last, level)[::way])
        gap, text = (other[1] - one[3]) / max(row.size for row in last + level), _text(level)
        is_prose = len(text) > PROSE_LETTERS and level[0].box[0] < span[0] + 2 * level[0].size and not _is_code(text)
        is_step = PSEUDOCODE.match(text) or _text(last).endswith(":")
        if gap > blank * (2.5 if is_step else 1) or (is_prose and not is_step and gap > blank / 2):
            return levels[:count]
    return levels


def _levels(rows: list[Row]) -> list[list[Row]]:
    """Each printed line with its indices and exponents, from the top down."""
    levels: list[list[Row]] = []
    for row in sorted(rows, key=lambda row: row.middle):
        main = max(levels[-1], key=lambda each: (round(each.size), len(each.text))) if levels else None
        if main and row.middle - main.middle < 0.62 * max(main.size, row.size) and len(levels[-1]) < MOST_LINES:
            levels[-1].append(row)
        else:
            levels.append([row])
    return [sorted(level, key=lambda row: row.box[0]) for level in levels]


def _indented(levels: list[list[Row]]) -> tuple[str, ...]:
    """Numbers of lines stand in a column of their own."""
    parts = [_number_and_rest(level) for level in levels]
    width = max(len(number) for number, _, _ in parts)
    margin = min(left for number, left, _ in parts if number or not width)
    pitch = max(row.size for row in levels[0]) * 0.6
    lines = []
    for number, left, text in parts:
        spaces = min(round((left - margin) / pitch), _DEEPEST_INDENT)
        column = f"{number:>{width}} " if number or (width and spaces >= 0) else ""
        lines.append(f"{column}{' ' * spaces}{text}".rstrip().replace("\0", ""))
    return tuple(lines)


def _number_and_rest(level: list[Row]) -> tuple[str, float, str]:
    words = [word for row in level for word in row.lines[0].words]
    number = words.pop(0).text if len(words) > 1 and _LINE_NUMBER.fullmatch(words[0].text) else ""
    return number, (words[0].box or level[0].box)[0], " ".join(word.text for word in words)


def _in_flow(caption: Caption, lines: tuple[Line, ...]) -> tuple[str, ...]:
    start = next((place for place, line in enumerate(lines) if line is caption.lines[-1]), len(lines)) + 1
    after = (line.text for line in takewhile(lambda line: not line.heading, lines[start : start + MOST_LINES]))
    code = takewhile(lambda text: not read_label(text) and (_is_code(text) or len(text) < 2 * PROSE_LETTERS), after)
    return tuple(text.replace("\0", "") for text in code)


def _likeness(levels: list[list[Row]]) -> float:
    return sum(_is_code(_text(level)) for level in levels) / (len(levels) + 1)


def _is_code(text: str) -> bool:
    return bool(PSEUDOCODE.match(text) or _CODE.search(text))


def _is_caption(level: list[Row]) -> bool:
    label = read_label(level[0].text)
    return bool(label and (label.mark == ":" or level[0].text[label.end : label.end + 1].isupper()))


def _text(level: list[Row]) -> str:
    return " ".join(row.text for row in level)
