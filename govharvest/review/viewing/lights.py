"""Where each field's evidence stands: a box on a page image, or a passage in text."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise

from engine.metadata.model import Evidence
from engine.reading.document import Box, Page

_DERIVED = ("language", "issued", "authority")  # their evidence is another field's, or any text at all
_NOT_IN_THE_FILE = ("file properties", "link", "agency")
_Span = tuple[int, int]


@dataclass(frozen=True, slots=True)
class Light:
    field: str
    box: Box
    label: str  # of all the fields with this box, on the first of them


@dataclass(frozen=True, slots=True)
class Piece:
    """Of a line."""

    text: str
    fields: tuple[str, ...]


def printed(evidence: Mapping[str, Evidence]) -> dict[str, Evidence]:
    return {
        field: each for field, each in evidence.items() if field not in _DERIVED and each.source not in _NOT_IN_THE_FILE
    }


def lights_on(number: int, evidence: Mapping[str, Evidence]) -> list[Light]:
    by_box: dict[Box, list[str]] = {}
    for field, each in evidence.items():
        if each.page == number and each.box:
            by_box.setdefault(each.box, []).append(field)
    return [
        Light(field, box, ", ".join(fields).replace("_", " ") if field == fields[0] else "")
        for box, fields in by_box.items()
        for field in fields
    ]


def marked_lines(page: Page, evidence: Mapping[str, Evidence]) -> list[list[Piece]]:
    texts = [line.text for line in page.lines]
    here = {field: each.text for field, each in evidence.items() if each.page in (None, page.number)}
    spans = {field: span for field, passage in here.items() if (span := _span_of(passage, texts))}
    lines, start = [], 0
    for text in texts:
        lines.append(list(_pieces(text, {field: (a - start, b - start) for field, (a, b) in spans.items()})))
        start += len(text) + 1
    return lines


def _span_of(passage: str, lines: Sequence[str]) -> _Span | None:
    """A line of its own is likelier to be the source than a mention within another."""
    start = "\n".join(["", *lines, ""]).find(f"\n{passage}\n")
    if start < 0:
        start = " ".join(lines).find(passage)
    return (start, start + len(passage)) if passage and start >= 0 else None


def _pieces(text: str, spans: Mapping[str, _Span]) -> Iterator[Piece]:
    cuts = sorted({0, len(text), *(edge for span in spans.values() for edge in span if 0 < edge < len(text))})
    for start, end in pairwise(cuts):
        yield Piece(text[start:end], tuple(field for field, (a, b) in spans.items() if a <= start and end <= b))
