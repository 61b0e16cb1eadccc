"""Exponents and the marks of notes in a table. The reader sets them level, so that 10³ would pass for 103."""

import ctypes
import math
import re
from bisect import bisect
from collections.abc import Iterator
from contextlib import closing
from itertools import islice, takewhile
from typing import NamedTuple

import pypdfium2 as pdfium
from pypdfium2 import raw

from engine.entities.tables.pieces import Piece
from engine.reading.document import Box
from engine.reading.pdf.calls import unchecked
from engine.reading.pdf.characters import Frame

MOST_CHARACTERS, MOST_RUNS = 30_000, 1000  # of a page
_LONGEST_RUN, _CONTEXT = 12, 6  # characters
_SMALLER = 0.88  # of the size of the type beside it
_LEAST_RISE, _MOST_RISE, _NEXT_TO, _TOUCHING = 0.2, 0.7, 1.5, 0.3  # in that size
_LEVEL = "0123456789+-−–=(),abcdefghijklmnoprstuvwxyzABDEGHIJKLMNOPRTUVW"
_RAISED = dict(zip(_LEVEL, "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻⁻⁼⁽⁾,ᵃᵇᶜᵈᵉᶠᵍʰⁱʲᵏˡᵐⁿᵒᵖʳˢᵗᵘᵛʷˣʸᶻᴬᴮᴰᴱᴳᴴᴵᴶᴷᴸᴹᴺᴼᴾᴿᵀᵁⱽᵂ", strict=True))
_RAISED |= {sign: sign for sign in "*∗°◦′″'’®™¹²³"}  # which read as raised wherever they stand
_ORDINAL = re.compile("st|nd|rd|th")

_origin = unchecked(raw.FPDFText_GetCharOrigin)
_unicode = unchecked(raw.FPDFText_GetUnicode, ctypes.c_uint)


class RaisedRun(NamedTuple):
    text: str
    before: str  # the level characters that it follows; none where it leads its word
    after: str
    x: float  # where it starts
    y: float  # its baseline


class _Glyph(NamedTuple):
    text: str
    x: float
    y: float
    place: int


def raised_runs(page: pdfium.PdfPage, box: Box) -> list[RaisedRun]:
    with closing(page.get_textpage()) as layer:
        return list(islice(_runs(list(_glyphs(layer, Frame(page), box)), layer), MOST_RUNS))


def _glyphs(layer: pdfium.PdfTextPage, frame: Frame, box: Box) -> Iterator[_Glyph]:
    handle, point = layer.raw, (ctypes.c_double * 2)()
    to_x, to_y = ctypes.byref(point), ctypes.byref(point, 8)
    for place in range(min(layer.count_chars(), MOST_CHARACTERS)):
        _origin(handle, place, to_x, to_y)
        x, y, _, _ = frame.box(point[0], point[1], point[0], point[1])
        if box[1] <= y <= box[3] and box[0] - 1 <= x <= box[2] and 32 < (code := _unicode(handle, place)) < 0xD800:
            yield _Glyph(chr(code), x, y, place)


def _runs(glyphs: list[_Glyph], layer: pdfium.PdfTextPage) -> Iterator[RaisedRun]:
    """Sizes are asked for only where the baseline moves by a little."""
    for at, glyph in enumerate(glyphs):
        if at and abs(glyph.y - glyphs[at - 1].y) < 0.1 and 0 <= glyph.x - glyphs[at - 1].x < 12:
            continue
        end = at + 1 + len(_beside(glyph, glyphs[at + 1 : at + 1 + _LONGEST_RUN]))
        text = "".join(each.text for each in glyphs[at:end])
        if at and _is_raised(glyph, glyphs[at - 1], layer):
            before = [glyphs[at - 1], *_beside(glyphs[at - 1], glyphs[max(at - _CONTEXT, 0) : at - 1][::-1])]
            yield RaisedRun(text, "".join(each.text for each in reversed(before)), "", glyph.x, glyph.y)
        elif end < len(glyphs) and glyphs[end].x > glyph.x and _is_raised(glyphs[end - 1], glyphs[end], layer):
            yield RaisedRun(text, "", glyphs[end].text, glyph.x, glyph.y)


def _beside(first: _Glyph, others: list[_Glyph]) -> list[_Glyph]:
    """Those that go on from it along its baseline, with no gap."""
    pairs = zip([first, *others], others, strict=False)
    return [b for _, b in takewhile(lambda x: abs(x[1].y - first.y) < 0.1 and abs(x[1].x - x[0].x) < 12, pairs)]


def _is_raised(glyph: _Glyph, base: _Glyph, layer: pdfium.PdfTextPage) -> bool:
    rise, apart = base.y - glyph.y, abs(glyph.x - base.x)
    if not (1 < rise < 15 and apart < 30):
        return False
    size = _size(base, layer)
    is_placed = _LEAST_RISE * size < rise < _MOST_RISE * size and apart < _NEXT_TO * size
    return is_placed and _size(glyph, layer) < _SMALLER * size


def _size(glyph: _Glyph, layer: pdfium.PdfTextPage) -> float:
    raw.FPDFText_GetMatrix(layer, glyph.place, matrix := raw.FS_MATRIX())
    return float(abs(raw.FPDFText_GetFontSize(layer, glyph.place)) * math.hypot(matrix.c, matrix.d))


def with_raised(pieces: list[Piece], runs: list[RaisedRun]) -> list[Piece]:
    """A run that cannot be found in the text of a piece is left as it is."""
    pieces = sorted(pieces, key=lambda each: each.y)
    middles = [each.y for each in pieces]
    for run in sorted(runs, key=lambda run: -run.x):  # so that what is before each is still level
        near = range(bisect(middles, run.y - 12), bisect(middles, run.y + 12))
        holding = [at for at in near if pieces[at].text and pieces[at].left - 1 < run.x < pieces[at].right - 0.5]
        for at in sorted(holding, key=lambda at: abs(pieces[at].y - run.y))[:2]:
            if not _ORDINAL.fullmatch(run.text) and (text := _marked(pieces[at], run)):
                pieces[at] = pieces[at]._replace(text=text)
                _join_to_base(pieces, at, near, run)
                break
    return [each for each in pieces if each.text]


def _marked(piece: Piece, run: RaisedRun) -> str | None:
    if not piece.top - 1 < run.y < piece.bottom + 1:
        return None
    own = " ?".join(map(re.escape, run.text))
    if run.x < piece.left + 1:
        found = [each] if (each := re.match(f"({own})", piece.text)) else []
    else:
        before = " ?".join(map(re.escape, run.before))
        pattern = f"(?={before}( ?{own}))" if before else f"({own}) ?{re.escape(run.after)}"
        found = list(re.finditer(pattern, piece.text)) or list(re.finditer(f"( ?{own})$", piece.text))
    place = len(piece.text) * (run.x - piece.left) / max(piece.right - piece.left, 1)
    if not (best := min(found, key=lambda each: abs(each.start(1) - place), default=None)):
        return None
    rest = piece.text[best.end(1) :]
    if all(each in _RAISED for each in run.text):
        return piece.text[: best.start(1)] + "".join(_RAISED[each] for each in run.text) + rest
    return f"{piece.text[: best.start(1)]}^{run.text}{' ' * rest[:1].isalnum()}{rest}"


def _join_to_base(pieces: list[Piece], at: int, near: range, run: RaisedRun) -> None:
    """Where the reader began a new piece with the run."""
    piece = pieces[at]
    for other in near if run.before and run.x < piece.left + 1 else ():
        base = pieces[other]
        if other != at and base.text.endswith(run.before[-1]) and abs(base.right - piece.left) < _TOUCHING * base.size:
            pieces[other] = base._replace(text=base.text + piece.text, right=piece.right)
            pieces[at] = piece._replace(text="")
            return
