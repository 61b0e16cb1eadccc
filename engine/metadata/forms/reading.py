"""Finding a document's filled-in form, and reading its cells."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

from engine.metadata.forms.cells import Entry, by_place
from engine.metadata.forms.continuing import continued, is_cut_short
from engine.metadata.forms.fitting import Fit, best_fit
from engine.metadata.forms.labels import Finder
from engine.metadata.forms.mending import lost_labels
from engine.metadata.forms.model import NEVER_EMPTY, Form
from engine.metadata.forms.screening import screened
from engine.metadata.forms.sequence import by_order
from engine.metadata.forms.spelling import Speller, is_scan
from engine.metadata.forms.values import typed
from engine.reading.document import Document, Page

_INSTRUCTION = re.compile(
    r"^\W*(?:enter|self.explanatory|leave blank|insert|indicate|include|state|give|use this|full publication)\b",
    re.IGNORECASE,
)
_FEWEST_INSTRUCTIONS = 3
_OLD_READING = 0.85
_LINES_OVERLEAF = 60
_REPEATED_FIELDS = ("title", "authors", "sponsor", "performer")


@dataclass(frozen=True, slots=True)
class Filled:
    fit: Fit
    page: Page
    entries: list[Entry]  # of the cells that have a field and a value, in the form's order


def filled_form(document: Document, forms: Sequence[Form]) -> Filled | None:
    pages = {page.number: page for page in document.pages}
    scanned = any(map(is_scan, document.pages))
    found = (_filled(page, pages.get(page.number + 1), forms, scanned=scanned) for page in document.pages)
    best = max(filter(None, found), key=lambda each: each.fit.weight, default=None)
    return _mended(best, document) if best and scanned else best


def _filled(page: Page, overleaf: Page | None, forms: Sequence[Form], *, scanned: bool) -> Filled | None:
    lines, likely = screened(page, forms, scanned=scanned)
    if not likely or not (fit := best_fit(finder := Finder(lines), likely)):
        return None
    if overleaf and not finder.placed and is_cut_short(fit.form, {label.cell for label in fit.labels}):
        longer = Finder([*lines, *overleaf.lines[:_LINES_OVERLEAF]])
        if (whole := best_fit(longer, likely)) and len(whole.labels) > len(fit.labels):
            finder, fit = longer, whole
    labels = [*fit.labels, *lost_labels(fit, finder.tokens), *fit.printed]
    entries = (by_place if finder.placed else by_order)(finder.tokens, labels, page.number)
    if sum(bool(_INSTRUCTION.match(each.text)) for each in entries) >= _FEWEST_INSTRUCTIONS:
        return None
    if overleaf and finder.placed:
        entries = continued(entries, fit.form, overleaf)
    entries = _with_values(entries, fit.form)
    is_filled = any(each.label.cell.field in NEVER_EMPTY and len(each.text) > 5 for each in entries)
    return Filled(fit, page, entries) if is_filled else None


def _mended(filled: Filled, document: Document) -> Filled:
    speller = Speller(" ".join(page.text for page in document.pages if page is not filled.page))
    entries = [
        replace(each, text=speller.mended(each.text)) if each.label.cell.field in _REPEATED_FIELDS else each
        for each in filled.entries
    ]
    if not filled.page.ocr:  # an earlier reading, which does not say how sure it was
        entries = [replace(each, confidence=min(each.confidence, _OLD_READING)) for each in entries]
    return replace(filled, entries=entries)


def _with_values(entries: Sequence[Entry], form: Form) -> list[Entry]:
    order = {cell: index for index, cell in enumerate(form.cells)}
    kept = (replace(each, text=text) for each in entries if each.label.cell.field and (text := typed(each.text)))
    return sorted(kept, key=lambda each: order.get(each.label.cell, len(order)))
