"""A page's lines from top to bottom, whatever order they are read in."""

import re
from collections.abc import Sequence
from dataclasses import replace
from statistics import median

from engine.metadata.articles.wording import is_article_type
from engine.metadata.layout import LONGEST_LINE, Sheet, Spot, is_prose
from engine.reading.document import enclosing

_GAP, _GAP_IN_A_SCAN = 0.7, 5.5  # the widest within a line, in font sizes
_TOO_TALL = 1.4  # times what is usual on the page for type of its size
_MARK_SIZE = 0.67  # of its line's
_MARKS = re.compile(r"[\d*∗†‡§¶]|[, ][a-h]\b")


def rows_of(sheet: Sheet) -> list[Spot]:
    """A line that a formula or an old text layer has left in pieces is made whole. Marks alone are left out."""
    spots = [spot for spot in sheet.spots if spot.line.box]
    if is_scanned(sheet):  # the weight of its type is a guess, and its size a rough one
        page = replace(spots[0].page, ocr=True)
        spots = [replace(spot, line=replace(spot.line, bold=False, italic=False), page=page) for spot in spots]
    else:
        spots = _in_their_own_sizes(spots)
    rows: list[Spot] = []
    for band in _bands(spots):
        runs: list[list[Spot]] = []
        for spot in sorted(band, key=lambda spot: spot.box[0]):
            if runs and _adjoins(runs[-1][-1], spot):
                runs[-1].append(spot)
            else:
                runs.append([spot])
        rows += map(_joined, runs)
    return [row for row in rows if any(map(str.isalpha, row.text)) or len(row.text) > 3]


def _in_their_own_sizes(spots: Sequence[Spot]) -> list[Spot]:
    """A line is given the size of its middle, which may be a raised mark. It is then too tall for its size."""
    usual = median([_height(spot) / spot.line.size for spot in spots if spot.line.size > 0] or [1])
    tall = {spot for spot in spots if _height(spot) > _TOO_TALL * usual * spot.line.size and _MARKS.search(spot.text)}
    sound = [spot for spot in spots if spot not in tall]
    return [_resized(spot, sound) if spot in tall else spot for spot in spots]


def _resized(spot: Spot, sound: Sequence[Spot]) -> Spot:
    """Like the neighbour that is most nearly of its height."""
    height, size = max(_height(spot), 1), spot.line.size
    around = (each for each in sound if abs(each.box[1] - spot.box[1]) < 4 * height and overlap(each, spot))
    alike = (each for each in around if 0.72 < _height(each) / height < 1.1 and each.line.size > 1.25 * size)
    if near := min(alike, key=lambda each: abs(_height(each) - height), default=None):
        return replace(spot, line=replace(spot.line, size=near.line.size, bold=near.line.bold, italic=near.line.italic))
    return replace(spot, line=replace(spot.line, size=min(size / _MARK_SIZE, height)))


def _height(spot: Spot) -> float:
    return spot.box[3] - spot.box[1]


def is_scanned(sheet: Sheet) -> bool:
    """The text layer that an old OCR program left passes for type, but puts the ends of most lines at whole points."""
    boxes = [spot.box for spot in sheet.spots if spot.line.box]
    lefts, rights = {box[0] for box in boxes}, {box[2] for box in boxes}
    is_on_a_grid = _are_whole(lefts, 6, 0.8) or _are_whole(lefts | rights, 10, 0.55)
    return bool(boxes) and (is_on_a_grid or sheet.spots[0].page.ocr)


def _are_whole(edges: set[float], fewest: int, share: float) -> bool:
    return len(edges) >= fewest and sum(edge % 1 == 0 for edge in edges) > share * len(edges)


def overlap(one: Spot, other: Spot) -> bool:
    """They are in one column."""
    return one.box[0] < other.box[2] and other.box[0] < one.box[2]


def are_level(one: Spot, other: Spot) -> bool:
    shared = min(one.box[3], other.box[3]) - max(one.box[1], other.box[1])
    return shared > 0.6 * min(one.box[3] - one.box[1], other.box[3] - other.box[1])


def comes_next(upper: Spot, lower: Spot) -> bool:
    """It is further along the same line, or on the next, whichever column it is in."""
    return are_level(upper, lower) or 0 < lower.box[1] - upper.box[1] < 2.6 * upper.line.size


def same_size(one: Spot, other: Spot) -> bool:
    small, large = sorted((one.line.size, other.line.size))
    return small >= large * (0.8 if one.page.ocr else 0.94)


def same_type(one: Spot, other: Spot) -> bool:
    return same_size(one, other) and (one.line.bold, one.line.italic) == (other.line.bold, other.line.italic)


def _bands(spots: Sequence[Spot]) -> list[list[Spot]]:
    bands: list[list[Spot]] = []
    for spot in sorted(spots, key=lambda spot: spot.box[1] + spot.box[3]):
        if bands and are_level(bands[-1][0], spot):
            bands[-1].append(spot)
        else:
            bands.append([spot])
    return bands


def _adjoins(left: Spot, right: Spot) -> bool:
    small, large = sorted((left.line.size, right.line.size))
    if large >= 2 * small or (small != large and is_article_type(left.text)):
        return False
    is_loose = left.page.ocr and small == large and not (left.in_prose or right.in_prose)
    return -small < right.box[0] - left.box[2] < (_GAP_IN_A_SCAN if is_loose else _GAP) * small


def _joined(run: Sequence[Spot]) -> Spot:
    if len(run) == 1:
        return run[0]
    typical, text = max(run, key=lambda spot: len(spot.text)), " ".join(spot.text for spot in run)[:LONGEST_LINE]
    line = replace(typical.line, text=text, box=enclosing(spot.box for spot in run), measured=())
    return Spot(line, typical.page, run[0].index, text, is_prose(text))
