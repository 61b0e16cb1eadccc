"""Marks as people give them, and those that a description already suggests."""

from collections.abc import Iterator, Sequence
from contextlib import suppress

from engine.metadata.layout import Layout
from engine.metadata.model import Metadata
from engine.metadata.offers import FIELDS
from engine.metadata.templates.making.marks import CannotMake, Mark, passages_of
from engine.reading.document import Document
from engine.tables import hint
from govharvest.errors import WrongCall

LONGEST_MARK = 4000  # characters
_USUAL = ("title", "subtitle", "authors", "date", "report_numbers", "publisher")


def checked_mark(field: str, text: str, page: int | None = None, lines: Sequence[int] = ()) -> Mark:
    if field not in FIELDS:
        raise WrongCall(f"There is no field {field[:60]!r}; {hint(field, FIELDS)}.")
    if len(text) > LONGEST_MARK:
        raise WrongCall(f"The text of {field} is longer than the limit of {LONGEST_MARK:,} characters.")
    if lines and page is None:
        raise WrongCall(f"The lines of {field} need their page.")
    return Mark(field, text, page, tuple(lines))


def suggested_marks(document: Document, metadata: Metadata) -> Iterator[Mark]:
    """The values that are printed on the opening page, so that a corrected record needs no more marking."""
    layout = Layout(document)
    for field in _USUAL:
        value = getattr(metadata, field)
        text = "; ".join(value) if isinstance(value, tuple) else value or ""
        with suppress(CannotMake):
            passages_of(mark := checked_mark(field, text[:LONGEST_MARK], layout.opening.number), layout)
            yield mark
