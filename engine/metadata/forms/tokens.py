"""A page's words, levelled, with what is needed to find labels among them."""

import math
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from statistics import median

from engine.metadata.vocabulary import squeezed
from engine.reading.document import Box, Line, Word

MOST_WORDS = 4_000
WIDE_GAP = 0.9  # in font sizes: more than a space
_LONGEST_WORD = 150
_SMALLEST_SIZE = 6
_WIDENING = 0.4
_NOWHERE = (0.0, 0.0, 0.0, 0.0)
_RULE = re.compile(r"[|_=~¦│─-╿\[\]{}\\+—–-]{2,}|[|_=~¦│─-╿\[\]{}\\]")
_RULE_AT_EDGE = "|_¦│"
_NUMBER = re.compile(r"\W?(?:([\dIlSOZB!?]{1,2})([a-fA-F])?[.,:)]?|([a-fA-F])[.,])")
_JOINED_NUMBER = re.compile(r"\W?\d\d?[a-f]?[.,](?=[A-Z][A-Za-z])|[a-f]\.(?=[A-Z]{3})")
_AS_DIGITS = str.maketrans("Il!SOZB", "1115028")


@dataclass(frozen=True, slots=True, eq=False)
class Token:
    index: int  # in reading order
    line: int
    text: str
    letters: str  # squeezed
    number: str | None  # what it says, if it could be a cell's number
    box: Box  # as it would be on a level page
    size: float
    gap: float  # from the word before, in font sizes; infinite at the start of a line
    attached: bool  # no space parts it from the word before, as where the type changes within a word
    word: Word

    @property
    def middle(self) -> float:
        return (self.box[1] + self.box[3]) / 2


def tokenised(lines: Sequence[Line]) -> list[Token]:
    level = [line for line in lines if not line.turned]
    lines = level if len(level) >= len(lines) / 4 else lines
    slope = _slope(lines)
    found: list[Token] = []
    for count, line in enumerate(lines):
        end = 0
        words = list(_words(line))
        for word, box in zip(words, _boxes(words), strict=True):
            box, size = _levelled(box, slope), max(word.size or line.size, _SMALLEST_SIZE)
            gap = (box[0] - found[-1].box[2]) / size if found and found[-1].line == count else math.inf
            attached = end > 0 and line.text.startswith(word.text, end)
            if (start := line.text.find(word.text, end)) >= 0:
                end = start + len(word.text)
            letters, number = squeezed(word.text), _number(word.text)
            found.append(Token(len(found), count, word.text, letters, number, box, size, gap, attached, word))
            if len(found) == MOST_WORDS:
                return found
    return found


def _words(line: Line) -> Iterator[Word]:
    """Without the form's rules, which OCR reads as marks."""
    for word in line.words:
        text = word.text[:_LONGEST_WORD].strip(_RULE_AT_EDGE)
        if number := _JOINED_NUMBER.match(text):
            yield from _parted(word, text, number.end())
        elif text and not _RULE.fullmatch(text):
            yield word if text == word.text else replace(word, text=text)


def _parted(word: Word, text: str, at: int) -> Iterator[Word]:
    left, top, right, bottom = word.box or _NOWHERE
    cut = left + (right - left) * at / len(text)
    yield replace(word, text=text[:at], box=word.box and (left, top, cut, bottom))
    yield replace(word, text=text[at:], box=word.box and (cut, top, right, bottom))


def _boxes(words: Sequence[Word]) -> list[Box]:
    """Old OCR layers set words too narrow, so that every space looks like a gap between columns."""
    boxes = [word.box or _NOWHERE for word in words]
    gaps = [following[0] - box[2] for box, following in pairwise(boxes)]
    if not gaps or min(gaps) < 0.65 * max(words[0].size, 4):
        return boxes
    return [
        (left, top, right + min(_WIDENING * (right - left), 0.8 * gap), bottom)
        for (left, top, right, bottom), gap in zip(boxes, [*gaps, 0], strict=True)
    ]


def _number(text: str) -> str | None:
    found = _NUMBER.fullmatch(text)
    if not found or text.isalpha():
        return None
    return (found[1] or "").translate(_AS_DIGITS) + (found[2] or found[3] or "").lower()


def _slope(lines: Sequence[Line]) -> float:
    ends = [(line.measured[0].box, line.measured[-1].box) for line in lines if len(line.measured) > 4]
    slopes = [
        (last[1] + last[3] - first[1] - first[3]) / (last[0] + last[2] - first[0] - first[2])
        for first, last in ends
        if first and last and last[0] - first[2] > 120
    ]
    return median(slopes) if len(slopes) > 2 else 0


def _levelled(box: Box, slope: float) -> Box:
    left, top, right, bottom = box
    across, down = slope * top, -slope * left
    return left + across, top + down, right + across, bottom + down
