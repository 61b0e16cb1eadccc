"""How far the table under a caption reaches."""

import re
from dataclasses import dataclass

from engine.entities.tables.edges import Rule
from engine.entities.tables.pieces import Band, banded
from engine.entities.tables.sheets import Sheet
from engine.entities.tables.sides import sides_under
from engine.entities.tables.walking import Walk
from engine.reading.document import Box, enclosing

_MARGIN = 8  # points from a table's side, within which a vertical rule is its frame
_ACROSS = 0.85  # of the table's width
_GOES_ON = re.compile(
    r"(?i)\W*(?:table \S+ )?\W?(?:cont(?:inued|inues|inúa|'?d)?\b(?: on .{4,20})?|see footnotes .*)\W*"
)


@dataclass(frozen=True, slots=True)
class Area:
    box: Box
    rules: int  # that cross it
    tabular: int  # its bands that have several pieces
    distance: float  # from the caption


def area_under(sheet: Sheet, caption: Box) -> Area | None:
    left, right, is_ruled = sides_under(sheet, caption)
    top = caption[3] - 2
    others = (box[1] for box in sheet.captions if box[1] > top and box[0] < right and box[2] > left)
    floor = min(others, default=float("inf"))
    bands = banded(each for each in sheet.pieces if top < each.y < floor and left < each.x < right)
    bands = [band for band in bands if not (len(band.text) < 60 and _GOES_ON.fullmatch(band.text))]
    if is_ruled and sheet.measure > sheet.width / 2:
        for band in bands:
            band.prose &= band.left < left + 4 * band.size and not band.tabular  # else it fills a wide cell
    rules = [
        rule
        for rule in sorted(sheet.rules + sheet.shades)
        if top < rule.at < floor and rule.shared(left, right) > (_ACROSS if is_ruled else 0.6) * (right - left)
        if rule.length < 1.15 * (right - left)
    ]
    bands, start = _after_legend(bands, caption[3], rules[0].at if rules else floor)
    walk = Walk(start, [wall for wall in sheet.walls if left + _MARGIN < wall.at < right - _MARGIN])
    walk.down(bands, rules)
    return _area(kept, rules, start) if (kept := walk.kept or walk.boxed) else None


def _area(kept: list[Band], rules: list[Rule], start: float) -> Area:
    box = enclosing((band.left, band.top, band.right, band.bottom) for band in kept)
    around = [rule for rule in rules if box[1] - 1.5 * kept[0].size < rule.at < box[3] + 1.5 * kept[-1].size]
    box = enclosing([box, *((rule.start, rule.at, rule.end, rule.at) for rule in around)])
    return Area(box, len(around), sum(band.tabular for band in kept), box[1] - start)


def _after_legend(bands: list[Band], y: float, first_rule: float) -> tuple[list[Band], float]:
    """Full lines that follow the caption without a gap are more of it. Also gives where they end."""
    for index, band in enumerate(bands):
        is_more = not band.tabular and (band.prose or index > 0) and band.y < first_rule
        if not is_more or band.top - y > 0.5 * band.size:
            return bands[index:], y
        y = band.bottom
    return [], y
