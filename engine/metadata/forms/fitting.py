"""Choosing the form that a page's labels fit best."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import combinations

from engine.metadata.forms.labels import Finder, Label
from engine.metadata.forms.model import Cell, Form
from engine.metadata.forms.tokens import Token

_FEWEST_LABELS = 5
_LEAST_WEIGHT = 45


@dataclass(frozen=True, slots=True)
class Fit:
    form: Form
    labels: list[Label]
    printed: list[Label]
    agreement: float  # of the labels' places with the form's grid, from 0 to 1
    weight: float

    @property
    def likeness(self) -> float:
        """Where the labels were misread, so were the values."""
        return sum(label.likeness for label in self.labels) / max(len(self.labels), 1)


def best_fit(finder: Finder, forms: Sequence[Form]) -> Fit | None:
    letters = "".join(token.letters for token in finder.tokens)
    fits = [fit(finder, form) for form in forms]
    best = max(fits, key=lambda each: each.weight + 2 * any(sign in letters for sign in each.form.signs), default=None)
    if not best or len(best.labels) < min(_FEWEST_LABELS, len(best.form.cells)):
        return None
    if best.weight < _LEAST_WEIGHT * min(len(best.form.cells) / 15, 1):
        return None
    return replace(best, labels=[*best.labels, *_borrowed(best, fits)])


def fit(finder: Finder, form: Form) -> Fit:
    printed = [label for label in finder.candidates(form.printed) if label.likeness > 0.8]
    chosen = _settled([*finder.candidates(form.cells), *printed], set())
    labels, printed = [each for each in chosen if each.cell.key], [each for each in chosen if not each.cell.key]
    agreement = _agreement(labels) if finder.placed else 0
    marks = {label.cell: label.weight for label in reversed(printed)}
    weight = sum(label.weight for label in labels) + sum(marks.values()) + 10 * agreement
    return Fit(form, labels, printed, agreement, weight)


def _settled(candidates: Iterable[Label], taken: set[Token]) -> list[Label]:
    """The strongest claims: a word is in one label, and a cell has one label."""
    chosen: list[Label] = []
    cells: set[Cell] = set()
    for label in sorted(candidates, key=lambda label: (-label.weight, label.tokens[0].index)):
        if label.cell not in cells and taken.isdisjoint(label.tokens):
            chosen.append(label)
            taken.update(label.tokens)
            if label.cell.key:
                cells.add(label.cell)
    return chosen


def _borrowed(best: Fit, fits: Sequence[Fit]) -> list[Label]:
    """Agencies mix revisions and forms, so another form's numbered label also starts a cell."""
    taken = {token for label in (*best.labels, *best.printed) for token in label.tokens}
    fields = {label.cell.field for label in best.labels}
    clear = (label for each in fits for label in each.labels if label.likeness > 0.9 and label.tokens[0].number)
    return [
        replace(
            label, cell=replace(label.cell, area=None, field=None if label.cell.field in fields else label.cell.field)
        )
        for label in _settled(clear, taken)
    ]


def _agreement(labels: Sequence[Label]) -> float:
    """The share of the cells that start in one row of the grid that also do so on the page."""
    rows = [(label, label.cell.area.rows.start) for label in labels if label.cell.area]
    level = [
        abs(one.box[1] - other.box[1]) < 3 * one.size and abs(one.box[0] - other.box[0]) > 2 * one.size
        for (one, row), (other, other_row) in combinations(rows, 2)
        if row == other_row
    ]
    return sum(level) / len(level) if level else 0
