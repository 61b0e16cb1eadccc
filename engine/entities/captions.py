"""The numbered captions of figures, tables and algorithms."""

import re
from dataclasses import dataclass
from typing import Literal

from engine.entities.body import Body
from engine.metadata.values.hyphenation import unbroken
from engine.reading.document import Line

Kind = Literal["figure", "table", "algorithm"]
_LABEL = re.compile(r"(?i)(fig(?:ure|\.)|table|algorithm) ?([A-Z]?\d+|[IVX]+)\b[.:]? ?")
_KINDS: dict[str, Kind] = {"f": "figure", "t": "table", "a": "algorithm"}


@dataclass(frozen=True, slots=True)
class Caption:
    kind: Kind
    number: str  # "3", "2-1", "A1", "IV"
    text: str  # without its label
    page: int
    lines: tuple[Line, ...]  # that it is printed in
    continued: bool = False  # it heads a later part of something that has a caption already

    @property
    def label(self) -> str:
        return f"{self.kind.capitalize()} {self.number}"


def find_captions(body: Body) -> tuple[Caption, ...]:
    """In the order of the pages. Of those with one label, all but the first are `continued`."""
    found: dict[tuple[str, str], Caption] = {}
    for page in body.pages:
        for region in page.regions:
            if label := _LABEL.match(text := unbroken(line.text for line in region.lines)):
                kind = _KINDS[label[1][0].lower()]
                found.setdefault(
                    (kind, label[2]), Caption(kind, label[2], text[label.end() :], page.number, region.lines)
                )
    return tuple(found.values())
