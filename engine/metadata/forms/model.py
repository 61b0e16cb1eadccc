"""What is known of a form before any page is read."""

import re
from dataclasses import dataclass

from engine.metadata.vocabulary import squeezed

NEVER_EMPTY = ("title", "authors", "abstract")  # a form with none of these is a blank one
_REMARK = re.compile(r"(?<!\w)\(.*")  # not the plural of "Author(s)"


@dataclass(frozen=True, slots=True)
class Wording:
    """Squeezed, since OCR adds and drops spaces and marks."""

    label: str
    remark: str  # the bracketed instruction after it, which many copies leave out

    @classmethod
    def of(cls, text: str) -> "Wording":
        label = _REMARK.sub("", text)
        return cls(squeezed(label), squeezed(text[len(label) :]))


@dataclass(frozen=True, slots=True)
class Area:
    """The rows and columns of the form's grid that a cell covers."""

    rows: range
    columns: range


@dataclass(frozen=True, slots=True, eq=False)
class Cell:
    key: str  # its printed number, if that starts with a digit
    wordings: tuple[Wording, ...] = ()
    field: str | None = None
    area: Area | None = None

    @property
    def number(self) -> str:
        return self.key if self.key[:1].isdigit() else ""


@dataclass(frozen=True, slots=True, eq=False)
class Form:
    name: str
    cells: tuple[Cell, ...]  # those with labels first, in the order of the file
    printed: tuple[Cell, ...]  # its heading, foot and other matter that belongs to no cell
    signs: tuple[str, ...]  # words that tell it from a form with the same labels
    clues: frozenset[bytes]  # the openings of its longer labels, by which a page is worth a closer look
