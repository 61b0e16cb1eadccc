"""The sheets of a document, each made when it is first needed."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

from engine.entities.body import Body
from engine.entities.captions import Caption
from engine.entities.drawings import Drawings, Drawn
from engine.entities.tables.sheets import Sheet, measure_of, sheet_of
from engine.entities.tables.sideways import turned, upright
from engine.reading.document import Box, Line, enclosing

MOST_PAGES = 400  # of a document, on which cells are looked for


class Sheaf:
    def __init__(self, body: Body, captions: Sequence[Caption], drawings: Drawings) -> None:
        self._size, self._measure, self._drawings = body.size, measure_of(body), drawings
        self._pages = {kept.number: (kept, whole) for kept, whole in zip(body.pages, body.document.pages, strict=True)}
        self._captions: dict[int, list[Caption]] = defaultdict(list)
        self._sheets: dict[tuple[int, bool], Sheet] = {}
        for caption in captions:
            for each in filter(None, (caption, caption.stamp)):
                self._captions[each.page].append(each)

    def sheet(self, number: int, *, sideways: bool = False) -> Sheet | None:
        if (number, sideways) not in self._sheets and number in self._pages and len(self._sheets) < MOST_PAGES:
            self._sheets[number, sideways] = self._made(number, sideways)
        return self._sheets.get((number, sideways))

    def box_of(self, caption: Caption, turn: int) -> Box | None:
        box = _above_rules(caption, self._drawings.on(caption.page))
        return box and turned(box, turn, self._pages[caption.page][0])

    def _made(self, number: int, sideways: bool) -> Sheet:
        page = self._pages[number][0]
        lines, drawn, turn = (
            upright(self._drawings, page) if sideways else (self._lines(number), self._drawings.on(number), 0)
        )
        sides = (page.height, page.width) if turn else (page.width, page.height)
        boxes = [box for caption in self._captions[number] if (box := self.box_of(caption, turn))]
        sheet = sheet_of(lines, drawn, sides, self._size, self._measure)
        pieces = [each for each in sheet.pieces if not any(_holds(box, each.x, each.y) for box in boxes)]
        return replace(sheet, pieces=pieces, captions=boxes, turn=turn)

    def _lines(self, number: int) -> list[Line]:
        """A header that is repeated on page after page was taken for a running head, but it is under a caption."""
        kept, whole = self._pages[number]
        top = min((box[1] for caption in self._captions[number] if (box := caption.box)), default=whole.height)
        known = {id(line) for line in kept.lines}
        return [line for line in whole.lines if id(line) in known or (line.box and top < line.box[1] < kept.height / 2)]


def _above_rules(caption: Caption, drawn: Drawn) -> Box | None:
    """Captions are found from the text alone, so one may have run on into the first cell of a grid."""
    if not (boxes := [line.box for line in caption.lines if line.box]):
        return None
    walls = [wall for wall in drawn.vertical if wall[1] > boxes[0][3]] if len(boxes) > 1 else []
    left, _, right, _ = enclosing(boxes)
    top = min((wall[1] for wall in walls if left < wall[0] < right), default=boxes[-1][3])
    return enclosing(boxes[:1] + [box for box in boxes[1:] if box[1] + box[3] < 2 * top])


def _holds(box: Box, x: float, y: float) -> bool:
    return box[0] <= x <= box[2] and box[1] <= y <= box[3]
