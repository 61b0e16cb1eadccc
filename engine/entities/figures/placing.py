"""Which picture belongs to which caption."""

from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cache

from engine.entities.body import Body
from engine.entities.captions import Caption, Kind
from engine.entities.captions.candidates import turn_of
from engine.entities.captions.sheet import PROSE_LETTERS, is_scan
from engine.entities.figures import rooms
from engine.entities.figures.margins import margins_of, type_area
from engine.entities.figures.rooms import Find, flip
from engine.entities.figures.scene import Scene, scene_of
from engine.entities.turning import turned
from engine.reading.document import Box, Page, area, enclosing, rounded

_MOST_ON_A_PAGE = 16  # captions whose pictures are looked for
_MOST_PLATES = 40
_FULL_PAGE = 0.15  # the least share of a page that a picture takes which has the page to itself
_NEARER = 50  # points by which a picture on the unusual side must be nearer
_LEAST_TEXT = 30  # points: a figure that is only text is taller than this, and nearer to its caption

MarksOf = Callable[[Page], Sequence[Box]]


@dataclass(frozen=True, slots=True)
class Place:
    page: int
    box: Box
    turn: int = 0  # degrees clockwise that make a sideways picture upright


def places_of(
    body: Body, captions: Sequence[Caption], figures: Sequence[Caption], marks_of: MarksOf
) -> list[Place | None]:
    """One for each of the figures. `captions` are all of the document's."""
    search = _Search(body, captions, marks_of)
    finds = [search.sides(figure.stamp or figure) for figure in figures]
    votes = Counter(side for each in finds if len(drawn := _drawn(each).keys() - {"beside"}) == 1 for side in drawn)
    usual = "below" if votes["below"] > votes["above"] else "above"
    handicap = _NEARER if votes["below"] != votes["above"] else _NEARER / 4
    if figures and not any(map(_drawn, finds)) and len(plates := search.plates(figures[-1].page)) == len(figures):
        return list(plates)
    return [search.place(figure, _best(each, usual, handicap)) for figure, each in zip(figures, finds, strict=True)]


def _drawn(finds: dict[str, Find]) -> dict[str, Find]:
    return {side: find for side, find in finds.items() if find.is_drawn}


def _best(finds: dict[str, Find], usual: str, handicap: float) -> Find | None:
    if drawn := _drawn(finds):
        largest = max(area(find.box) for find in drawn.values())
        sizable = {side: find for side, find in drawn.items() if area(find.box) > largest / 12}
        handicaps = {usual: 0, "beside": 1.2 * _NEARER}
        return sizable[min(sizable, key=lambda side: sizable[side].gap + handicaps.get(side, handicap))]
    text = finds.get(usual)
    return text if text and text.gap < _LEAST_TEXT < text.box[3] - text.box[1] else None


class _Search:
    def __init__(self, body: Body, captions: Sequence[Caption], marks_of: MarksOf) -> None:
        self._body, self._marks_of = body, marks_of
        self._pages = {page.number: page for page in body.pages}
        self._whole = {page.number: page for page in body.document.pages}
        self._captions: dict[int, list[Caption]] = defaultdict(list)
        for caption in (*captions, *(each.stamp for each in captions if each.stamp)):
            self._captions[caption.page].append(caption)
        self._margins = margins_of(body)
        self._taken: set[int] = set()  # the pages that one picture fills
        self._scene = cache(self._make_scene)

    def sides(self, caption: Caption) -> dict[str, Find]:
        page, turn = self._pages[caption.page], self._turn(caption)
        if not caption.box or len(self._captions[page.number]) > _MOST_ON_A_PAGE:
            return {}
        scene, box = self._scene(page.number, turn), turned(caption.box, turn, page)
        others = [
            (each.kind, turned(each.box, turn, page))
            for each in self._captions[page.number]
            if each.box and each is not caption
        ]
        upside_down = [(kind, flip(other, scene.height)) for kind, other in others]
        below = _above(rooms.flipped(scene), flip(box, scene.height), upside_down, is_flipped=True)
        finds = {
            "above": _above(scene, box, others, is_flipped=False),
            "below": below and replace(below, box=flip(below.box, scene.height)),
            "beside": rooms.beside(scene, box, [other for _, other in others]),
        }
        return {side: find for side, find in finds.items() if find}

    def place(self, figure: Caption, find: Find | None) -> Place | None:
        caption = figure.stamp or figure
        if figure.stamp and len(self._captions[caption.page]) == 1 and (place := self._filling(caption.page)):
            return place
        if caption.box and not (find and find.is_drawn):
            free = (number for number in (caption.page - 1, caption.page + 1) if not self._captions.get(number))
            if place := next(filter(None, map(self._filling, sorted(set(free) - self._taken))), None):
                self._taken.add(place.page)
                return place
        if not find:
            return None
        page, turn = self._pages[caption.page], self._turn(caption)
        upright = replace(page, width=page.height, height=page.width)
        return Place(page.number, rounded(turned(find.box, -turn % 360, upright)), turn)

    def plates(self, after: int) -> list[Place]:
        """The pages of unlabelled pictures at the end of a manuscript."""
        free = [number for number in self._pages if number > after and not self._captions.get(number)]
        return [place for number in free[-_MOST_PLATES:] if (place := self._filling(number))]

    def _filling(self, number: int) -> Place | None:
        """A picture that has a page to itself."""
        if number == 1 or number not in self._pages or _has_prose(self._pages[number]):
            return None
        scene, page = self._scene(number, 0), self._pages[number]
        if is_scan(page) and page.pictures and not is_scan(self._body.pages[0]):
            scene = Scene(page.width, page.height, marks=list(page.pictures))  # it only looks like a scan
        if not scene.marks or area(enclosing(scene.marks)) < _FULL_PAGE * scene.width * scene.height:
            return None
        return Place(number, rounded(enclosing(scene.marks + scene.lettering)))

    def _turn(self, caption: Caption) -> int:
        is_turned = caption.lines[0].turned
        return turn_of([line for line in self._pages[caption.page].lines if line.turned]) if is_turned else 0

    def _make_scene(self, number: int, turn: int) -> Scene:
        page = self._pages[number]
        left, top, right, bottom = type_area(self._whole[number], page, self._margins)

        def is_inside(box: Box | None) -> bool:
            return box is not None and box[3] > top and box[1] < bottom and box[2] > left and box[0] < right

        inner = replace(page, lines=tuple(line for line in page.lines if is_inside(line.box)))
        marks = [box for box in self._marks_of(self._whole[number]) if is_inside(box)]
        return scene_of(inner, self._captions.get(number, ()), marks, self._body.size, turn)


def _above(scene: Scene, box: Box, others: list[tuple[Kind, Box]], *, is_flipped: bool) -> Find | None:
    boxes = [other for _, other in others]
    walls = [*scene.prose, *boxes, box]
    claims = [rooms.shaft(other, walls) for other in boxes]
    tables = [other for kind, other in others if kind != "figure"]
    for table in tables:  # its cells may be on either side
        claims.append(flip(rooms.shaft(flip(table, 0), [flip(wall, 0) for wall in walls]), 0))
    return rooms.above(scene, box, boxes, claims, [] if is_flipped else tables)


def _has_prose(page: Page) -> bool:
    return sum(len(line.text) > 2 * PROSE_LETTERS for line in page.lines) > 4
