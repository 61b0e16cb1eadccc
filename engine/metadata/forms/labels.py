"""Finding where a wording is printed, though it be misread, wrapped or run into its neighbours."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import takewhile

from rapidfuzz import fuzz, process
from rapidfuzz.distance import LCSseq

from engine.metadata.forms.model import Cell, Wording
from engine.metadata.forms.tokens import WIDE_GAP, Token, tokenised
from engine.reading.document import Box, Line, enclosing

_HEAD = 10  # letters that are compared first
_CHANCE = 0.55  # a word belongs to a label if more than this share of its letters go on with it
_LONGEST_REMARK = 40  # words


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


@dataclass(frozen=True, slots=True)
class _Run:
    """The words that spell out a wording."""

    tokens: tuple[Token, ...]
    likeness: float
    weight: float


class Finder:
    """Forms share most of their wordings, so each is sought once on a page."""

    def __init__(self, lines: Sequence[Line]) -> None:
        self.tokens = tokens = tokenised(lines)
        self.placed = all(line.box for line in lines)
        self._openers = [token for token in tokens if token.gap > WIDE_GAP or token.number]
        self._starts = [token for token in tokens if self._may_start(token)]
        self._heads = [self._letters_from(token) for token in self._starts]
        self._numbered: dict[str | None, list[Token]] = {}
        for token in self._starts:
            self._numbered.setdefault((before := self._before(token)) and before.number, []).append(token)
        self._alike: dict[str, list[Token]] = {}
        self._runs: dict[tuple[Token, Wording], _Run] = {}
        self._sequels: dict[tuple[Token, Token], list[Token]] = {}

    def candidates(self, cells: Iterable[Cell]) -> Iterator[Label]:
        for cell in cells:
            for wording in cell.wordings:
                for start in dict.fromkeys([*self._like(wording.label[:_HEAD]), *self._numbered.get(cell.number, ())]):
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
        return "".join(each.letters for each in self._rest_of_line(token, _HEAD))[:_HEAD]

    def _rest_of_line(self, token: Token, most: int) -> Iterator[Token]:
        return (each for each in self.tokens[token.index : token.index + most] if each.line == token.line)

    def _like(self, head: str) -> list[Token]:
        if head not in self._alike:
            found = process.extract(head, self._heads, scorer=fuzz.ratio, score_cutoff=62, limit=12)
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
        dotted = (token for token in self._openers if token.number and token.text.endswith((".", ",")))
        return [token for token in dotted if token.gap > WIDE_GAP and self._ends_phrase(token)]

    def _ends_phrase(self, token: Token) -> bool:
        following = self.tokens[token.index + 1 : token.index + 2]
        return not following or following[0].gap > WIDE_GAP or following[0].number is not None

    def _label(self, cell: Cell, wording: Wording, start: Token) -> Label | None:
        if (run := self._runs.get((start, wording))) is None:
            run = self._runs[start, wording] = self._run(wording, start)
        if run.likeness < 0.5:
            return None
        number, agrees = self._number(cell, start)
        last = run.tokens[-1]
        stands_apart = self._ends_phrase(last) or last.text.endswith(":") or any(each.number for each in number)
        least = 0.55 if agrees else 0.8 if len(wording.label) > 12 else 0.88
        if run.likeness < least or not (agrees or stands_apart or len(wording.label) > 16):
            return None
        weight = run.weight + (4 if agrees else 0.5 if number else 0)
        first_line = [start, *(each for each in (*number, *run.tokens) if each.middle < start.middle + start.size / 2)]
        return Label(
            cell, (*number, *run.tokens), enclosing(each.box for each in first_line), run.likeness, weight, agrees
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

    def _run(self, wording: Wording, start: Token) -> _Run:
        words = self._spell(wording.label, [], [start])
        letters = _letters(words)
        likeness, weight = fuzz.ratio(letters, wording.label) / 100, _gain(letters, wording.label)
        if likeness < 0.5:
            return _Run((), 0, 0)
        remark = self._spell(wording.remark, words, self._following(words))
        if remark and (remark[0].text.startswith("(") or fuzz.ratio(_letters(remark), wording.remark) > 70):
            words, weight = words + remark, weight + min(_gain(_letters(remark), wording.remark), 8) / 2
        rest = self._bracketed(words) or self._garbled(words, wording.label + (wording.remark if remark else ""))
        return _Run((*words, *rest), likeness, weight * likeness)

    def _spell(self, text: str, before: list[Token], starts: list[Token]) -> list[Token]:
        """The words that best go on with a text, from one of `starts`, a stretch of a line at a time."""
        words: list[Token] = []
        while len(letters := _letters(words)) < len(text) - 1:
            stretches = (self._stretch(text, letters, start) for start in starts)
            least = 0.15 if words else 0
            stretch = next((each for gain, each in stretches if gain > least * len(_letters(each))), None)
            if stretch is None:
                break
            words += stretch
            starts = self._following(before + words)
        return words

    def _stretch(self, text: str, letters: str, start: Token) -> tuple[float, list[Token]]:
        base = best = _gain(letters, text)
        length, line = 0, list(self._rest_of_line(start, len(text)))
        for count, token in enumerate(line, 1):
            letters += token.letters
            if len(letters) > len(text) + 6 or (count > 1 and token.gap > 2.5):
                break
            if (gain := _gain(letters, text)) > best:
                best, length = gain, count
        return best - base, line[:length]

    def _following(self, words: Sequence[Token]) -> list[Token]:
        """Where a label may go on: with the next word, further to the right, or on the line below."""
        first, last = words[0], words[-1]
        if (first, last) not in self._sequels:
            after = [each for each in self.tokens[last.index + 1 : last.index + 2] if each.gap < 9 or not self.placed]
            if self.placed:
                near = (each for each in self._openers_near(last) if _goes_on(first, last, each))
                after += sorted(near, key=lambda each: (round((each.middle - last.middle) / last.size), each.box[0]))
            self._sequels[first, last] = after
        return [each for each in self._sequels[first, last] if each not in words]

    def _openers_near(self, last: Token) -> Iterator[Token]:
        low, high = last.middle - last.size, last.middle + 2.2 * last.size
        return (token for middle, token in self._by_height if low < middle < high)

    @cached_property
    def _by_height(self) -> list[tuple[float, Token]]:
        return [(token.middle, token) for token in dict.fromkeys([*self._openers, *self._starts])]

    def _bracketed(self, words: Sequence[Token]) -> Sequence[Token]:
        """The rest of an open bracket, or an instruction that the form's file does not list, and any colon."""
        last, text = words[-1], " ".join(token.text for token in words)
        rest = list(self._rest_of_line(last, _LONGEST_REMARK))[1:]
        is_open = text.rfind(" (") > text.rfind(")")
        if rest and rest[0].gap < 2 and (is_open or rest[0].text.startswith("(")):
            for count, token in enumerate(rest, 1):
                if token.gap > 2:
                    break
                if ")" in token.text:
                    return rest[:count]
        return rest[:1] if rest and not rest[0].letters and rest[0].gap < WIDE_GAP else ()

    def _garbled(self, words: Sequence[Token], text: str) -> Sequence[Token]:
        """The end of a misread label: what runs on in its type and is no longer than the letters that are missing."""
        last, letters = words[-1], _letters(words)
        if (text.startswith(letters) and len(text) - len(letters) > 3) or last.text.endswith(":"):
            return ()
        rest = list(takewhile(lambda each: each.gap < WIDE_GAP, self.tokens[last.index + 1 : last.index + _HEAD]))
        is_alike = all(abs(each.size - last.size) < 1 and not re.search(r"\d\d", each.text) for each in rest)
        return rest if self.placed and is_alike and len(letters + _letters(rest)) <= len(text) + 1 else ()


def _goes_on(first: Token, last: Token, token: Token) -> bool:
    drop = (token.middle - last.middle) / last.size
    if drop < 0.5:
        return drop > -0.5 and -2 < (token.box[0] - last.box[2]) / last.size < 15
    return first.box[0] - 4 * last.size < token.box[0] < max(last.box[2], first.box[2])


def _letters(tokens: Iterable[Token]) -> str:
    return "".join(token.letters for token in tokens)


def _gain(letters: str, text: str) -> float:
    """Grows with each word that goes on with the text, and falls with any other."""
    return LCSseq.similarity(letters, text[: len(letters) + 3]) - _CHANCE * len(letters)
