"""The sheets of a document, each made when it is first needed."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import replace

from engine.entities.body import Body
from engine.entities.captions import Caption
from engine.entities.captions.sheet import is_scan
from engine.entities.drawings import Drawings
from engine.entities.drawn import Drawn
from engine.entities.tables.raised import RaisedRun, raised_runs
from engine.entities.tables.sheets import Sheet, prose_of, sheet_of
from engine.entities.tables.sideways import upright
from engine.entities.turning import turned
from engine.reading.document import Box, Line, enclosing

MOST_PAGES = 400  # of a document, on which cells are looked for
MOST_CAPTIONS = 12  # of a page
_HEADER = 100  # points under a caption


class Sheaf:
    def __init__(self, body: Body, captions: Sequence[Caption], drawings: Drawings) -> None:
        self._prose, self._drawings = prose_of(body), drawings
        self._pages = {kept.number: (kept, whole) for kept, whole in zip(body.pages, body.document.pages, strict=True)}
        self._captions: dict[int, list[Caption]] = defaultdict(list)
        self._sheets: dict[tuple[int, bool], Sheet] = {}
        for caption in captions:
            for each in filter(None, (caption, caption.stamp)):
                self._captions[each.page].append(each)
        self._headers = {text for number in list(self._captions) for text in self._under_captions(number)}

    def sheet(self, number: int, *, sideways: bool = False) -> Sheet | None:
        if (number, sideways) not in self._sheets and number in self._pages and len(self._sheets) < MOST_PAGES:
            self._sheets[number, sideways] = self._made(number, sideways)
        return self._sheets.get((number, sideways))

    def box_of(self, caption: Caption, turn: int) -> Box | None:
        box = _above_rules(caption, self._drawings.on(caption.page))
        return box and turned(box, turn, self._pages[caption.page][0])

    def raised_in(self, number: int, box: Box, turn: int) -> list[RaisedRun]:
        if is_scan(self._pages[number][1]):  # whose baselines say nothing
            return []
        with self._drawings.page(number) as page:
            if page is None:
                return []
            page.set_rotation((page.get_rotation() + turn) % 360)
            return raised_runs(page, box)

    def _made(self, number: int, sideways: bool) -> Sheet:
        page = self._pages[number][0]
        lines, drawn, turn = (
            upright(self._drawings, page) if sideways else (self._lines(number), self._drawings.on(number), 0)
        )
        sides = (page.height, page.width) if turn else (page.width, page.height)
        boxes = [box for caption in self._captions[number][:MOST_CAPTIONS] if (box := self.box_of(caption, turn))]
        sheet = sheet_of(lines, drawn, sides, *self._prose)
        pieces = [each for each in sheet.pieces if not any(_holds(box, each.x, each.y) for box in boxes)]
        return replace(sheet, pieces=pieces, captions=boxes, turn=turn)

    def _under_captions(self, number: int) -> list[str]:
        boxes = [box for each in self._captions[number][:MOST_CAPTIONS] if each.kind == "table" and (box := each.box)]
        lines = self._pages[number][1].lines
        return [line.text for box in boxes for line in lines if line.box and 0 < line.box[3] - box[3] < _HEADER]

    def _lines(self, number: int) -> list[Line]:
        """With what was taken for a running head or a page number, but is a repeated header or a cell of a row."""
        kept, whole = self._pages[number]
        known = {id(line) for line in kept.lines}
        levels = Counter(round(line.box[3]) for line in kept.lines if line.box)

        def is_of_table(line: Line, box: Box) -> bool:
            return levels[round(box[3])] > 0 or (box[1] < whole.height / 2 and line.text in self._headers)

        return [line for line in whole.lines if id(line) in known or (line.box and is_of_table(line, line.box))]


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
