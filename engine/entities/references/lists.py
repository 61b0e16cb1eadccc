"""Finding the lists of a document."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import groupby

from engine.entities.body import Body
from engine.entities.references.choosing import best_split
from engine.entities.references.entries import Entry
from engine.entities.references.headings import after_run_in_heading, opens_list
from engine.entities.references.likeness import has_year, opens_with_person
from engine.entities.references.numbered import number_of
from engine.entities.references.row import Row
from engine.entities.references.rows import rows_of
from engine.entities.references.unheaded import FEWEST_ENTRIES, unheaded_lists
from engine.metadata.vocabulary import squeezed

MOST_ENTRIES = 5000
_NEAR = 15  # rows
_NARROWEST_COLUMN = 120  # points


def find_lists(body: Body) -> list[list[Entry]]:
    rows = [row for _, page in groupby(rows_of(body), lambda row: row.page) for row in _heading_first(list(page))]
    lists = [entries for span in _under_headings(rows) if (entries := best_split(span))]
    if (count := sum(map(len, lists))) < FEWEST_ENTRIES:
        others = list(unheaded_lists(rows))
        lists = others if sum(map(len, others)) > 1.5 * count else lists
    room, capped = MOST_ENTRIES, []
    for entries in lists:
        capped += [entries[:room]] if room > 0 else []
        room -= len(entries)
    return capped


def _heading_first(page: list[Row]) -> list[Row]:
    """The top of the next column may be read before a heading that is low on the page, though it continues the list."""
    place = next((place for place, row in enumerate(page) if row.placed and opens_list(row)), 0)
    edge = page[place].left + _NARROWEST_COLUMN
    early = [row for row in page[:place] if row.left > edge]
    late = [row for row in page[place + 1 :] if row.left > edge]
    entries = min(sum(map(_opens_entry, early)), sum(has_year(row.text) for row in early))
    if entries < max(len(early) / 10, 1 if early and late and _runs_on(early[-1], late[0]) else 2):
        return page
    return [row for row in page if row.left <= edge] + early + late


def _runs_on(above: Row, row: Row) -> bool:
    return row.is_under(above) and row.bottom - above.bottom < 2 * row.em


def _opens_entry(row: Row) -> bool:
    return opens_with_person(row.text.lstrip("[]().0123456789 "))


def _under_headings(rows: list[Row]) -> Iterator[list[Row]]:
    """The rows from each heading to the next."""
    span: list[Row] | None = None
    for place, row in enumerate(rows):
        run_in = after_run_in_heading(row)
        if run_in or (opens_list(row) and not _is_in_contents(rows, place)):
            if run_in or not (span and _is_repeated(rows, place, span)):
                yield span or []
                span = [replace(row, text=run_in)] if run_in else []
        elif span is not None:
            span.append(row)
    yield span or []


def _is_in_contents(rows: list[Row], place: int) -> bool:
    return any(
        "....." in row.text.replace(" ", "") for row in rows[place + 1 : place + 3] if row.page == rows[place].page
    )


def _is_repeated(rows: list[Row], place: int, span: list[Row]) -> bool:
    """Whether a heading only heads the next page of a list."""
    row = rows[place]
    is_at_an_edge = any(each.page != row.page for each in rows[max(place - 2, 0) : place + 2])
    label = number_of(rows[place + 1]) if place + 1 < len(rows) else None
    if not is_at_an_edge or (label and label[1] == 1):
        return False
    return "cont" in squeezed(row.text) or all(any(map(_opens_entry, part)) for part in (span[:_NEAR], span[-_NEAR:]))
