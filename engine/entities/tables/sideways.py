"""A table that lies on its side on a page which is otherwise upright. The reader gives such lines no words."""

from collections import Counter
from contextlib import closing

import pypdfium2 as pdfium

from engine.entities.drawings import Drawings
from engine.entities.drawn import Drawn
from engine.entities.turning import turned
from engine.reading.cleaning import clean
from engine.reading.document import Line, Page, Word
from engine.reading.pdf.characters import Characters, Frame
from engine.reading.pdf.runs import Run, read_runs, without_doubles


def upright(drawings: Drawings, read: Page) -> tuple[list[Line], Drawn, int]:
    """The page's sideways lines and its drawings, read again after a turn; and that turn."""
    with drawings.page(read.number) as page:
        angles = Counter(run.style.angle for run in (_runs(page, measured=False) if page else ()))
        if page is None or not (angles[90] or angles[270]):
            return [], Drawn(), 0
        turn = 90 if angles[90] >= angles[270] else 270
        page.set_rotation((page.get_rotation() + turn) % 360)
        lines = [_line(run) for run in without_doubles(_runs(page, measured=True)) if not run.turned]
    drawn = drawings.on(read.number)
    kinds = drawn.vertical, drawn.horizontal, drawn.shades
    horizontal, vertical, shades = ([turned(box, turn, read) for box in boxes] for boxes in kinds)
    return lines, Drawn(horizontal, vertical, shades), turn


def _runs(page: pdfium.PdfPage, *, measured: bool) -> list[Run]:
    with closing(page.get_textpage()) as layer:
        return read_runs(Characters(layer, Frame(page)), measured=measured)


def _line(run: Run) -> Line:
    words = tuple(Word(clean(x.text.replace("\ufffe", "-")), x.box, x.size, x.style.bold) for x in run.words)
    return Line(" ".join(word.text for word in words), run.box, run.size, run.style.bold, measured=words)
