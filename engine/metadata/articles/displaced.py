"""A byline that is not under its title: some journals set it over the title, and some under the abstract."""

from collections.abc import Sequence

from engine.metadata.articles.bylines import Byline, BylineReader
from engine.metadata.articles.persons import pieces_of
from engine.metadata.articles.rows import overlap
from engine.metadata.articles.wording import INSTITUTION, LABEL
from engine.metadata.layout import Layout, Spot, is_below

_DISPLAY = 1.25  # times the size of the text: with no byline under it, only its size tells a title
_HIGHEST = 70  # points over the title
_FEWEST_WORDS = 4


def displaced_byline(layout: Layout, title: Sequence[Spot], rows: Sequence[Spot]) -> Byline | None:
    first = title[0]
    if first.line.size < _DISPLAY * layout.body_size or sum(len(row.text.split()) for row in title) < _FEWEST_WORDS:
        return None
    smaller = [row for row in rows if row.line.size < first.line.size]
    over = [row for row in smaller if 0 < first.box[1] - row.box[1] < _HIGHEST and overlap(first, row)]
    return _over(layout, over, first) or _under(layout, [row for row in smaller if row.box[1] > title[-1].box[1]])


def _over(layout: Layout, rows: Sequence[Spot], title: Spot) -> Byline | None:
    """It is the last thing before the title, and no running head."""
    reader = BylineReader(layout, rows)
    start = next((row for row in rows if row.depth > 0.07 and reader.starts_at(row)), None)
    byline = reader.read(start) if start else None
    return byline if byline and byline.rows[-1] is rows[-1] and is_below(rows[-1], title, 2.5) else None


def _under(layout: Layout, rows: Sequence[Spot]) -> Byline | None:
    """Names with the marks of their addresses, which follow them."""
    reader = BylineReader(layout, rows)
    for row in rows:
        if row.in_prose or not reader.starts_at(row) or not any(piece.marked for piece in pieces_of(row.text)):
            continue
        if any(is_below(each, row, 0.7) and LABEL.match(each.text) for each in rows):
            continue
        byline = reader.read(row)
        under = (each for each in rows if is_below(byline.rows[-1], each, 2.5))
        return byline if any(INSTITUTION.search(each.text) for each in under) else None
    return None
