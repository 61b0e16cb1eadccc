"""The words that were removed and added between two texts, each in its context."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby
from typing import Literal

from engine.running_text import RunningText
from grouping.similarity.alignment import Edit, edits_between

Fate = Literal["same", "removed", "added", "moved away", "moved here"]
_CONTEXT = 12  # words on each side
_SHORTEST_MOVE = 6  # words; anything shorter may be found elsewhere by chance
_MOST_PLACES_TRIED = 8
_LONGEST_RESPACING = 8


@dataclass(frozen=True, slots=True)
class Piece:
    fate: Fate
    text: str


@dataclass(frozen=True, slots=True)
class Passage:
    pieces: tuple[Piece, ...]
    old_pages: tuple[int, ...]  # the first and the last; none if that text is empty
    new_pages: tuple[int, ...]


@dataclass(frozen=True, slots=True)
class Rewording:
    passages: tuple[Passage, ...]
    removed: int  # words
    added: int
    moved: int  # as footnotes and tables are by a reflow; they are in neither of those counts


def rewording(old: RunningText, new: RunningText) -> Rewording:
    numbers: dict[str, int] = {}
    ours, theirs = ([numbers.setdefault(key, len(numbers)) for key in text.keys] for text in (old, new))
    edits = [edit for edit in edits_between(ours, theirs) if not _is_respacing(edit, old, new)]
    old_fates, new_fates = (list[Fate](["same"]) * len(each) for each in (ours, theirs))
    for start, end, new_start, new_end in edits:
        old_fates[start:end] = list[Fate](["removed"]) * (end - start)
        new_fates[new_start:new_end] = list[Fate](["added"]) * (new_end - new_start)
    _mark_moves(ours, theirs, old_fates, new_fates)
    real = [
        edit
        for edit in edits
        if "removed" in old_fates[edit.start : edit.end] or "added" in new_fates[edit.new_start : edit.new_end]
    ]
    passages = tuple(
        Passage(
            tuple(_pieces(near, old, new, old_fates, new_fates)),
            _pages(old, near[0].start, near[-1].end),
            _pages(new, near[0].new_start, near[-1].new_end),
        )
        for near in _gathered(real)
    )
    return Rewording(passages, old_fates.count("removed"), new_fates.count("added"), new_fates.count("moved here"))


def _is_respacing(edit: Edit, old: RunningText, new: RunningText) -> bool:
    """One reading has "in formation" or "and/ or". Between digits a space does matter."""
    if edit.size > _LONGEST_RESPACING:
        return False
    was, now = "".join(old.keys[edit.start : edit.end]), "".join(new.keys[edit.new_start : edit.new_end])
    return not any(map(str.isdigit, was)) and [*filter(str.isalnum, was)] == [*filter(str.isalnum, now)] != []


def _mark_moves(ours: list[int], theirs: list[int], old_fates: list[Fate], new_fates: list[Fate]) -> None:
    def length(start: int, new_start: int) -> int:
        count, most = 0, min(len(ours) - start, len(theirs) - new_start)
        while count < most and ours[start + count] == theirs[new_start + count]:
            if old_fates[start + count] != "removed" or new_fates[new_start + count] != "added":
                break
            count += 1
        return count

    added: dict[tuple[int, ...], list[int]] = {}
    for place in range(len(theirs) - _SHORTEST_MOVE, -1, -1):
        if new_fates[place] == new_fates[place + _SHORTEST_MOVE - 1] == "added":
            added.setdefault(tuple(theirs[place : place + _SHORTEST_MOVE]), []).append(place)
    for start in range(len(ours)):
        places = added.get(tuple(ours[start : start + _SHORTEST_MOVE])) if old_fates[start] == "removed" else None
        while places and new_fates[places[-1]] != "added":
            places.pop()
        if places:
            count, place = max((length(start, each), each) for each in places[-_MOST_PLACES_TRIED:])
            if count >= _SHORTEST_MOVE:
                old_fates[start : start + count] = list[Fate](["moved away"]) * count
                new_fates[place : place + count] = list[Fate](["moved here"]) * count


def _gathered(edits: list[Edit]) -> list[list[Edit]]:
    groups: list[list[Edit]] = []
    for edit in edits:
        if groups and edit.start - groups[-1][-1].end <= 2 * _CONTEXT:
            groups[-1].append(edit)
        else:
            groups.append([edit])
    return groups


def _pieces(
    edits: list[Edit], old: RunningText, new: RunningText, old_fates: list[Fate], new_fates: list[Fate]
) -> Iterator[Piece]:
    place = max(edits[0].start - _CONTEXT, 0)
    for edit in edits:
        if place < edit.start:
            yield Piece("same", " ".join(old.words[place : edit.start]))
        for text, fates, start, end in ((old, old_fates, *edit[:2]), (new, new_fates, *edit[2:])):
            for fate, places in groupby(range(start, end), fates.__getitem__):
                yield Piece(fate, " ".join(text.words[each] for each in places))
        place = edit.end
    if place < len(old.words):
        yield Piece("same", " ".join(old.words[place : place + _CONTEXT]))


def _pages(text: RunningText, start: int, end: int) -> tuple[int, ...]:
    if not text.pages:
        return ()
    return text.pages[min(start, len(text.pages) - 1)], text.pages[min(max(end - 1, start), len(text.pages) - 1)]
