"""Lines and regions for the formats that hold paragraphs and leave the typesetting to a program."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import groupby
from typing import NamedTuple

from engine.reading.cleaning import clean
from engine.reading.document import Box, Line, rounded
from engine.reading.excerpts import stressed

HEAD_CHARACTERS, TAIL_CHARACTERS = 100_000, 20_000  # what is read of a page of no fixed size
PAGE_BREAK = math.inf
USUAL_SIZE = 11.0
_LEADING = 1.25
_CHARACTER_WIDTH = 0.48  # of the font size
_DISPLAY_SIZE, _LONGEST_DISPLAYED = 14, 120
_MOST_VALUES, _LONGEST_VALUE = 200, 10_000
_BREAKS = re.compile("([\n\f])")


class Face(NamedTuple):
    size: float = 0.0
    bold: bool = False
    italic: bool = False
    hidden: bool = False


Run = tuple[str, Face]  # its text has "\n" for a line break and "\f" for a page break
Block = tuple[Line, ...]
Item = Block | float  # a number is empty space, in points


def paragraph(runs: Iterable[Run], heading: int = 0) -> list[Item]:
    """A line for each line break, in the type of most of its text. An empty line parts two blocks."""
    items: list[Item] = []
    block: list[Line] = []
    for pieces, end in _broken(runs):
        if line := _line(pieces, heading):
            block.append(line)
        if block and (not line or end != "\n"):
            items.append(tuple(block))
            block = []
        if end == "\f":
            items.append(PAGE_BREAK)
        elif not line:
            items.append(USUAL_SIZE * _LEADING)
    return items


def emphasised(runs: Sequence[Run]) -> Iterator[str]:
    """A paragraph's bold and italic passages, unless their whole line is so."""
    if len(runs) < 2 or not any(face.bold or face.italic for _, face in runs):
        return
    for pieces, _ in _broken(runs):
        faces = [face for text, face in pieces if text.strip()]
        bold, italic = all(face.bold for face in faces), all(face.italic for face in faces)
        yield from stressed([(text, face.bold > bold or face.italic > italic) for text, face in pieces])


def _broken(runs: Iterable[Run]) -> Iterator[tuple[list[Run], str]]:
    pieces: list[Run] = []
    for text, face in runs:
        for piece in () if face.hidden else _BREAKS.split(text):
            if piece in ("\n", "\f"):
                yield pieces, piece
                pieces = []
            else:
                pieces.append((piece, face))
    yield pieces, ""


def _line(runs: Sequence[Run], heading: int) -> Line | None:
    if not (text := clean("".join(piece for piece, _ in runs))):
        return None
    lengths: Counter[Face] = Counter()
    for piece, face in runs:
        lengths[face] += len(piece.strip())
    face = max(lengths, key=lengths.__getitem__)
    return Line(text, size=face.size, bold=face.bold, italic=face.italic, heading=heading)


def table_row(cells: Sequence[Sequence[Item]]) -> list[Item]:
    """One line, unless the table only lays out paragraphs, as on many covers."""
    items = [item for cell in cells for item in cell]
    turned: list[Item] = [PAGE_BREAK] * (PAGE_BREAK in items)  # each cell notes the same break
    contents = [lines for cell in cells if (lines := lines_of(cell))]
    sizes = {lines[0].size for lines in contents}
    displayed = len(sizes) > 1 and max(sizes) >= _DISPLAY_SIZE
    if len(contents) < 2 or displayed or any(len(lines) > 1 for lines in contents):
        return turned + [item for item in items if item != PAGE_BREAK] * bool(contents)
    runs = [(f"{line.text} ", Face(line.size, line.bold, line.italic)) for (line,) in contents]
    return turned + paragraph(runs)


def lines_of(items: Iterable[Item]) -> tuple[Line, ...]:
    """With their regions. A title is often typed as several paragraphs, which then make one region."""
    lines: list[Line] = []
    region, last = -1, None
    for item in items:
        if isinstance(item, tuple):
            region += not (last and _is_one_display(last, item[0]))
            lines += (replace(line, region=region) for line in item)
        last = item[-1] if isinstance(item, tuple) else None
    return tuple(lines)


def _is_one_display(upper: Line, lower: Line) -> bool:
    alike = (upper.size, upper.bold, upper.italic, upper.heading) == (
        lower.size,
        lower.bold,
        lower.italic,
        lower.heading,
    )
    displayed = upper.size >= _DISPLAY_SIZE or (upper.bold and upper.size > 0)
    return alike and displayed and max(len(upper.text), len(lower.text)) <= _LONGEST_DISPLAYED


def height(line: Line, width: float) -> float:
    """About what the line takes up once it is wrapped."""
    size = line.size or USUAL_SIZE
    return math.ceil(len(line.text) * size * _CHARACTER_WIDTH / max(width, 1)) * size * _LEADING


def placed(items: Sequence[Item], frame: Box | None) -> list[Item]:
    """A slide gives the box of each frame, and each line gets a strip of it, from the top down."""
    if frame is None:
        return list(items)
    left, top, right, bottom = frame
    lines = lines_of(items)
    squeeze = min(1, max(bottom - top, 1) / max(sum(height(line, right - left) for line in lines), 1))
    boxed = []
    for line in lines:
        foot = top + squeeze * height(line, right - left)
        boxed.append(replace(line, box=rounded((left, top, right, foot))))
        top = foot
    return [each for _, block in groupby(boxed, lambda line: line.region) for each in (tuple(block), 0.0)]


def ends(lines: Sequence[Line], *, whole: bool) -> tuple[Line, ...]:
    """The head and the tail of a page that may be as long as a book."""
    if whole or sum(len(line.text) for line in lines) <= HEAD_CHARACTERS + TAIL_CHARACTERS:
        return tuple(lines)
    head = _within(lines, HEAD_CHARACTERS) or [replace(lines[0], text=lines[0].text[:HEAD_CHARACTERS].rstrip())]
    return (*head, *reversed(_within(reversed(lines[len(head) :]), TAIL_CHARACTERS)))


def _within(lines: Iterable[Line], room: int) -> list[Line]:
    kept = []
    for line in lines:
        if (room := room - len(line.text)) < 0:
            break
        kept.append(line)
    return kept


def gathered(pairs: Iterable[tuple[str | None, str | None]]) -> dict[str, tuple[str, ...]]:
    """Names and values as a Document's properties."""
    found = defaultdict(list)
    for name, content in pairs:
        if name and (value := clean((content or "")[:_LONGEST_VALUE])):
            found[clean(name).lower()].append(value)
    return {name: tuple(values[:_MOST_VALUES]) for name, values in found.items()}
