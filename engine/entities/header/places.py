"""Where a paper says who its authors are: around the byline, at the foot of that page, and in a note at its end."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from engine.metadata.articles.rows import overlap, rows_of
from engine.metadata.articles.wording import OPENS_THE_TEXT, is_article_type
from engine.metadata.layout import Layout, Sheet, Spot, is_below
from engine.metadata.model import Evidence, Metadata
from engine.metadata.vocabulary import squeezed

_END_NOTE = re.compile(
    r"(?i)(?:authors?['’]?s?['’]? (?:details|affiliations?|address(?:es)?|information)|affiliations?"
    r"|about the authors?):?"
)
_EDITORS = re.compile(r"(?i)(?:edited|reviewed) by:?|(?:\w+ )?editors?:?|reviewers?:?")
_MOST_NOTE_LINES = 50
_MOST_UNPAGED_LINES = 25


@dataclass(frozen=True, slots=True)
class Front:
    sheets: tuple[Sheet, ...]  # the page of the byline, and the abstract's if that is another
    rows: tuple[Spot, ...]  # of those, where affiliations may stand
    byline_end: float | None


def front_of(layout: Layout, metadata: Metadata) -> Front:
    places = [metadata.evidence[name] for name in ("authors", "title", "abstract") if name in metadata.evidence]
    places = [place for place in places if place.method != "citation"]
    numbers = dict.fromkeys(place.page for place in places if place.page and place.source != "form")
    sheets = [sheet for number in numbers for sheet in layout.front if sheet.number == number] or [layout.opening]
    rows = [row for sheet in sheets for row in _possible_rows(layout, sheet, metadata)]
    byline = metadata.evidence.get("authors")
    return Front(tuple(sheets), tuple(rows), byline.box[3] if byline and byline.box else None)


def end_notes(layout: Layout) -> Iterator[list[Spot]]:
    """The lines under "Author details" and the like."""
    for sheet in layout.sheets:
        for spot in sheet.spots:
            if len(spot.text) < 30 and _END_NOTE.fullmatch(spot.text):
                yield _under(sheet, spot)


def _under(sheet: Sheet, heading: Spot) -> list[Spot]:
    spots: list[Spot] = []
    for spot in sheet.spots[heading.index + 1 :][:_MOST_NOTE_LINES]:
        is_a_heading = len(spot.text) < 40 and spot.line.bold and spot.line.size >= heading.line.size
        if is_a_heading or spot.line.heading or spot.text.lower() == "references":
            break
        spots.append(spot)
    return spots


def _possible_rows(layout: Layout, sheet: Sheet, metadata: Metadata) -> list[Spot]:
    """Between the title and the text, and the notes further down."""
    rows = rows_of(sheet) if sheet.has_boxes else sheet.spots[:_MOST_UNPAGED_LINES]
    title, abstract = metadata.evidence.get("title"), metadata.evidence.get("abstract")
    top = _top(title, sheet) or 0
    starts = [row.box[1] for row in rows if row.box[1] > top and OPENS_THE_TEXT.match(row.text)]
    end = min(filter(None, [*starts, _top(abstract, sheet)]), default=None)
    names, editors = {squeezed(name) for name in metadata.authors}, _editors(rows)

    def is_in_place(row: Spot) -> bool:
        in_head = row.box[1] < end if end else sheet.is_sparse or row.depth < 0.45
        is_a_note = row.line.size < layout.body_size - 0.3 or row.text[0] in "*∗†‡"
        return row.box[1] >= top and (in_head or is_a_note) and row not in editors

    def is_something_else(row: Spot) -> bool:
        return (
            _is_part_of(row, title)
            or _is_part_of(row, abstract)
            or is_article_type(row.text)
            or _is_names_alone(row, names)
        )

    return [row for row in rows if is_in_place(row) and not is_something_else(row)]


def _top(evidence: Evidence | None, sheet: Sheet) -> float | None:
    return evidence.box[1] if evidence and evidence.box and evidence.page == sheet.number else None


def _is_part_of(row: Spot, evidence: Evidence | None) -> bool:
    return (
        evidence is not None
        and evidence.page in (None, row.page.number)
        and len(row.text) > 8
        and row.text in evidence.text
    )


def _is_names_alone(row: Spot, names: set[str]) -> bool:
    plain = re.sub(r"\d", "", squeezed(row.text))
    return sum(len(name) for name in names if name in plain) > 0.6 * len(plain) > 0


def _editors(rows: Sequence[Spot]) -> set[Spot]:
    """A side bar names them with their own affiliations."""
    found: list[Spot] = []
    for row in rows:
        follows = found and overlap(found[-1], row) and is_below(found[-1], row, 1) and not row.text.endswith(":")
        if _EDITORS.fullmatch(row.text) or follows:
            found.append(row)
    return set(found)
