"""Words as Tesseract saw them, and the choice between two looks at one page."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from engine.reading.cleaning import clean
from engine.reading.document import Box, enclosing

_LEAST_FOR_A_FIND = 0.65


@dataclass(frozen=True, slots=True)
class Sighting:
    text: str
    box: Box  # in pixels
    confidence: float

    @property
    def letters(self) -> int:
        return sum(map(str.isalnum, self.text))


@dataclass(slots=True)
class Row:
    words: list[Sighting]
    paragraph: tuple[str, ...] | None  # None for what only the second look found

    @property
    def box(self) -> Box:
        return enclosing(word.box for word in self.words)


def parse_rows(table: str, scale: float = 1.0) -> list[Row]:
    """From Tesseract's TSV, for an image that was scaled by `scale`."""
    lines = defaultdict(list)
    for row in table.splitlines()[1:]:
        cells = row.split("\t")
        if len(cells) == 12 and (text := clean(cells[11])):
            left, top, width, height = (int(cell) / scale for cell in cells[6:10])
            box = (left, top, left + width, top + height)
            lines[tuple(cells[2:5])].append(Sighting(text, box, max(float(cells[10]), 0) / 100))
    return [Row(words, place[:2]) for place, words in lines.items()]


def words_of(rows: Iterable[Row]) -> list[Sighting]:
    return [word for row in rows for word in row.words]


def confidence(words: Sequence[Sighting]) -> float:
    """The mean, by letter."""
    return sum(word.confidence * len(word.text) for word in words) / max(sum(len(word.text) for word in words), 1)


def merge(rows: list[Row], second_look: list[Row]) -> list[Row]:
    """Each word as it was read with more confidence, and what only the second look found in its place."""
    rows = [Row(list(row.words), row.paragraph) for row in rows]
    for again in second_look:
        box = again.box
        near = [row for row in rows if row.words and _level(row.box, box)]
        found = []
        for old, new in _rivals(words_of(near), again.words):
            if not old:
                found += new
            elif _is_better(new, old):
                _replace(near, old, new)
        _add(rows, near, _credible(found))
    return [row for row in rows if row.words]


def _credible(found: list[Sighting]) -> list[Sighting]:
    """Those that are sure enough, and all that stand between two such."""
    sure = [index for index, word in enumerate(found) if word.confidence >= _LEAST_FOR_A_FIND and word.letters]
    return found[sure[0] : sure[-1] + 1] if sure else []


def _rivals(old: list[Sighting], new: list[Sighting]) -> list[tuple[list[Sighting], list[Sighting]]]:
    """The readings of each stretch of ink. One look may see two words where the other sees one."""
    groups: list[tuple[list[Sighting], list[Sighting]]] = []
    for word in new:
        covered = [other for other in old if _level(word.box, other.box) and _overlap(word.box, other.box, 0) > 0.3]
        if groups and any(other in groups[-1][0] for other in covered):
            groups[-1][0].extend([other for other in covered if other not in groups[-1][0]])
            groups[-1][1].append(word)
        else:
            groups.append((covered, [word]))
    return groups


def _is_better(new: list[Sighting], old: list[Sighting]) -> bool:
    """A look that sees only part of a word is often very sure of that part."""
    letters = sum(word.letters for word in old)
    lost = letters - sum(word.letters for word in new)
    if lost > max(1, letters / 4):
        return False
    return confidence(new) > confidence(old) + 0.02 + 0.15 * (lost > 0) + 0.25 * (len(new) > len(old))


def _replace(rows: list[Row], old: list[Sighting], new: list[Sighting]) -> None:
    for row in rows:
        kept = [word for word in row.words if word not in old]
        if len(kept) < len(row.words):
            row.words, new = sorted(kept + new, key=lambda word: word.box[0]), []


def _add(rows: list[Row], near: list[Row], found: list[Sighting]) -> None:
    for word in found:
        if beside := next((row for row in near if row.words and _adjoins(row, word)), None):
            beside.words = sorted([*beside.words, word], key=lambda word: word.box[0])
        else:
            near.append(Row([word], None))
            rows.insert(_place(rows, word.box), near[-1])


def _adjoins(row: Row, word: Sighting) -> bool:
    (left, top, right, bottom), box = row.box, word.box
    return _level(row.box, box) and max(left - box[2], box[0] - right) < 2 * (bottom - top)


def _place(rows: list[Row], box: Box) -> int:
    """In reading order: after the nearest row above, in the same column if there is one."""
    above = [(index, row.box) for index, row in enumerate(rows) if row.words and row.box[1] < box[3]]
    in_column = [(index, other) for index, other in above if _overlap(box, other, 0) > 0 or _level(box, other)]
    if not above:
        return 0
    place, last = max(in_column or above, key=lambda each: each[1][1])
    for index, other in above:  # and after any shorter rows that lie between the two
        if index == place + 1 and other[1] >= last[1]:
            place, last = index, other
    return place + 1


def _level(one: Box, other: Box) -> bool:
    return _overlap(one, other, 1) > 0.5


def _overlap(one: Box, other: Box, axis: int) -> float:
    """Along x (0) or y (1), as a share of the shorter."""
    (start, end), (other_start, other_end) = one[axis::2], other[axis::2]
    return (min(end, other_end) - max(start, other_start)) / max(min(end - start, other_end - other_start), 1)
