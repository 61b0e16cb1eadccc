"""Placing the labels that OCR lost, from the form's grid and the labels that were read."""

import math
from collections.abc import Iterator, Sequence
from statistics import median

from rapidfuzz import fuzz

from engine.metadata.forms.fitting import Fit
from engine.metadata.forms.labels import Label
from engine.metadata.forms.model import Area, Cell
from engine.metadata.forms.tokens import Token

_LEAST_AGREEMENT = 0.6


def lost_labels(fit: Fit, tokens: Sequence[Token]) -> Iterator[Label]:
    if fit.agreement < _LEAST_AGREEMENT:
        return
    taken = {token for label in (*fit.labels, *fit.printed) for token in label.tokens}
    free = [token for token in tokens if token not in taken]
    found = {label.cell for label in fit.labels}
    known = [(label, label.cell.area) for label in fit.labels if label.cell.area]
    size = median(label.size for label in fit.labels)
    for cell in fit.form.cells:
        if cell.area and cell not in found and (place := _place(cell, cell.area, known, free, size)):
            left, top = place
            if not any(_covers(label, left, top) for label in fit.labels):
                yield Label(cell, _remains(cell, free, left, top, size), (left, top, left + size, top + size))


def _place(
    cell: Cell, area: Area, known: Sequence[tuple[Label, Area]], free: Sequence[Token], size: float
) -> tuple[float, float] | None:
    """Where its number stands alone; or else level with its row and in line with its column."""
    beside = [label.box[1] for label, other in known if other.rows.start == area.rows.start]
    above = [label.box[3] for label, other in known if other.rows.start < area.rows.start]
    below = [label.box[1] for label, other in known if other.rows.start > area.rows.start]
    column = sorted(
        (abs(other.rows.start - area.rows.start), label.box[0])
        for label, other in known
        if other.columns.start == area.columns.start
    )
    for token in free:
        if token.gap > 0.9 and max(above, default=0) < token.middle < min(below, default=math.inf):
            is_level = any(abs(token.box[1] - top) < size for top in beside)
            is_in_line = any(abs(token.box[0] - left) < size for _, left in column)
            if (is_level or is_in_line) and _is_trace(cell, token, free):
                return token.box[0], token.box[1]
    if beside and column and (column[0][0] <= 2 or area.columns.start == 0):
        return column[0][1], median(beside)
    return None


def _is_trace(cell: Cell, token: Token, free: Sequence[Token]) -> bool:
    """Its number, or a line that faintly resembles its label."""
    if cell.number and token.number == cell.number:
        return not token.text.isdigit()
    line = "".join(each.letters for each in free if each.line == token.line and each.index >= token.index)
    least = 45 if token.number else 65
    return any(
        fuzz.ratio(line, text) > least for each in cell.wordings for text in (each.label, each.label + each.remark)
    )


def _covers(label: Label, left: float, top: float) -> bool:
    return label.box[0] - 2 * label.size < left < label.box[2] and abs(label.box[1] - top) < label.size


def _remains(cell: Cell, free: Sequence[Token], left: float, top: float, size: float) -> tuple[Token, ...]:
    """Whatever was read where the label stands, so that it is not taken for the value."""
    letters = max((len(wording.label + wording.remark) for wording in cell.wordings), default=0)
    right = left + size * (2 + 0.7 * letters)
    return tuple(
        token for token in free if left - size < token.box[0] < right and top < token.middle < top + 0.9 * size
    )
