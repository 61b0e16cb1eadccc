"""Where two long sequences of words differ, in about linear time where they have anything in common."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from rapidfuzz.distance import Indel, Levenshtein

_ANCHOR = 5  # words
_MOST_CELLS_EXACT = 10**8  # a longest common subsequence keeps a bit for each pair of words
_MOST_CELLS = 5 * 10**10  # some seconds; beyond it, a stretch with no anchor counts as replaced whole
_BY_CHANCE = 3  # so many equal words between two longer changes are no sign of a common text


class Edit(NamedTuple):
    """The words from `start` to `end` became those from `new_start` to `new_end`."""

    start: int
    end: int
    new_start: int
    new_end: int

    @property
    def size(self) -> int:
        return max(self.end - self.start, self.new_end - self.new_start)


def edits_between(old: list[int], new: list[int]) -> list[Edit]:
    edits: list[Edit] = []
    for edit in (each for gap in _gaps(old, new) for each in _within(gap, old, new)):
        while edits and edit.start - edits[-1].end <= min(_BY_CHANCE, edits[-1].size - 1, edit.size - 1):
            last = edits.pop()
            edit = Edit(last.start, edit.end, last.new_start, edit.new_end)
        edits.append(edit)
    return edits


def _gaps(old: list[int], new: list[int]) -> Iterator[Edit]:
    """The stretches between anchors: runs of words that occur once in each text, and in the same order."""
    theirs = _unique_runs(new)
    pairs = [(place, theirs[run]) for run, place in _unique_runs(old).items() if run in theirs]
    start = new_start = 0
    for end, new_end in (*_longest_rising(pairs), (len(old), len(new))):
        if end > start or new_end > new_start:
            yield Edit(start, end, new_start, new_end)
        start, new_start = end + 1, new_end + 1


def _unique_runs(words: list[int]) -> dict[tuple[int, ...], int]:
    runs = list(zip(*(words[start:] for start in range(_ANCHOR)), strict=False))
    counts = Counter(runs)
    return {run: place for place, run in enumerate(runs) if counts[run] == 1}


def _longest_rising(pairs: list[tuple[int, int]]) -> list[tuple[int, int]]:
    """By patience sorting. They already rise in their first place."""
    tops, lengths = list[int](), list[int]()
    for _, place in pairs:
        pile = bisect_left(tops, place)
        tops[pile : pile + 1] = [place]
        lengths.append(pile + 1)
    chain = list[tuple[int, int]]()
    for pair, length in zip(reversed(pairs), reversed(lengths), strict=True):
        if length == len(tops) - len(chain):
            chain.append(pair)
    return chain[::-1]


def _within(gap: Edit, old: list[int], new: list[int]) -> Iterator[Edit]:
    start, end, new_start, new_end = gap
    while start < end and new_start < new_end and old[start] == new[new_start]:
        start, new_start = start + 1, new_start + 1
    while start < end and new_start < new_end and old[end - 1] == new[new_end - 1]:
        end, new_end = end - 1, new_end - 1
    ours, theirs = old[start:end], new[new_start:new_end]
    cells = len(ours) * len(theirs)
    if not cells or cells > _MOST_CELLS or (cells > _MOST_CELLS_EXACT and _are_unrelated(ours, theirs)):
        yield from [Edit(start, end, new_start, new_end)] if ours or theirs else []
        return
    if cells <= _MOST_CELLS_EXACT:
        steps = Indel.opcodes(ours, theirs)
    else:  # a repetitive text. With a hint, this searches a widening band, in little memory.
        steps = Levenshtein.opcodes(ours, theirs, score_hint=64)
    for step in steps:
        if step.tag != "equal":
            yield Edit(
                start + step.src_start, start + step.src_end, new_start + step.dest_start, new_start + step.dest_end
            )


def _are_unrelated(ours: list[int], theirs: list[int]) -> bool:
    one, other = (set(zip(*(each[start:] for start in range(_ANCHOR)), strict=False)) for each in (ours, theirs))
    return len(one & other) < 0.01 * min(len(one), len(other))
