"""Sharing words among cells by their order alone, where the file gives them no places."""

from collections.abc import Iterator, Sequence
from itertools import groupby

from engine.metadata.forms.cells import Entry, Phrase, entry
from engine.metadata.forms.labels import Label
from engine.metadata.forms.tokens import Token
from engine.metadata.values.dates import find_dates
from engine.metadata.values.number_shapes import find_numbers

_MOST_LINES_AT_THE_END = 2  # the document's text may follow the last cell, with nothing to mark where
_NUMBER_FIELDS = ("sponsor_numbers", "performer_numbers", "contract_numbers", "funding", "accession_number")


def by_order(tokens: Sequence[Token], labels: Sequence[Label], page: int) -> list[Entry]:
    """A value follows its label; or a row of values follows a row of labels."""
    ordered = sorted(labels, key=lambda label: label.tokens[0].index)
    ends = [label.tokens[0].index for label in ordered[1:]] + [len(tokens)]
    entries: list[Entry] = []
    row: list[Label] = []
    for label, end in zip(ordered, ends, strict=True):
        lines = _lines(tokens[label.tokens[-1].index + 1 : end])
        if label is ordered[-1] and label.cell.field != "abstract":
            lines = lines[:_MOST_LINES_AT_THE_END]
        row = [*row, label] if row and row[-1].tokens[-1].line == label.tokens[0].line else [label]
        if not lines:
            entries.append(entry(label, page, []))
            continue
        is_beneath = lines[0][0].line > label.tokens[-1].line
        shares = _shared(row if is_beneath else [label], lines)
        entries = [each for each in entries if not any(each.label is other for other, _ in shares)]
        entries += [entry(owner, page, [[line] for line in share if line]) for owner, share in shares]
        row = []
    return [each for each in entries if each.label.cell.key]


def _lines(tokens: Sequence[Token]) -> list[Phrase]:
    lines = (list(line) for _, line in groupby(tokens, lambda token: token.line))
    return [line for line in lines if not (len(line) == 1 and line[0].number and line[0].text.endswith("."))]


def _shared(row: Sequence[Label], lines: list[Phrase]) -> list[tuple[Label, list[Phrase]]]:
    """Dates and numbers are told by their shape, and the first other cell that is read has the rest."""
    if len(row) == 1:
        return [(row[0], lines)]
    shares: list[tuple[Label, list[Phrase]]] = []
    others: list[Label] = []
    for label in row:
        if label.cell.field in ("date", *_NUMBER_FIELDS):
            value = _shaped(label, lines[0], is_first=not others)
            shares.append((label, [value]))
            lines = [[token for token in lines[0] if token not in value], *lines[1:]]
        elif label.cell.field:
            others.append(label)
    return [*shares, *((label, lines) for label in others[:1])]


def _shaped(label: Label, line: Phrase, *, is_first: bool) -> Phrase:
    """The line's first date or number; or, for a cell on the right of running text, one that ends the line."""
    text = " ".join(token.text for token in line)
    if label.cell.field == "date":
        spans = [(date.start, date.end) for date in find_dates(text) if is_first or not date.bare]
    else:
        spans = [number.span() for number in find_numbers(text)]
    start, end = next((span for span in spans if is_first or span[1] >= len(text) - 1), (0, 0))
    return [token for offset, token in _offsets(line) if start < offset + len(token.text) and offset < end]


def _offsets(line: Phrase) -> Iterator[tuple[int, Token]]:
    offset = 0
    for token in line:
        yield offset, token
        offset += len(token.text) + 1
