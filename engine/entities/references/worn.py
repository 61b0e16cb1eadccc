"""A numbered list of which OCR has lost or misread too many numbers to split it by them."""

import re
from collections.abc import Sequence
from dataclasses import replace

from engine.entities.references.entries import Entry
from engine.entities.references.likeness import opens_with_person
from engine.entities.references.row import Row
from engine.entities.references.unlabelled import split_by_layout

_SCRAP = re.compile(r"(?:\[?\d{1,3}[\].,]{0,2}|[^\sA-Z]{1,2}[.,]|[.,|]) (?:\. )?")
_GLANCED_AT, _FEWEST_SCRAPS = 100, 5  # rows


def split_without_numbers(rows: Sequence[Row]) -> list[Entry]:
    if not (rows and rows[0].placed) or sum(map(bool, map(_scrap, rows[:_GLANCED_AT]))) < _FEWEST_SCRAPS:
        return []
    ways = list(split_by_layout([replace(row, text=row.text[_scrap(row) :]) for row in rows]))
    return ways[-1] if ways else []  # by wording, since the indents went with the numbers


def _scrap(row: Row) -> int:
    """The length of what is left of a number before an author's name."""
    found = _SCRAP.match(row.text)
    return found.end() if found and opens_with_person(row.text[found.end() :]) else 0
