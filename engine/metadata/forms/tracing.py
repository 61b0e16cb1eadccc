"""Following a wording from its first word, though it be misread, wrapped or run into its neighbours."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import takewhile
from operator import itemgetter

from rapidfuzz import fuzz
from rapidfuzz.distance import LCSseq

from engine.metadata.forms.model import Wording
from engine.metadata.forms.tokens import WIDE_GAP, Token

_CHANCE = 0.55  # a word belongs to a label if more than this share of its letters go on with it
_LONGEST_REMARK = 40  # words
_LONGEST_GARBLE = 10


@dataclass(frozen=True, slots=True)
class Trace:
    """The words that spell out a wording."""

    tokens: tuple[Token, ...]
    likeness: float
    weight: float


class Tracer:
    def __init__(self, tokens: Sequence[Token], starts: Iterable[Token], *, placed: bool) -> None:
        self._tokens, self._placed = tokens, placed
        openers = (token for token in tokens if token.gap > WIDE_GAP or token.number)
        self._stretch_starts = sorted({*openers, *starts}, key=lambda token: (token.box[0], token.index))
        self._traces: dict[tuple[Token, Wording], Trace] = {}
        self._sequels: dict[tuple[Token, Token], list[Token]] = {}

    def trace(self, wording: Wording, start: Token) -> Trace:
        if (found := self._traces.get((start, wording))) is None:
            found = self._traces[start, wording] = self._trace(wording, start)
        return found

    def rest_of_line(self, token: Token, most: int) -> Iterator[Token]:
        return (each for each in self._tokens[token.index : token.index + most] if each.line == token.line)

    def _trace(self, wording: Wording, start: Token) -> Trace:
        words = self._spell(wording.label, [], [start])
        letters = _letters(words)
        likeness, weight = fuzz.ratio(letters, wording.label) / 100, _gain(letters, wording.label)
        if likeness < 0.5:
            return Trace((), 0, 0)
        remark = self._spell(wording.remark, words, self._following(words))
        if remark and (remark[0].text.startswith("(") or fuzz.ratio(_letters(remark), wording.remark) > 70):
            words, weight = words + remark, weight + min(_gain(_letters(remark), wording.remark), 8) / 2
        rest = self._bracketed(words) or self._garbled(words, wording.label + (wording.remark if remark else ""))
        return Trace((*words, *rest), likeness, weight * likeness)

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
        length, line = 0, list(self.rest_of_line(start, len(text)))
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
            after = [each for each in self._tokens[last.index + 1 : last.index + 2] if each.gap < 9 or not self._placed]
            if self._placed:
                after += _next_to(first, last, self._stretch_starts)
            self._sequels[first, last] = after
        return [each for each in self._sequels[first, last] if each not in words]

    def _bracketed(self, words: Sequence[Token]) -> Sequence[Token]:
        """The rest of an open bracket, or an instruction that the form's file does not list, and any colon."""
        last, text = words[-1], " ".join(token.text for token in words)
        rest = list(self.rest_of_line(last, _LONGEST_REMARK))[1:]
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
        rest = list(
            takewhile(lambda each: each.gap < WIDE_GAP, self._tokens[last.index + 1 : last.index + _LONGEST_GARBLE])
        )
        is_alike = all(abs(each.size - last.size) < 1 and not re.search(r"\d\d", each.text) for each in rest)
        return rest if self._placed and is_alike and len(letters + _letters(rest)) <= len(text) + 1 else ()


def _next_to(first: Token, last: Token, tokens: Sequence[Token]) -> list[Token]:
    """Of tokens from left to right: the nearest on the right of a label, then those under it, line by line."""
    size, low, high = last.size, last.box[1] - last.size, last.box[3] + 2 * last.size
    near = [((each.middle - last.middle) / size, each) for each in tokens if low < each.box[1] < high]
    right = [each for drop, each in near if abs(drop) < 0.5 and -2 < (each.box[0] - last.box[2]) / size < 15]
    left, end = first.box[0] - 4 * size, max(last.box[2], first.box[2])
    under = [(round(drop), each) for drop, each in near if 0.5 <= drop < 2.2 and left < each.box[0] < end]
    return [*[each for each in right if each is not last][:1], *(each for _, each in sorted(under, key=itemgetter(0)))]


def _letters(tokens: Iterable[Token]) -> str:
    return "".join(token.letters for token in tokens)


def _gain(letters: str, text: str) -> float:
    """Grows with each word that goes on with the text, and falls with any other."""
    return LCSseq.similarity(letters, text[: len(letters) + 3]) - _CHANCE * len(letters)
