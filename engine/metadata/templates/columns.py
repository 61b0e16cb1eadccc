"""One column of a header, whether or not the reader has run the columns' lines together."""

from collections.abc import Sequence
from dataclasses import replace

from engine.metadata.layout import Spot
from engine.metadata.templates.placing import is_level
from engine.metadata.templates.scroll import size_of
from engine.reading.document import Box, enclosing


def column_of(block: Sequence[Spot], page: Sequence[Spot], which: int, count: int) -> list[Spot]:
    """The header is all that is level with the block. Nothing, where it has fewer columns than `count`."""
    band = enclosing(spot.box for spot in block if spot.page is block[0].page)
    header = sorted((spot for spot in page if spot.line.box and is_level(spot.box, band)), key=lambda spot: spot.box[1])
    boxes = [word.box for spot in header for word in spot.line.words if word.box]
    gutters = _gutters(boxes, size_of(block[0]))[: count - 1]
    if len(gutters) < count - 1:
        return []
    edges = [-float("inf"), *sorted(gutters), float("inf")]
    return [piece for spot in header if (piece := _piece(spot, edges[which - 1], edges[which]))]


def _gutters(boxes: list[Box], least: float) -> list[float]:
    """The middles of the upright gaps that no word crosses, the widest first."""
    gaps, reach = [], None
    for left, _, right, _ in sorted(boxes):
        if reach is not None and left - reach >= least:
            gaps.append((left - reach, (left + reach) / 2))
        reach = right if reach is None else max(reach, right)
    return [middle for _, middle in sorted(gaps, reverse=True)]


def _piece(spot: Spot, left: float, right: float) -> Spot | None:
    words = tuple(word for word in spot.line.words if word.box and left < word.box[0] < right)
    if not words:
        return None
    text, box = " ".join(word.text for word in words), enclosing(word.box for word in words if word.box)
    return replace(spot, text=text, line=replace(spot.line, text=text, box=box, measured=words))
