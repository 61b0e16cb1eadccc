"""Sharing a page's words among the cells whose labels were found."""

import math
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby, pairwise
from statistics import fmean

from rapidfuzz import fuzz

from engine.metadata.forms.labels import Label
from engine.metadata.forms.tokens import Token
from engine.reading.document import Box, enclosing

Phrase = list[Token]

_COLUMN_GAP = 2.2  # font sizes
_POOR_READING = 0.45
_WORDED = re.compile(r"[^\W\d]{4}|\S*\d\d")  # as stamps and handwriting seldom are, once read by OCR


@dataclass(frozen=True, slots=True)
class Entry:
    """What was typed in a cell."""

    label: Label
    page: int
    text: str  # a tab stands for a wide gap
    box: Box | None
    confidence: float


def entry(label: Label, page: int, rows: Sequence[Sequence[Phrase]]) -> Entry:
    words = [token.word for row in rows for phrase in row for token in phrase]
    boxes = [word.box for word in words if word.box]
    confidence = fmean(word.confidence for word in words) if words else 1
    return Entry(label, page, "\n".join(map(_text, rows)), enclosing(boxes) if boxes else None, confidence)


def by_place(tokens: Sequence[Token], labels: Sequence[Label], page: int) -> list[Entry]:
    """A cell reaches from its label to the next one on the right and the next one below."""
    taken = {token for label in labels for token in label.tokens}
    cells = [label for label in labels if label.cell.key]
    lowest_first = sorted(labels, key=lambda label: -label.box[1])
    bounds = {id(label): _bounds(label, cells) for label in labels}
    owned: dict[int, list[Phrase]] = {id(label): [] for label in labels}
    for phrase in _phrases([token for token in tokens if token not in taken], cells):
        left, top, right, bottom = enclosing(token.box for token in phrase)
        across, down = min((left + right) / 2, left + 60), (top + bottom) / 2
        if owner := next((label for label in lowest_first if _holds(bounds[id(label)], across, down)), None):
            owned[id(owner)] += [] if _is_rest_of_label(phrase, owner) else [phrase]
    return [entry(label, page, _rows(owned[id(label)])) for label in cells]


def _bounds(label: Label, cells: Sequence[Label]) -> Box:
    left, top, right, _ = label.box
    if not label.cell.key:  # the form's foot: nothing level with it or under it is a value
        return -math.inf, top, math.inf, math.inf
    lower = [each for each in cells if each.box[1] > top + 0.7 * label.size]
    under = (each.box[1] for each in lower if abs(each.box[0] - left) < 2.5 * label.size or _is_under(label, each))
    bottom = min(under, default=math.inf)
    edges = [each.box[0] for each in cells if each.box[0] > right - 2 and _is_beside(label, each, bottom)]
    if (area := label.cell.area) and area.columns.start == 0 and not any(_is_ahead(each, label) for each in cells):
        left = min(each.box[0] for each in cells)
    return left - label.size, top + 0.1 * label.size, min(edges, default=math.inf) - 2, bottom + label.size


def _is_under(label: Label, other: Label) -> bool:
    """Next below it in the grid."""
    mine, theirs = label.cell.area, other.cell.area
    return bool(mine and theirs and theirs.rows.start == mine.rows.stop and mine.columns.start in theirs.columns)


def _is_beside(label: Label, other: Label, bottom: float) -> bool:
    """For a label further right: its cell shares some of this one's height."""
    mine, theirs = label.cell.area, other.cell.area
    if other.box[1] < label.box[1] - 0.7 * label.size:
        return bool(mine and theirs and mine.rows.start in theirs.rows)
    leeway = 2 if mine and theirs and theirs.rows.start >= mine.rows.stop else 0.7
    return other.box[1] < bottom - leeway * label.size and (bottom < math.inf or _is_ahead(label, other))


def _is_ahead(label: Label, other: Label) -> bool:
    """To its left, and level with it on the page or beside it in the grid."""
    mine, theirs = label.cell.area, other.cell.area
    is_level = abs(label.box[1] - other.box[1]) < label.size
    return label.box[0] < other.box[0] and (is_level or bool(mine and theirs and theirs.rows.start in mine.rows))


def _holds(bounds: Box, across: float, down: float) -> bool:
    return bounds[0] <= across < bounds[2] and bounds[1] <= down < bounds[3]


def _phrases(tokens: Sequence[Token], cells: Sequence[Label]) -> Iterator[Phrase]:
    """Words that were typed in one go stay together, even over a rule."""
    for _, words in groupby(tokens, lambda token: token.line):
        line = list(words)
        usual = sorted(token.gap for token in line)[(len(line) - 1) // 2]
        phrases = [[line[0]]]
        for last, token in pairwise(line):
            crosses = token.gap > usual + 0.25 and any(last.box[2] < each.box[0] + 2 < token.box[2] for each in cells)
            if token.index > last.index + 1 or token.gap > 1.1 or crosses:
                phrases.append([])
            phrases[-1].append(token)
        yield from phrases


def _is_rest_of_label(phrase: Phrase, label: Label) -> bool:
    """Words of the label or its instruction that were cut off from it."""
    letters = "".join(token.letters for token in phrase)
    read = "".join(token.letters for token in label.tokens)
    if letters == label.cell.number and phrase[0].text.endswith("."):
        return True
    if len(letters) < 4 or _middle(phrase) > label.box[3] + 2.5 * label.size or fuzz.partial_ratio(letters, read) > 80:
        return False
    wordings = (each.label + each.remark for each in label.cell.wordings)
    return any(len(letters) < len(text) + 3 and fuzz.partial_ratio(letters, text) > 85 for text in wordings)


def _is_speck(phrase: Phrase) -> bool:
    letters = sum(len(token.letters) for token in phrase)
    return letters < 5 and all(token.word.confidence < _POOR_READING for token in phrase)


def _rows(phrases: Sequence[Phrase]) -> list[list[Phrase]]:
    rows: list[list[Phrase]] = []
    for phrase in sorted((each for each in phrases if not _is_speck(each)), key=_middle):
        if not rows or _middle(phrase) - _middle(rows[-1][-1]) > 0.55 * max(phrase[0].size, rows[-1][-1][0].size):
            rows.append([])
        rows[-1].append(phrase)
    kept: list[list[Phrase]] = []
    for row in rows:
        is_apart = bool(kept) and _middle(row[0]) - _middle(kept[-1][0]) > 2.2 * kept[-1][0][0].size
        if any(_WORDED.match(token.text) if is_apart else token.letters for phrase in row for token in phrase):
            kept.append(sorted(row, key=lambda phrase: phrase[0].box[0]))
    return kept


def _middle(phrase: Phrase) -> float:
    return fmean(token.middle for token in phrase)


def _text(row: Sequence[Phrase]) -> str:
    words = [token for phrase in row for token in phrase]
    return words[0].text + "".join(_space(last, token) + token.text for last, token in pairwise(words))


def _space(last: Token, token: Token) -> str:
    if token.box[0] - last.box[2] > _COLUMN_GAP * token.size:
        return "\t"
    return "" if token.attached and token.index == last.index + 1 else " "
