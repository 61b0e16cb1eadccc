"""A page as tables are looked for on it: pieces of text, rules, and what no table runs into."""

import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from itertools import pairwise

from engine.entities.body import Body
from engine.entities.drawn import Drawn
from engine.entities.tables.edges import Rule, merged
from engine.entities.tables.pieces import Piece, pieces_of
from engine.reading.document import Box, Line

MOST_LINES, MOST_RULES = 6000, 4000  # of a page; the longest rules of each direction are kept
_BREAK_IN_A_RULE, _BREAK_IN_A_SHADE = 3.0, 1.5  # points
_FULL_LINE = 0.88  # of the usual width
_FEWEST_WORDS_OF_PROSE = 5
_SMALL_WORD = re.compile(" [a-z]{2}")


@dataclass(frozen=True, slots=True)
class Sheet:
    width: float
    height: float
    pieces: list[Piece]
    rules: list[Rule]  # horizontal
    walls: list[Rule]  # vertical
    shades: list[Rule]  # the tops and bottoms of what is shaded
    measure: float  # the usual width of a line of the document's prose
    captions: list[Box] = field(default_factory=list)
    turn: int = 0  # degrees clockwise from the Page, for a table that lies on its side

    def within(self, box: Box) -> list[Piece]:
        return [each for each in self.pieces if box[0] <= each.x <= box[2] and box[1] <= each.y <= box[3]]

    def upside_down(self) -> "Sheet":
        """Mirrored, so that a table above its caption can be looked for below it."""
        return replace(
            self,
            pieces=[each._replace(top=-each.bottom, bottom=-each.top) for each in self.pieces],
            rules=[Rule(-at, start, end) for at, start, end in reversed(self.rules)],
            walls=[Rule(at, -end, -start) for at, start, end in self.walls],
            shades=[Rule(-at, start, end) for at, start, end in reversed(self.shades)],
            captions=[mirrored(box) for box in self.captions],
        )


def mirrored(box: Box) -> Box:
    return box[0], -box[3], box[2], -box[1]


def prose_of(body: Body) -> tuple[float, float]:
    """The usual size of its type and width of its lines. Most of the text of a report may be in its tables."""
    lines = [line for page in body.pages for line in page.lines if len(_SMALL_WORD.findall(line.text)) > 3]
    sizes = Counter(round(line.size * 2) / 2 for line in lines)
    size = max(sizes, key=sizes.__getitem__, default=body.size)
    widths = Counter(round((x.box[2] - x.box[0]) / 10) for x in lines if x.box and abs(x.size - size) < 1)
    width = max(widths, key=lambda width: widths[width - 1] + 2 * widths[width] + widths[width + 1], default=50)
    return size, 10.0 * width


def sheet_of(lines: Iterable[Line], drawn: Drawn, sides: tuple[float, float], size: float, measure: float) -> Sheet:
    """`size` and `measure` are those of the document's prose."""
    level = [line for line in lines if line.box and not line.turned][:MOST_LINES]
    across = [Rule((top + bottom) / 2, left, right) for left, top, right, bottom in drawn.horizontal]
    across += [Rule((box[1] + box[3]) / 2, box[0], box[2]) for line in level if (box := line.box) and _is_typed(line)]
    down = (Rule((left + right) / 2, top, bottom) for left, top, right, bottom in drawn.vertical)
    shades = (Rule(at, left, right) for left, top, right, bottom in drawn.shades for at in (top, bottom))
    walls = _tidied(down, _BREAK_IN_A_RULE)
    pieces = pieces_of([(line, _is_prose(line, size, measure)) for line in level if not _is_typed(line)], walls)
    rules = _tidied(across, _BREAK_IN_A_RULE)
    return Sheet(*sides, pieces, rules, walls, _tidied(shades, _BREAK_IN_A_SHADE), measure)


def _tidied(rules: Iterable[Rule], gap: float) -> list[Rule]:
    return merged(sorted(rules, key=lambda rule: -rule.length)[:MOST_RULES], gap)


def _is_typed(line: Line) -> bool:
    """It is a rule made on a typewriter."""
    return len(line.text) > 20 and not line.text.strip("-_=—–+| ")


def _is_prose(line: Line, size: float, measure: float) -> bool:
    if not line.box or line.box[2] - line.box[0] < _FULL_LINE * measure or line.size < 0.93 * size:
        return False
    boxes = [word.box for word in line.words if word.box]
    gaps = sorted(after[0] - before[2] for before, after in pairwise(boxes))
    worded = sum(word.text[:2].isalpha() for word in line.words)
    if (
        worded < max(_FEWEST_WORDS_OF_PROSE, 0.4 * len(boxes))
        or not (gaps and _SMALL_WORD.search(line.text))
        or "...." in line.text
    ):
        return False
    return gaps[-1] < gaps[len(gaps) // 2] + 0.9 * line.size
