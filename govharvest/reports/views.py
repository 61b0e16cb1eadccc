"""A document in the formats of `read`."""

import json
from collections.abc import Callable, Iterator

from engine.metadata.layout import Sheet
from engine.plain import to_plain
from engine.reading.document import Document, Line, Page
from engine.reading.idm_writing import write_idm

_COLUMNS = "{:>4} {:>6} {:>5} {:11} {:>4} {:>4} {:>5} {:>6}  {}"


def _lines(document: Document) -> bytes:
    rows = [_COLUMNS.format("page", "region", "size", "weight", "left", "top", "right", "bottom", "text")]
    for page in document.pages:
        spots = Sheet(page).spots
        rows += ["", f"# {'; '.join(_remarks(page, len(page.lines) - len(spots)))}"]
        rows += (_row(page, spot.line, spot.text) for spot in spots)
    return _encoded(rows)


def _remarks(page: Page, unseen: int) -> Iterator[str]:
    yield f"page {page.number}"
    if page.width:
        yield f"{page.width:g} by {page.height:g} points"
    if page.turn:
        yield f"turned by {page.turn:g} degrees"
    if page.ocr:
        yield "read by OCR"
    if page.unread:
        yield "needs OCR"
    if unseen:
        yield f"lines that templates do not see: {unseen}"


def _row(page: Page, line: Line, text: str) -> str:
    weight = f"heading {line.heading}" if line.heading else ("bold" if line.bold else "plain") + " italic" * line.italic
    sides = [round(side) for side in line.box] if line.box else ["-"] * 4
    return _COLUMNS.format(page.number, line.region, f"{line.size:.1f}" if line.size else "-", weight, *sides, text)


def _text(document: Document) -> bytes:
    """A blank line parts regions, and a form feed pages."""
    pages = (
        [row for region in page.regions for row in ("", *(line.text for line in region.lines))]
        for page in document.pages
    )
    return b"\f".join(_encoded(rows[1:]) for rows in pages)


def _encoded(rows: list[str]) -> bytes:
    return "".join(f"{row}\n" for row in rows).encode(errors="replace")


def _json(document: Document) -> bytes:
    return _encoded([json.dumps(to_plain(document))])


VIEWS: dict[str, Callable[[Document], bytes]] = {"lines": _lines, "text": _text, "xml": write_idm, "json": _json}
