"""The rest of a form, on the page after it."""

import re
from collections.abc import Iterator, Sequence, Set
from dataclasses import replace
from itertools import groupby

from rapidfuzz import fuzz

from engine.metadata.forms.cells import Entry, by_place
from engine.metadata.forms.fitting import fit
from engine.metadata.forms.labels import Finder, Label
from engine.metadata.forms.model import Cell, Form
from engine.metadata.forms.screening import MOST_LINES
from engine.metadata.forms.tokens import Token
from engine.metadata.forms.values import typed
from engine.reading.document import Page, enclosing

_CONTINUED = re.compile(r"\b(?:continued|continuation|concluded|cont['’]?d?)\b", re.IGNORECASE)
_FILLER = re.compile(r"\b(?:block|item|box|section|of|from|previous|page|no)\b", re.IGNORECASE)
_NUMBER = re.compile(r"\b\d\d?[a-f]?\b")
_PAGE_NUMBER = re.compile(r"\n\W{0,3}(?:\d{1,4}|[ivxl]{1,6})\W{0,3}$")
_LONGEST_HEADING = 8  # words


def continued(entries: list[Entry], form: Form, page: Page) -> list[Entry]:
    """With what stands under headings such as "13. Abstract (continued)", and with cells that ran over."""
    by_cell = {each.label.cell: each for each in entries}
    for more in _overleaf(entries, form, page):
        text = _PAGE_NUMBER.sub("", more.text)
        if (first := by_cell.get(more.label.cell)) and typed(first.text):
            by_cell[more.label.cell] = replace(first, text=f"{_PAGE_NUMBER.sub('', first.text)}\n{text}")
        else:
            by_cell[more.label.cell] = replace(more, text=text)
    return list(by_cell.values())


def is_cut_short(form: Form, present: Set[Cell]) -> bool:
    return present.isdisjoint([cell for cell in form.cells if cell.wordings][-2:])


def _overleaf(entries: Sequence[Entry], form: Form, page: Page) -> list[Entry]:
    present = {each.label.cell for each in entries if each.label.tokens}
    if not (is_cut_short(form, present) or _CONTINUED.search(page.text)):
        return []
    finder = Finder(page.lines[:MOST_LINES])
    if not (finder.tokens and finder.placed):
        return []
    found, headings = fit(finder, form), list(_headings(finder.tokens, form))
    later = [label for label in found.labels if label.cell not in present and label.numbered and label.likeness > 0.8]
    if len(later) < 2:
        later = []
    elif not headings:  # the last cell runs on from the head of the page
        last = max(entries, key=lambda each: each.label.box[1]).label
        top = min(token.box[1] for token in finder.tokens) - last.size
        headings = [Label(last.cell, (), (last.box[0], top, last.box[2], top))]
    return by_place(finder.tokens, [*headings, *later, *found.printed], page.number) if headings else []


def _headings(tokens: Sequence[Token], form: Form) -> Iterator[Label]:
    for _, words in groupby(tokens, lambda token: token.line):
        line = tuple(words)
        text = " ".join(token.text for token in line)
        if len(line) <= _LONGEST_HEADING and _CONTINUED.search(text) and (cell := _named(text, form)):
            yield Label(cell, line, enclosing(token.box for token in line), 1)


def _named(heading: str, form: Form) -> Cell | None:
    """By its label, or failing any words, by its number."""
    words = "".join(filter(str.isalpha, _NUMBER.sub("", _FILLER.sub("", _CONTINUED.sub("", heading))))).lower()
    if words:
        cells = (cell for cell in form.cells if any(fuzz.ratio(words, each.label) > 80 for each in cell.wordings))
    else:
        cells = (cell for cell in form.cells if cell.number in _NUMBER.findall(heading))
    return next(cells, None)
