"""Placing the labels that OCR lost, from the form's grid and the labels that were read."""

import math
from collections.abc import Iterator, Sequence
from itertools import accumulate, takewhile
from statistics import median

from rapidfuzz import fuzz

from engine.metadata.forms.fitting import Fit
from engine.metadata.forms.labels import Label
from engine.metadata.forms.model import NEVER_EMPTY, Area, Cell
from engine.metadata.forms.tokens import WIDE_GAP, Token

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
    """Where a trace of it was read; or level with its row and in line with its column; or where room was left."""
    row = area.rows.start
    beside = [label.box[1] for label, other in known if other.rows.start == row]
    above = max((label.box[3] for label, other in known if other.rows.start < row), default=0)
    below = min((label.box[1] for label, other in known if other.rows.start > row), default=math.inf)
    column = [(label.box[0], other.rows) for label, other in known if other.columns.start == area.columns.start]
    between = [token for token in free if above < token.middle < below]
    for token in (each for each in between if each.gap > WIDE_GAP):
        is_level = any(abs(token.box[1] - top) < size for top in beside)
        if (is_level or any(abs(token.box[0] - left) < size for left, _ in column)) and _is_trace(cell, token, between):
            return token.box[0], token.box[1]
    if not column:
        return None
    left, nearest = min(column, key=lambda each: abs(each[1].start - row))
    if beside:
        return (left, median(beside)) if abs(nearest.start - row) <= 2 or area.columns.start == 0 else None
    has_neighbours = sum(rows.stop == row or rows.start == area.rows.stop for _, rows in column) == 2
    if cell.field in NEVER_EMPTY and has_neighbours:
        return _in_widest_gap([token for token in between if token.box[0] < left + 20 * size], left, above, size)
    return None


def _in_widest_gap(tokens: Sequence[Token], left: float, start: float, size: float) -> tuple[float, float] | None:
    ordered = sorted(tokens, key=lambda token: token.middle)
    bottoms = accumulate((token.box[3] for token in ordered), max, initial=start)
    gaps = ((token.box[1] - bottom, token.box[1]) for bottom, token in zip(bottoms, ordered, strict=False))
    gap, top = max(gaps, default=(0, 0))
    return (left, top - 1.2 * size) if gap > 1.5 * size else None


def _is_trace(cell: Cell, token: Token, free: Sequence[Token]) -> bool:
    """Its number, or a line that faintly resembles its label."""
    if cell.number and token.number == cell.number:
        return not token.text.isdigit()
    following = (each for each in free if each.line == token.line and each.index > token.index)
    line = token.letters + "".join(each.letters for each in takewhile(lambda each: each.gap < 3, following))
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
