"""What is kept of a document to compare it with others: a few kilobytes."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from engine.metadata.layout import Layout, Sheet
from engine.metadata.vocabulary import words
from engine.reading.document import Box, Page, area

ACROSS, DOWN = 100, 200  # bins
_MOST_BLOCKS = 24
_MOST_LINES = 80
_LONGEST_LINE = 100
_FIGURES = re.compile(r"\d+")
Block = tuple[Box, str]  # in shares of the page; "t" for text, or "g" for a graphic


@dataclass(frozen=True, slots=True)
class Look:
    blocks: tuple[Box, ...]  # of the opening page's text, in shares of the page; none without geometry
    text_bins: int  # one bit for each bin
    graphic_bins: int
    tree: str
    vocabulary: frozenset[str]
    lines: tuple[str, ...]  # those of the opening page that might be a marker


def look_of(layout: Layout) -> Look:
    sheet = layout.opening
    blocks = _blocks(sheet.spots[0].page) if sheet.spots else []
    text = [box for box, kind in blocks if kind == "t"]
    text_bins = _bins(text)
    graphic_bins = _bins([box for box, kind in blocks if kind == "g"]) & ~text_bins
    lines = _display_lines(sheet)
    later = [line for each in layout.front if each.is_sparse for line in _display_lines(each)]
    vocabulary = frozenset(word for word in words(_FIGURES.sub(" ", " ".join([*lines, *later]))) if len(word) > 2)
    return Look(tuple(text), text_bins, graphic_bins, _tree(blocks), vocabulary, tuple(lines))


def _display_lines(sheet: Sheet) -> list[str]:
    """Running text differs from one document of a series to the next, so it would only hide what they share."""
    lines = (spot.text for spot in sheet.spots if sheet.is_sparse or not spot.in_prose or spot.depth > 0.9)
    return list(dict.fromkeys(line for line in lines if len(line) <= _LONGEST_LINE))[:_MOST_LINES]


def _blocks(page: Page) -> list[Block]:
    if page.width <= 0 or page.height <= 0:
        return []

    def shares(box: Box) -> Box:
        scales = (page.width, page.height) * 2
        left, top, right, bottom = (min(max(edge / scale, 0), 1) for edge, scale in zip(box, scales, strict=True))
        return left, top, right, bottom

    text = [(shares(box), "t") for region in page.regions if (box := region.box) and not region.lines[0].turned]
    # A picture of nearly the whole page is its background, or its scan.
    graphics = [(box, "g") for box in map(shares, page.pictures) if area(box) < 0.9]
    return sorted(text + graphics, key=lambda block: -area(block[0]))[:_MOST_BLOCKS]


def _bins(boxes: Sequence[Box]) -> int:
    bins = 0
    for left, top, right, bottom in boxes:
        first, last = (min(int(edge * ACROSS), ACROSS - 1) for edge in sorted((left, right)))
        row = (1 << last + 1) - (1 << first)
        for down in range(int(top * DOWN), min(int(bottom * DOWN) + 1, DOWN)):
            bins |= row << down * ACROSS
    return bins


def _tree(blocks: list[Block]) -> str:
    """The MXY tree, spelled out: H or V for each cut along white space, and each block's kind."""
    for letter, axis in (("H", 1), ("V", 0)):
        if len(parts := _cut(blocks, axis)) > 1:
            return letter.join(map(_tree, parts))
    return "".join(kind for _, kind in blocks)


def _cut(blocks: list[Block], axis: int) -> list[list[Block]]:
    parts: list[list[Block]] = []
    reach = -1.0
    for block in sorted(blocks, key=lambda block: block[0][axis]):
        if block[0][axis] > reach:
            parts.append([])
        parts[-1].append(block)
        reach = max(reach, block[0][axis + 2])
    return parts
