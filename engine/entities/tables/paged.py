"""The tables of a document whose lines have places: on which side of its caption each lies, and where it goes on."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace

from engine.entities.body import Body
from engine.entities.captions import Caption
from engine.entities.drawings import Drawings
from engine.entities.tables.bounds import Area, area_under, head_beside
from engine.entities.tables.grids import Cells, cells_in
from engine.entities.tables.sheets import Sheet, measure_of, mirrored, sheet_of
from engine.entities.tables.sideways import turned, upright
from engine.reading.document import Box, Line, Region, rounded

MOST_PAGES = 400  # of a document, on which cells are looked for
_FOOT = 0.72  # of the page's height: a table that ends above it was not cut off
_MOST_HEADER_ROWS = 6


@dataclass(frozen=True, slots=True)
class _Place:
    """The tables that a caption could belong to."""

    sheet: Sheet
    below: Area | None
    above: Area | None
    turn: int = 0

    @property
    def leaning(self) -> int:
        """1 if only what is below looks like a table, -1 if only what is above."""
        below, above = _merit(self.below), _merit(self.above)
        return (below > above) - (above > below)

    def area(self, habit: int) -> Area | None:
        if self.below and self.above and not self.leaning:
            is_above = habit < 0 or (habit == 0 and self.above.distance < self.below.distance - 6)
            return self.above if is_above else self.below
        return self.above if self.leaning < 0 else self.below


def _merit(area: Area | None) -> int:
    if area is None:
        return 0
    return 1 if area.tabular < 2 else 2 if area.distance > 45 else 3 if area.rules < 2 else 4


class PagedTables:
    def __init__(self, body: Body, captions: Sequence[Caption], drawings: Drawings) -> None:
        self._body, self._drawings, self._measure = body, drawings, measure_of(body)
        self._indexes = {page.number: index for index, page in enumerate(body.pages)}
        self._captions: dict[int, list[Caption]] = defaultdict(list)
        self._sheets: dict[tuple[int, bool], tuple[Sheet, int]] = {}
        for caption in captions:
            self._captions[caption.page].append(caption)
        self._places = {id(each): self._place(each) for each in captions if each.kind == "table"}
        self._habit = sum(place.leaning for place in self._places.values() if place)

    def find(self, caption: Caption, most_rows: int) -> tuple[Box | None, Cells]:
        place = self._places[id(caption)]
        if not (place and (area := place.area(self._habit))):
            return None, []
        cells = cells_in(place.sheet, area.box)
        box = rounded(turned(area.box, -place.turn, place.sheet))
        sheet, number = place.sheet, caption.page
        for later in self._later_on(number, caption):
            cells += _without_header(self._part(later)[2], cells)
        while cells and len(cells) < most_rows:
            number += 1
            parts = [self._part(later) for later in self._later_on(number, caption)]
            parts = [part for part in parts if part[2]] or self._unlabelled_part(number, sheet, area, len(cells[0]))
            if not parts:
                break
            for sheet, area, more in parts:  # noqa: B007
                cells += _without_header(more, cells)
        return box, cells

    def _later_on(self, number: int, first: Caption) -> list[Caption]:
        return [each for each in self._captions.get(number, ()) if each.continued and each.label == first.label]

    def _part(self, caption: Caption) -> tuple[Sheet | None, Area | None, Cells]:
        place = self._places[id(caption)]
        if not (place and (area := place.area(self._habit))):
            return None, None, []
        return place.sheet, area, cells_in(place.sheet, area.box)

    def _unlabelled_part(self, number, sheet, area, columns):
        """The top of the next page, where the table filled its own page and the same columns go on."""
        if area.box[3] < _FOOT * sheet.height or any(box[1] > area.box[3] for box in sheet.captions):
            return []
        after = [each for each in sheet.pieces if each.y > area.box[3] and area.box[0] < each.x < area.box[2]]
        if sum(len(each.text) for each in after) > 80 or not (found := self._sheet(number, sideways=False)):
            return []
        following = found[0]
        top = min((each.top for each in following.pieces), default=0) - 12
        part = area_under(following, (area.box[0], top - 1, area.box[2], top))
        if not part or any(
            box[1] < part.box[1] or (self._habit < 0 and box[1] < part.box[3] + 40) for box in following.captions
        ):
            return []
        cells = cells_in(following, part.box)
        is_as_wide = abs((part.box[2] - part.box[0]) / max(area.box[2] - area.box[0], 1) - 1) < 0.15
        return [(following, part, cells)] if cells and len(cells[0]) == columns > 1 and is_as_wide else []

    def _place(self, caption: Caption) -> _Place | None:
        is_sideways = bool(caption.lines) and caption.lines[0].turned
        if not ((box := Region(caption.lines).box) and (found := self._sheet(caption.page, sideways=is_sideways))):
            return None
        sheet, turn = found
        box = turned(box, turn, self._body.pages[self._indexes[caption.page]])
        below = area_under(sheet, box)
        if _merit(below) < 4 and (head := head_beside(sheet, box)):
            below = max(below, area_under(sheet, head), key=_merit)
        above = area_under(sheet.upside_down(), mirrored(box))
        return _Place(sheet, below, above and replace(above, box=mirrored(above.box)), turn)

    def _sheet(self, number: int, *, sideways: bool) -> tuple[Sheet, int] | None:
        if (number, sideways) not in self._sheets and number in self._indexes and len(self._sheets) < MOST_PAGES:
            page, drawn, turn = self._body.pages[self._indexes[number]], self._drawings.on(number), 0
            lines, sides = self._lines(number), (page.width, page.height)
            boxes = [box for each in self._captions.get(number, ()) if (box := Region(each.lines).box)]
            if sideways:
                lines, drawn, turn = upright(self._drawings, page)
                boxes, sides = [turned(box, turn, page) for box in boxes], sides[::-1] if turn else sides
            sheet = sheet_of(lines, drawn, sides, boxes, self._body.size, self._measure)
            pieces = [each for each in sheet.pieces if not any(_holds(box, each.x, each.y) for box in boxes)]
            self._sheets[number, sideways] = replace(sheet, pieces=pieces), turn
        return self._sheets.get((number, sideways))

    def _lines(self, number: int) -> list[Line]:
        """A header that is repeated on page after page was taken for a running head, but it is under a caption."""
        index = self._indexes[number]
        kept, whole = self._body.pages[index], self._body.document.pages[index]
        tops = [box[1] for each in self._captions.get(number, ()) if (box := Region(each.lines).box)]
        top, known = min(tops, default=whole.height), {id(line) for line in kept.lines}
        return [x for x in whole.lines if id(x) in known or (x.box and top < x.box[1] < whole.height / 2)]


def _holds(box: Box, x: float, y: float) -> bool:
    return box[0] <= x <= box[2] and box[1] <= y <= box[3]


def _without_header(part: Cells, earlier: Cells) -> Cells:
    def squeezed(row: list[str]) -> list[str]:
        return sorted("".join(row).replace(" ", "").casefold())

    headers = [squeezed(row) for row in earlier[:_MOST_HEADER_ROWS]]
    repeated = next((i for i, row in enumerate(part) if i >= len(headers) or squeezed(row) != headers[i]), len(part))
    return part[repeated:]
