"""A page's text as runs: stretches of one baseline, in one size of type, with no wide gap.

Asking PDFium about every character costs six times as much as this does: it asks about the two ends and the middle of
each of PDFium's lines, and takes word by word only a line that they show to be uneven.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise
from statistics import median

from engine.reading.document import Box, enclosing
from engine.reading.pdf.characters import Characters, Style

WIDE_GAP = 0.9  # in font sizes: more than a space, and perhaps a gutter
# PDFium joins a word that is hyphenated across two lines, and marks the place with U+FFFE.
_LINE = re.compile(r"\S(?:[^\r\n\ufffe]*[^\s])?")
_WORD = re.compile(r"\S+")


@dataclass(slots=True)
class Run:
    text: str
    box: Box
    size: float
    style: Style
    spaced: bool = True  # the file has a space before it, rather than a mere end of line
    words: tuple["Run", ...] = ()  # where they are measured

    @property
    def turned(self) -> bool:
        return 5 < self.style.angle < 355


@dataclass(slots=True)
class _Word:
    text: str
    box: Box
    middle: int  # its place in the page's text


def read_runs(characters: Characters, *, measured: bool) -> list[Run]:
    runs = []
    for match in _LINE.finditer(characters.text):
        start, end = match.span()
        line = list(_runs_of_line(characters, start, end, measured))
        line[0].spaced = not characters.text.endswith("\r\n", 0, start) or characters.text.endswith(" \r\n", 0, start)
        runs += line
    return [run for run in runs if characters.frame.shows(run.box)]


def _runs_of_line(characters: Characters, start: int, end: int, measured: bool) -> Iterator[Run]:
    text, middle = characters.text[start:end], (start + end) // 2
    while characters.text[middle].isspace():
        middle -= 1
    first, last = characters.box(start), characters.box(end - 1)
    whole = _run(text, _around(first, last), characters.style(middle))
    if whole.turned or (not measured and _is_even(whole, first, last, characters, start)):
        yield whole
        return
    words = _mended([_word(characters, *match.span()) for match in _WORD.finditer(characters.text, start, end)])
    for group in _groups(words):
        typical = max(group[max(len(group) // 2 - 1, 0) : len(group) // 2 + 2], key=lambda word: len(word.text))
        box = enclosing(word.box for word in group)
        run = _run(" ".join([word.text for word in group]), box, characters.style(typical.middle))
        if measured:
            run.words = tuple(_run(word.text, word.box, characters.style(word.middle)) for word in group)
        yield run


def _run(text: str, box: Box, style: Style) -> Run:
    return Run(text, box, style.size or round(box[3] - box[1], 0), style)


def _around(first: Box, last: Box) -> Box:
    if first[1] == last[1] and first[3] == last[3] and first[0] < last[0]:
        return first[0], first[1], last[2], last[3]
    return min(first[0], last[0]), min(first[1], last[1]), max(first[2], last[2]), max(first[3], last[3])


def _is_even(whole: Run, first: Box, last: Box, characters: Characters, start: int) -> bool:
    length, size = len(whole.text), whole.size
    return length == 1 or (
        abs(first[1] - last[1]) + abs(first[3] - last[3]) < 0.35 * size
        and whole.box[3] - whole.box[1] < 1.7 * size
        and whole.box[2] - whole.box[0] < 0.62 * size * length
        and whole.text.count(" ") < 0.35 * length  # else it may be letter-spaced
        and characters.is_unbroken(start, start + length, WIDE_GAP * size)
    )


def _word(characters: Characters, start: int, end: int) -> _Word:
    text, first = characters.text[start:end], characters.box(start)
    if len(text) == 1:
        return _Word(text, first, start)
    last = characters.box(end - 1)
    if text[0] == text[1] and text[::2] == text[1::2] and _coincide(first, characters.box(start + 1)):
        text = text[::2]  # each letter has a shadow
    elif text[: len(text) // 2] * 2 == text and _coincide(first, characters.box((start + end) // 2)):
        text = text[: len(text) // 2]  # a short word and its shadow
    elif last[3] - last[1] < 0.55 * (first[3] - first[1]) and text.isalpha() and len(text) > 2:
        first = first[0], last[1], first[2], last[3]  # a drop capital
    return _Word(text, _around(first, last), (start + end) // 2)


def _coincide(one: Box, other: Box) -> bool:
    width, height = one[2] - one[0], one[3] - one[1]
    return abs(one[0] - other[0]) < 0.5 * min(width, height) and abs(one[1] - other[1]) < 0.35 * height


def _mended(words: list[_Word]) -> list[_Word]:
    """Without words that are drawn twice, and with the letters of letter-spaced words and small capitals joined."""
    mended, widest = words[:1], _letter_spacing(words)
    for last, word in pairwise(words):
        if word.text == last.text and _coincide(last.box, word.box):
            continue
        gap = word.box[0] - last.box[2]
        spaced_out = gap < widest and max(len(last.text), len(word.text)) <= 3 and "|" not in last.text + word.text
        if spaced_out or (len(last.text) == 1 and _is_small_capital(last, word, gap)):
            joined = mended[-1]
            mended[-1] = _Word(joined.text + word.text, _around(joined.box, word.box), word.middle)
        else:
            mended.append(word)
    return mended


def _letter_spacing(words: list[_Word]) -> float:
    """The widest gap within a word, if the line is set l i k e  t h i s."""
    letters = [word for word in words if len(word.text) == 1 and word.text.isalpha()]
    if len(letters) < max(4, 0.5 * len(words)) or all(a.text < b.text for a, b in pairwise(letters)):  # or an index
        return -1e9
    height = letters[0].box[3] - letters[0].box[1]
    usual = median(word.box[0] - last.box[2] for last, word in pairwise(words))
    return usual + 0.15 * height if usual < 1.2 * height else -1e9


def _is_small_capital(initial: _Word, rest: _Word, gap: float) -> bool:
    tall, short = initial.box[3] - initial.box[1], rest.box[3] - rest.box[1]
    return abs(gap) < 0.12 * short and 0.6 * tall < short < 0.92 * tall and (initial.text + rest.text).isupper()


def _groups(words: list[_Word]) -> list[list[_Word]]:
    groups = [words[:1]]
    for last, word in pairwise(words):
        (_, last_top, last_right, last_bottom), (left, top, _, bottom) = last.box, word.box
        height = min(last_bottom - last_top, bottom - top)
        level = abs(top - last_top) + abs(bottom - last_bottom) < 0.3 * height
        if level and -0.5 * height < left - last_right < 0.8 * WIDE_GAP * height:
            groups[-1].append(word)
        else:
            groups.append([word])
    return groups


def without_doubles(runs: list[Run]) -> list[Run]:
    """Text is drawn twice to give it a shadow, an outline or more weight."""
    kept, seen = [], dict[str, list[Box]]()
    for run in runs:
        earlier = seen.setdefault(run.text, [])
        if not (earlier and any(_coincide(box, run.box) for box in earlier[-50:])):
            earlier.append(run.box)
            kept.append(run)
    return kept
