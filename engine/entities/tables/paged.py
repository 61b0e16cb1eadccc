"""The tables of a document whose lines have places: on which side of its caption each lies, and where it goes on."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from engine.entities.captions import Caption
from engine.entities.tables.bounds import Area, area_under
from engine.entities.tables.cells import MOST_ROWS, Cells, without_header
from engine.entities.tables.crowding import parted
from engine.entities.tables.grids import Grid, grid_in
from engine.entities.tables.raised import with_raised
from engine.entities.tables.sheaf import MOST_CAPTIONS, Sheaf
from engine.entities.tables.sheets import Sheet, mirrored
from engine.entities.tables.sides import head_beside
from engine.entities.turning import turned
from engine.reading.document import Box, rounded

_FOOT = 0.7  # of the page's height: a table that ends above it was not cut off
_FAR = 45  # points from a caption
_MOST_LETTERS_AFTER = 80  # under a table that goes on, but for footnotes
_NOTHING, _BOXED_TEXT, _DISTANT, _UNRULED, _RULED = range(5)


@dataclass(frozen=True, slots=True)
class _Part:
    """Of a table, on one page."""

    page: int
    sheet: Sheet
    box: Box
    grid: Grid


@dataclass(frozen=True, slots=True)
class _Place:
    """The tables that a caption could belong to."""

    sheet: Sheet
    caption: Box
    below: Area | None
    above: Area | None

    @property
    def leaning(self) -> int:
        """1 if what is below looks more like a table, -1 if what is above does."""
        below, above = _merit(self.below), _merit(self.above)
        return (below > above) - (above > below)

    def area(self, habit: int) -> Area | None:
        """`habit` is the sum of the document's leanings, which settles a caption between two tables."""
        if not (self.below and self.above):
            return self.below or self.above
        if min(_merit(self.below), _merit(self.above)) < _UNRULED and self.leaning:
            return self.below if self.leaning > 0 else self.above
        nearer = self.above.distance - self.below.distance + 6
        return self.below if (habit or nearer) >= 0 else self.above


def _merit(area: Area | None) -> int:
    if area is None or area.tabular < 2:
        return _BOXED_TEXT if area else _NOTHING
    return _DISTANT if area.distance > _FAR else _UNRULED if area.rules < 2 else _RULED


class PagedTables:
    def __init__(self, sheaf: Sheaf, captions: Sequence[Caption]) -> None:
        self._sheaf, self._places, counts = sheaf, dict[int, _Place](), Counter[int]()
        for caption in captions:
            counts[caption.page] += 1
            if counts[caption.page] <= MOST_CAPTIONS and (place := self._place(caption.stamp or caption)):
                self._places[id(caption)] = place
        self._habit = sum(place.leaning for place in self._places.values())

    def find(self, captions: Sequence[Caption]) -> tuple[int, Box | None, Cells]:
        """The page and the box of a table's first part, and all its cells. The later captions are `continued`."""
        parts, cells = list[_Part](), Cells()
        for part in self._parts(captions):
            parts.append(part)
            cells += without_header(part.grid.cells, cells)
            if len(cells) >= MOST_ROWS:
                break
        if not parts:
            return captions[0].page, None, []
        return parts[0].page, rounded(turned(parts[0].box, -parts[0].sheet.turn, parts[0].sheet)), cells

    def _parts(self, captions: Sequence[Caption]) -> Iterator[_Part]:
        captioned = {caption.page for caption in captions}
        last: _Part | None = None
        for caption in captions:
            part = self._part_by(caption, last.grid if last else None)
            while part:
                yield (last := part)
                part = None if part.page + 1 in captioned else self._part_after(part)

    def _part_by(self, caption: Caption, like: Grid | None) -> _Part | None:
        if not (place := self._places.get(id(caption))):
            return None
        page, area = (caption.stamp or caption).page, place.area(self._habit)
        if self._habit >= 0 and not place.below and _ends_page(place.sheet, place.caption):
            overleaf = self._part_overleaf(page, place.sheet, place.caption, like)
            if overleaf or self._habit > 0:  # what is above it then is the table before
                return overleaf
        if self._habit < 0 and not place.above and all(each.y > place.caption[1] for each in place.sheet.pieces):
            return self._part_before(page, place.caption)
        return self._part(page, place.sheet, area.box, like) if area else None

    def _part_before(self, page: int, box: Box) -> _Part | None:
        """The table at the foot of the page before, whose caption found no room under it."""
        if not ((sheet := self._sheaf.sheet(page - 1)) and sheet.pieces):
            return None
        foot = max(each.bottom for each in sheet.pieces) + 12
        if not (area := area_under(sheet.upside_down(), mirrored((box[0], foot, box[2], foot + 1)))):
            return None
        found = mirrored(area.box)
        is_taken = any(caption[1] > found[1] for caption in sheet.captions)
        return None if is_taken else self._part(page - 1, sheet, found, None)

    def _part_after(self, last: _Part) -> _Part | None:
        """With no caption, where the table filled its page and the same columns go on."""
        if not (last.grid.dividers and _ends_page(last.sheet, last.box)):
            return None
        part = self._part_overleaf(last.page, last.sheet, last.box, last.grid)
        return part if part and part.grid.is_like(last.grid) else None

    def _part_overleaf(self, page: int, last: Sheet, box: Box, like: Grid | None) -> _Part | None:
        """The table at the top of the next page, unless it has a caption of its own."""
        if not ((sheet := self._sheaf.sheet(page + 1, sideways=bool(last.turn))) and sheet.pieces):
            return None
        top = min(each.top for each in sheet.pieces) - 12
        if not (area := area_under(sheet, (box[0], top - 1, box[2], top))):
            return None
        reach = area.box[3] + _FAR if self._habit < 0 else area.box[1]
        if not area.tabular or any(caption[1] < reach for caption in sheet.captions):
            return None
        return self._part(page + 1, sheet, area.box, like)

    def _part(self, page: int, sheet: Sheet, box: Box, like: Grid | None) -> _Part:
        pieces = parted(sheet.within(box))
        if runs := self._sheaf.raised_in(page, box, sheet.turn):
            pieces = with_raised(pieces, runs)
        return _Part(page, sheet, box, grid_in(replace(sheet, pieces=pieces), box, like))

    def _place(self, caption: Caption) -> _Place | None:
        sheet = caption.box and self._sheaf.sheet(caption.page, sideways=caption.lines[0].turned)
        if not (sheet and (box := self._sheaf.box_of(caption, sheet.turn))):
            return None
        below, above = area_under(sheet, box), area_under(sheet.upside_down(), mirrored(box))
        if _merit(below) < _RULED and (head := head_beside(sheet, box)):
            below = max(below, area_under(sheet, head), key=_merit)
        return _Place(sheet, box, below, above and replace(above, box=mirrored(above.box)))


def _ends_page(sheet: Sheet, box: Box) -> bool:
    """Only a few words follow it, or footnotes under their short rule."""
    left, _, right, bottom = box
    if bottom < _FOOT * sheet.height or any(caption[1] > bottom for caption in sheet.captions):
        return False
    short = (rule.at for rule in sheet.rules if rule.at > bottom + 2 and rule.length < sheet.measure / 2)
    foot = min(short, default=sheet.height)
    after = (each for each in sheet.pieces if bottom < each.y < foot and each.left < right and each.right > left)
    return sum(len(each.text) for each in after) <= _MOST_LETTERS_AFTER
