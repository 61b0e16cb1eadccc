"""Finding where labels are printed, with their numbers."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

from rapidfuzz import fuzz, process

from engine.metadata.forms.model import Cell, Wording
from engine.metadata.forms.tokens import WIDE_GAP, Token, tokenised
from engine.metadata.forms.tracing import Tracer
from engine.reading.document import Box, Line, enclosing

_MOST_TRIES = 12
_HEAD = 10  # letters that are compared first


@dataclass(frozen=True)
class Label:
    cell: Cell
    tokens: tuple[Token, ...]  # with its number and instruction; none where only its place is known
    box: Box  # of its first line
    likeness: float = 0.0  # to the wording, from 0 to 1
    weight: float = 0.0  # as evidence, roughly in letters
    numbered: bool = False

    @cached_property
    def size(self) -> float:
        return max(self.box[3] - self.box[1], 5)


class Finder:
    """Forms share most of their wordings, so each is sought once on a page."""

    def __init__(self, lines: Sequence[Line]) -> None:
        self.tokens = tokens = tokenised(lines)
        self.placed = all(line.box for line in lines)
        self._starts = [token for token in tokens if self._may_start(token)]
        self._tracer = Tracer(tokens, self._starts, placed=self.placed)
        self._heads = [self._letters_from(token) for token in self._starts]
        self._numbered: dict[str, list[Token]] = {}
        for token in self._starts:
            if (before := self._before(token)) and before.number:
                self._numbered.setdefault(before.number, []).append(token)
        self._alike: dict[str, list[Token]] = {}

    def candidates(self, cells: Iterable[Cell]) -> Iterator[Label]:
        for cell in cells:
            numbered = self._numbered.get(cell.number, [])[:_MOST_TRIES]
            for wording in cell.wordings:
                for start in dict.fromkeys([*self._like(wording.label[:_HEAD]), *numbered]):
                    if label := self._label(cell, wording, start):
                        yield label

    def _may_start(self, token: Token) -> bool:
        if not token.letters or (token.number and len(token.letters) < 3):
            return False
        last = self.tokens[token.index - 1]
        if token.gap > WIDE_GAP:
            return not token.text.islower() or last.number is not None
        restyled = abs(last.size - token.size) > 1 or last.word.bold != token.word.bold
        after_mark = len(last.text) <= 3 and last.gap > WIDE_GAP
        return last.number is not None or ((after_mark or restyled) and not token.text.islower())

    def _letters_from(self, token: Token) -> str:
        return "".join(each.letters for each in self._tracer.rest_of_line(token, _HEAD))[:_HEAD]

    def _like(self, head: str) -> list[Token]:
        if head not in self._alike:
            found = process.extract(head, self._heads, scorer=fuzz.ratio, score_cutoff=62, limit=_MOST_TRIES)
            self._alike[head] = [self._starts[index] for _, _, index in found]
        return self._alike[head]

    def _before(self, start: Token) -> Token | None:
        """The number, or what is left of it: on the same line, far to the left, or alone above."""
        last = self.tokens[start.index - 1] if start.index else None
        if last and last.line == start.line:
            return last if last.number or (len(last.text) <= 3 and last.gap > WIDE_GAP) else None
        if not self.placed:
            return last if last and last.number and last.gap > WIDE_GAP and last.text.endswith(".") else None
        near = [
            token
            for token in self._lone_numbers
            if (token.box[2] <= start.box[0] + 1 and abs(token.middle - start.middle) < 0.6 * start.size)
            or (abs(token.box[0] - start.box[0]) < start.size and 0 < start.middle - token.middle < 1.7 * start.size)
        ]
        return max(near, key=lambda token: token.box[0], default=None)

    @cached_property
    def _lone_numbers(self) -> list[Token]:
        dotted = (token for token in self.tokens if token.number and token.text.endswith((".", ",")))
        return [token for token in dotted if token.gap > WIDE_GAP and self._ends_phrase(token)]

    def _ends_phrase(self, token: Token) -> bool:
        following = self.tokens[token.index + 1 : token.index + 2]
        return not following or following[0].gap > WIDE_GAP or following[0].number is not None

    def _label(self, cell: Cell, wording: Wording, start: Token) -> Label | None:
        trace = self._tracer.trace(wording, start)
        if trace.likeness < 0.5:
            return None
        number, agrees = self._number(cell, start)
        last = trace.tokens[-1]
        stands_apart = self._ends_phrase(last) or last.text.endswith(":") or any(each.number for each in number)
        least = 0.55 if agrees else 0.8 if len(wording.label) > 12 else 0.88
        if trace.likeness < least or not (agrees or stands_apart or len(wording.label) > 16):
            return None
        weight = trace.weight + (4 if agrees else 0.5 if number else 0)
        first_line = [
            start,
            *(each for each in (*number, *trace.tokens) if each.middle < start.middle + start.size / 2),
        ]
        return Label(
            cell, (*number, *trace.tokens), enclosing(each.box for each in first_line), trace.likeness, weight, agrees
        )

    def _number(self, cell: Cell, start: Token) -> tuple[tuple[Token, ...], bool]:
        """The tokens of the number before a label, and whether it is the cell's own."""
        before = self._before(start)
        if before is None:
            return (), False
        earlier = self.tokens[before.index - 1]
        if before.number and before.gap < WIDE_GAP and earlier.letters + before.number == cell.number:
            return (earlier, before), True
        if before.number and before.number in (cell.number, cell.number.lstrip("0123456789")):
            return (before,), True
        is_its_own = start.gap < 3 and (before.gap > WIDE_GAP or not before.text.isdigit())
        return (before,) if is_its_own else (), False
