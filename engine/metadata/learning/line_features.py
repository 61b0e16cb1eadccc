"""The lines that could be a title or a byline, as numbers. None of them names a layout, an agency or a wording."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from engine.metadata.layout import Layout, Sheet, Spot
from engine.metadata.names import BYLINE
from engine.metadata.proposers.titles import LABEL
from engine.metadata.proposers.typography import runs_into
from engine.metadata.validation import KINDS, Reference
from engine.metadata.values.title_checks import is_banner, is_imprint
from engine.metadata.vocabulary import squeezed, words

Matrix = NDArray[np.float64]

LINE_FEATURES = 69
_LINK_FEATURES = 7
_LINES_A_PAGE = (24, 14, 10)  # of the opening page, and of the two after it
_LONGEST = 250


@dataclass(frozen=True)
class Lines:
    spots: list[Spot]
    features: Matrix  # a row for each spot
    blocks: list[int]  # spots that are set as one block share a number


def lines_of(layout: Layout, reference: Reference) -> Lines:
    sheets = [sheet for sheet in layout.front if sheet.number >= layout.opening.number]
    spots: list[Spot] = []
    pages = [np.empty((0, LINE_FEATURES))]
    for order, (sheet, most) in enumerate(zip(sheets, _LINES_A_PAGE, strict=False)):
        if chosen := _worth_a_look(layout, sheet, most, opening=order == 0):
            spots += chosen
            with np.errstate(all="ignore"):  # a damaged file may give any size
                pages.append(_page_features(layout, sheet, order, chosen, reference))
    features = np.nan_to_num(np.vstack(pages)).clip(-8, 8)
    return Lines(spots, features, np.cumsum(features[:, 0] == 0).tolist())


def _worth_a_look(layout: Layout, sheet: Sheet, most: int, *, opening: bool) -> list[Spot]:
    """The first lines and the largest. Of a later page of running text, only its head."""
    worded = [spot for spot in sheet.spots if len(spot.line.text) <= _LONGEST and sum(map(str.isalnum, spot.text)) > 1]
    if not (opening or sheet.is_sparse):
        most = 4
    # Running text in the body's type is neither title nor byline, unless the page starts with it.
    worded = [spot for spot in worded if not (spot.in_prose and spot.index > 3 and _is_plain(layout, sheet, spot))]
    largest = sorted((spot for spot in worded if spot.line.size > 1.15 * layout.body_size), key=lambda s: -s.line.size)
    first = sorted(worded, key=lambda spot: spot.depth)
    chosen = list(dict.fromkeys([*largest[: most // 2], *first]))[:most]
    return sorted(chosen, key=lambda spot: spot.index)


def _is_plain(layout: Layout, sheet: Sheet, spot: Spot) -> bool:
    return not (sheet.is_sparse or spot.line.bold or spot.line.heading or spot.line.size > 1.15 * layout.body_size)


def _page_features(layout: Layout, sheet: Sheet, order: int, spots: Sequence[Spot], reference: Reference) -> Matrix:
    wording = np.array([list(_wording(layout, sheet, spot, reference)) for spot in spots], dtype=float)
    sizes = np.array([_size(layout, spot) for spot in spots])
    titular = wording[:, 0] * (1 - wording[:, len(KINDS)])
    tops = [sizes.max(), sizes[titular >= min(0.4, titular.max())].max()]
    links = np.array([[0.0] * _LINK_FEATURES, *map(_link, spots, spots[1:], [reference] * len(spots))])
    below = np.roll(links, -1, axis=0)
    blocks = np.cumsum(links[:, 0] == 0)
    block_sizes = np.bincount(blocks)[blocks]
    of_blocks = [np.bincount(blocks, column)[blocks] / block_sizes for column in wording[:, [0, 1, 2, 8]].T]
    neighbours = [np.roll(wording[:, :3], shift, axis=0) * link[:, 1:2] for shift, link in ((1, links), (-1, below))]
    return np.column_stack(
        [
            links,
            wording,
            [list(_setting(layout, sheet, order, spot)) for spot in spots],
            *(np.log(sizes / top) for top in (*tops, layout.body_size if spots[0].line.size else 1)),
            np.log1p([(sizes > 1.08 * size).sum() for size in sizes]),
            np.log1p(np.cumsum(titular) - titular),
            np.log1p(np.cumsum(wording[:, 1]) - wording[:, 1]),
            below,
            np.log(block_sizes),
            *of_blocks,
            *neighbours,
        ]
    )


def _size(layout: Layout, spot: Spot) -> float:
    """Markup stands in for type where the format has none."""
    if spot.line.size > 0:
        return spot.line.size
    return {0: 1.0, 1: 2.0, 2: 1.5}.get(spot.line.heading, 1.2)


def _wording(layout: Layout, sheet: Sheet, spot: Spot, reference: Reference) -> Iterator[float]:
    text, likeness = spot.text, reference.likeness(spot.text)
    parts, plain = text.split(), squeezed(text)
    telling = [word for word in words(text) if len(word) > 3]
    yield from (likeness[kind] for kind in KINDS)
    yield is_imprint(text)
    yield is_banner(text)
    yield from reference.title_edges(text)
    yield math.log(len(parts))
    yield sum(map(str.isdigit, text)) / len(text)
    yield sum(part[0].isupper() for part in parts) / len(parts)
    yield text.isupper()
    yield text.endswith(".")
    yield text.endswith(":")
    yield text.count(",") / len(parts)
    yield spot.in_prose
    yield sum(word in layout.text_words for word in telling) / (len(telling) + 0.5)
    yield len(plain) > 8 and any(plain in other.displayed for other in layout.front if other is not sheet)
    yield bool(LABEL.match(text))
    yield bool(BYLINE.match(text))
    yield spot.index > 0 and bool(BYLINE.fullmatch(sheet.spots[spot.index - 1].text))


def _setting(layout: Layout, sheet: Sheet, order: int, spot: Spot) -> Iterator[float]:
    left, _, right, _ = spot.box
    width = spot.page.width or 1
    yield from (order == 0, sheet.is_sparse, sheet in layout.title_pages, spot.page.ocr, sheet.has_boxes)
    yield from (spot.depth, spot.depth**2, spot.depth < 0.07, math.log1p(spot.index), spot.line.bold)
    yield (right - left) / width
    yield abs((left + right) / width - 1) if spot.line.box else 0


def _link(upper: Spot, lower: Spot, reference: Reference) -> list[float]:
    """Between a line and the next: whether they are set as one block, then whether they are neighbours at all."""
    if lower.index != upper.index + 1:
        return [0.0] * _LINK_FEATURES
    size = max(upper.line.size, lower.line.size, 1)
    gap = (lower.box[1] - upper.box[1]) / size if lower.line.box else 3
    near = 1 / (1 + max(gap - 1.2, 0)) if gap > 0.3 else 0
    step = math.log(max(lower.line.size, 1) / max(upper.line.size, 1))
    alike = abs(step) < (0.2 if upper.page.ocr else 0.06) and upper.line.bold == lower.line.bold
    same_case = upper.text.isupper() == lower.text.isupper()
    joined = reference.joins(upper.text, lower.text)
    return [alike and near > 0.4, near, step, alike and same_case, runs_into(upper, lower), joined, joined * near]
