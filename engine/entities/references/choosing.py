"""Choosing among the ways to split a list, by how well the pieces look like references."""

import re
from collections.abc import Sequence

from engine.entities.references.entries import Entry
from engine.entities.references.labelled import split_by_labels
from engine.entities.references.likeness import GOOD, WEAK, likeness
from engine.entities.references.row import Row
from engine.entities.references.unlabelled import split_by_layout
from engine.entities.references.worn import split_without_numbers

_CUT_SHORT = re.compile(r" [A-Za-z]+$|[,:;-]$")
_BEYOND_DOUBT = 10  # labelled entries, from the first rows on
_WEIGHT_OF_LABELS = 1.5
_CLEARLY_BETTER, _FAR_BETTER = 1.06, 1.3


def best_split(rows: Sequence[Row]) -> list[Entry]:
    """The entries of the list that the rows start with, if they do."""
    best = max(filter(_is_list, split_by_labels(rows)), key=_worth, default=[])
    is_sure = len(best) >= _BEYOND_DOUBT and any(row.text.endswith(best[0].rows[0].text) for row in rows[:5])
    if is_sure and not _has_gaps(best):
        return best
    worn = split_without_numbers(rows) if len(best) < _BEYOND_DOUBT or _has_gaps(best) else []
    best = best if is_sure else _against_layout(best, rows)
    return worn if sum(likeness(entry.rough_text) >= GOOD for entry in worn) > _FAR_BETTER * len(best) else best


def _has_gaps(entries: list[Entry]) -> bool:
    numbers = [int(entry.label) for entry in entries if entry.label and entry.label.isdecimal()]
    return bool(numbers) and len(numbers) < 0.85 * (max(numbers) - min(numbers) + 1)


def _against_layout(best: list[Entry], rows: Sequence[Row]) -> list[Entry]:
    worth = _worth(best) * _WEIGHT_OF_LABELS
    for entries in filter(_is_list, split_by_layout(rows)):
        if not best or _worth(entries) > worth * (_FAR_BETTER if _hangs(best) else _CLEARLY_BETTER):
            best, worth = entries, _worth(entries)
    return best


def _hangs(entries: list[Entry]) -> bool:
    """Such indents say more than wording can."""
    hanging = sum(entry.hangs and likeness(entry.rough_text) >= GOOD for entry in entries)
    return not entries[0].label and hanging >= max(len(entries) / 2, 3)


def _worth(entries: list[Entry]) -> float:
    """Two entries taken for one count once, and half of one counts for little or less."""
    return sum(likeness(entry.rough_text) - _cost(entry) for entry in entries)


def _cost(entry: Entry) -> float:
    if entry.label:
        return 0.1
    return 0.85 if _CUT_SHORT.search(entry.rough_text[-20:]) else 0.45


def _is_list(entries: list[Entry]) -> bool:
    likes = [likeness(entry.rough_text) for entry in entries]
    best = max(likes, default=0.0)
    return sum(like >= WEAK for like in likes) >= len(likes) / 2 and best >= (0.5 if len(likes) > 2 else GOOD)
