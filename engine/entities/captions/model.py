"""A caption, as the finders of figures, tables and algorithms get it."""

from dataclasses import dataclass
from typing import Literal

from engine.reading.document import Box, Line, enclosing

Kind = Literal["figure", "table", "algorithm"]


@dataclass(frozen=True, slots=True)
class Caption:
    kind: Kind
    number: str  # "3", "2-1", "A1", "IV"
    text: str  # without its label
    page: int
    lines: tuple[Line, ...]  # that it is printed in; they are `turned` if it is set sideways on an upright page
    continued: bool = False  # it heads a later part of something that has a caption already
    stamp: "Caption | None" = None  # the bare label beside the thing itself, where the legend is printed apart

    @property
    def label(self) -> str:
        return f"{self.kind.capitalize()} {self.number}"

    @property
    def box(self) -> Box | None:
        boxes = [line.box for line in self.lines if line.box]
        return enclosing(boxes) if boxes else None
