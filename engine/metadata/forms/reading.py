"""Finding a document's filled-in form, and reading its cells."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from engine.metadata.forms.cells import Entry, by_place
from engine.metadata.forms.continuing import continued
from engine.metadata.forms.fitting import Fit, best_fit
from engine.metadata.forms.labels import Finder, Label
from engine.metadata.forms.mending import lost_labels
from engine.metadata.forms.model import Form
from engine.metadata.forms.screening import MOST_LINES, likely_lines
from engine.metadata.forms.sequence import by_order
from engine.metadata.forms.spelling import Speller
from engine.metadata.forms.tokens import tokens
from engine.metadata.forms.values import typed
from engine.reading.document import Document, Line, Page

_INSTRUCTION = re.compile(
    r"^\W*(?:enter|self.explanatory|leave blank|insert|indicate|include|state|give|use this|full publication)\s",
    re.IGNORECASE,
)
_FEWEST_INSTRUCTIONS = 3
_REPEATED_FIELDS = ("title", "authors", "sponsor", "performer")
_TELLING_FIELDS = ("title", "authors", "abstract")


@dataclass(frozen=True, slots=True)
class Filled:
    fit: Fit
    entries: list[Entry]  # of the cells that have a field and a value, in the form's order


def filled_form(document: Document, forms: Sequence[Form]) -> Filled | None:
    return max(_filled(document, forms), key=lambda each: each.fit.weight, default=None)


def _filled(document: Document, forms: Sequence[Form]) -> Iterator[Filled]:
    clues = frozenset().union(*(form.clues for form in forms))
    pages = {page.number: page for page in document.pages}
    for page in document.pages:
        if not (lines := likely_lines(page, clues)) or not (fit := best_fit(finder := _finder(lines), forms)):
            continue
        lost = lost_labels(fit, finder.tokens)
        entries = _read(finder, [*fit.labels, *lost, *fit.printed], page.number)
        if sum(bool(_INSTRUCTION.match(f"{each.text} ")) for each in entries) >= _FEWEST_INSTRUCTIONS:
            continue
        if (overleaf := pages.get(page.number + 1)) and (rest := _finder(overleaf.lines[:MOST_LINES])).placed:
            entries = continued(entries, fit.form, rest, overleaf.number)
        entries = _with_values(entries, fit.form)
        if any(each.label.cell.field in _TELLING_FIELDS and len(each.text) > 5 for each in entries):
            yield Filled(fit, _mended(entries, document, page))


def _mended(entries: Sequence[Entry], document: Document, page: Page) -> list[Entry]:
    speller = Speller(" ".join(other.text for other in document.pages if other is not page))
    return [
        replace(each, text=speller.mended(each.text)) if each.label.cell.field in _REPEATED_FIELDS else each
        for each in entries
    ]


def _finder(lines: Sequence[Line]) -> Finder:
    return Finder(tokens(lines), placed=bool(lines) and all(line.box for line in lines))


def _read(finder: Finder, labels: Sequence[Label], page: int) -> list[Entry]:
    return (by_place if finder.placed else by_order)(finder.tokens, labels, page)


def _with_values(entries: Sequence[Entry], form: Form) -> list[Entry]:
    order = {cell: index for index, cell in enumerate(form.cells)}
    kept = (replace(each, text=text) for each in entries if each.label.cell.field and (text := typed(each.text)))
    return sorted(kept, key=lambda each: order.get(each.label.cell, len(order)))
