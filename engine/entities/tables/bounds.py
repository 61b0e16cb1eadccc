"""How far the table under a caption reaches."""

import re
from bisect import bisect_left
from dataclasses import dataclass, field
from statistics import median

from engine.entities.tables.edges import Rule
from engine.entities.tables.pieces import Band, banded
from engine.entities.tables.sheets import Sheet
from engine.reading.document import Box, enclosing

_NEAR = 70  # points under a caption, within which its table shows how wide it is
_SHORTEST_RULE, _SLACK = 50, 4  # points
_ACROSS = 0.85  # of the table's width
_MOST_LONE_BANDS = 8  # one after another, where no rule shows that the table goes on
_NOTE = re.compile(
    r"(?i:(?:foot)?(?:notes?|notas?|sources?|fuentes?|abbreviations?|legend|key) ?[:.—–]|(?:https?://)?(?:dx\.)?doi[:.])"
    r"|[*†‡§¶]{1,3} ?\w|(?:[a-h]|\d/) ?[A-Z][a-z]+ \w+ \w"
)
_GOES_ON = re.compile(
    r"(?i)\W*(?:table \S+ )?\W?(?:cont(?:inued|inues|inúa|'?d)?\b(?: on .{4,20})?|see footnotes .*)\W*"
)
_SECTION = re.compile(r"(?:\d{1,2}|[A-Z]|[IVX]{1,4})(?:\.\d{1,2})*\.?")


@dataclass(frozen=True, slots=True)
class Area:
    box: Box
    rules: int  # that cross it
    tabular: int  # its bands that have several pieces
    distance: float  # from the caption


def area_under(sheet: Sheet, caption: Box) -> Area | None:
    left, right, is_ruled = _sides(sheet, caption)
    top = caption[3] - 2
    others = (box[1] for box in sheet.captions if box[1] > top and box[0] < right and box[2] > left)
    floor = min(others, default=float("inf"))
    bands = banded(each for each in sheet.pieces if top < each.y < floor and left < each.x < right)
    bands = [band for band in bands if not (len(band.text) < 60 and _GOES_ON.fullmatch(band.text))]
    rules = [
        rule
        for rule in sorted(sheet.rules + sheet.shades)
        if top < rule.at < floor and rule.shared(left, right) > (_ACROSS if is_ruled else 0.6) * (right - left)
        if rule.length < 1.15 * (right - left)
    ]
    walk = _Walk(caption[3], [wall for wall in sheet.walls if left + 2 * _SLACK < wall.at < right - 2 * _SLACK])
    walk.down(bands, rules)
    if not (kept := walk.kept or walk.boxed):
        return None
    box = enclosing((band.left, band.top, band.right, band.bottom) for band in kept)
    around = [rule for rule in rules if box[1] - 1.5 * kept[0].size < rule.at < box[3] + 1.5 * kept[-1].size]
    box = enclosing([box, *((rule.start, rule.at, rule.end, rule.at) for rule in around)])
    return Area(box, len(around), sum(band.tabular for band in kept), box[1] - caption[3])


def head_beside(sheet: Sheet, caption: Box) -> Box | None:
    """Where a caption stands in the margin, the place that it would have had above its table."""
    for at, start, end in sheet.rules:
        is_beside = 0 < start - caption[2] < 2 * _NEAR or 0 < caption[0] - end < _NEAR
        if is_beside and abs(at - caption[1]) < 2 * _SLACK and end - start > caption[2] - caption[0]:
            taken = any(box[0] < end and box[2] > start and -_NEAR < box[3] - at < _SLACK for box in sheet.captions)
            return None if taken else (start, at - 2, end, at - 1)
    return None


def _sides(sheet: Sheet, caption: Box) -> tuple[float, float, bool]:
    """Left, right, and whether a rule gave them."""
    left, right = _lane(sheet, caption)
    prose = (each.top for each in sheet.pieces if each.prose and each.y > caption[3] and left < each.x < right)
    reach = min(caption[3] + _NEAR, min(prose, default=sheet.height) + _NEAR / 3)
    near = [rule for rule in sheet.rules + sheet.shades if caption[3] - 2 < rule.at < reach]
    near = [rule for rule in near if rule.length > _SHORTEST_RULE and rule.shared(left, right) > 0.4 * rule.length]
    under = [rule for rule in near if rule.shared(caption[0], caption[2]) > 0]
    if not (rule := max(under or near, key=lambda rule: rule.length - (rule.at - caption[3]) / 2, default=None)):
        return left, right, False
    if (
        sheet.measure < sheet.width / 2
        and not rule.start + _SHORTEST_RULE < sheet.width / 2 < rule.end - _SHORTEST_RULE
    ):
        if rule.length > 0.6 * sheet.measure:  # it fills one of the page's columns
            return rule.start - _SLACK, rule.end + _SLACK, True
    level = [each for each in sheet.pieces if rule.at < each.y < rule.at + 3 * each.size and left < each.x < right]
    if sum(not rule.start - _SLACK < each.x < rule.end + _SLACK for each in level) > 1:
        return left, right, False
    return rule.start - _SLACK, rule.end + _SLACK, True


def _lane(sheet: Sheet, caption: Box) -> tuple[float, float]:
    """Between the text and the captions that stand beside this one."""
    beside = [box for box in sheet.captions if box[1] < caption[3] + _NEAR / 2 and box[3] > caption[1]]
    for each in sheet.pieces:
        is_level = caption[1] - _SLACK < each.y < caption[3] and len(each.text) > 30
        if is_level or (each.prose and caption[1] < each.y < caption[3] + _NEAR / 2):
            beside.append(each.box)
    lefts = [box[2] for box in beside if box[2] < caption[0]]
    rights = [box[0] for box in beside if box[0] > caption[2]]
    left, right, middle = max(lefts, default=0), min(rights, default=sheet.width), sheet.width / 2
    if sheet.measure < middle:
        left = max(left, min(middle, caption[0]) - 2 * _SLACK) if lefts else left
        right = min(right, max(middle, caption[2]) + 2 * _SLACK) if rights else right
    return left, right


@dataclass(slots=True)
class _Walk:
    """Goes down from one rule to the next, and trusts what lies between two more than what follows the last."""

    y: float
    walls: list[Rule]
    kept: list[Band] = field(default_factory=list)
    boxed: list[Band] = field(default_factory=list)  # between rules, but not shown to be of the table until more is
    crossed: int = 0

    def down(self, bands: list[Band], rules: list[Rule]) -> None:
        middles, start = [band.y for band in bands], 0
        for rule in rules:
            between, start = bands[start : (end := bisect_left(middles, rule.at))], end
            if self._is_inside(between, rule.at):
                self._take(between, rule.at)
            elif not between or self._follow(between) < len(between) or rule.at - self.y > 2 * between[-1].size:
                return
            self.y, self.crossed = rule.at, self.crossed + 1
        self._follow(bands[start:])

    def _is_walled(self, bottom: float) -> bool:
        return any(wall.start < self.y + _SLACK and wall.end > bottom - _SLACK for wall in self.walls)

    def _is_inside(self, bands: list[Band], bottom: float) -> bool:
        if self.crossed and self._is_walled(bottom):
            return True
        if not bands:
            return bottom - self.y < (16 if self.kept else _NEAR)
        gaps = [
            b - a for a, b in zip([self.y, *(x.bottom for x in bands)], [*(x.top for x in bands), bottom], strict=True)
        ]
        size, has_begun = bands[0].size, len(self.kept) > 1
        if sum(band.prose for band in bands) > max(1, len(bands) / 5) or max(gaps) > 6 * size:
            return False
        return not has_begun or not (gaps[0] > 2.2 * size or _is_note(bands[0]) or self._is_heading(bands[0]))

    def _take(self, bands: list[Band], bottom: float) -> None:
        if any(band.tabular for band in bands) or (bands and self.crossed and self._is_walled(bottom)):
            self.kept += self.boxed + bands
            self.boxed = []
        elif self.crossed:  # what stands before the first rule is a subtitle
            self.boxed += bands

    def _follow(self, bands: list[Band]) -> int:
        """Keeps bands for as long as they look like rows, and returns how many."""
        lone: list[Band] = []
        count, y, is_closed = 0, self.y, self.crossed > 1 and len(self.kept) > 2
        for band in bands:
            widest = 1.2 if is_closed and not count else 2.6 if self.kept else 5
            if band.top - y > widest * band.size or len(lone) > _MOST_LONE_BANDS or self._ends(band):
                break
            if is_closed and not count and (len(lone) > 1 or band.size < 0.93 * self.kept[-1].size):
                break
            lone.append(band)
            y = band.bottom
            if band.tabular:
                count += len(lone)
                self.kept += self.boxed + lone if self.kept or self.crossed else _without_subtitle(lone)
                self.boxed, lone, self.y = [], [], y
        for band in lone if count else ():
            if not self._is_wrapped(band):
                break
            self.kept.append(band)
            count, self.y = count + 1, band.bottom
        return count

    def _ends(self, band: Band) -> bool:
        return band.prose or (len(self.kept) > 1 and (_is_note(band) or self._is_heading(band)))

    def _is_heading(self, band: Band) -> bool:
        size = median(each.size for each in self.kept[-5:])
        is_numbered = len(band.pieces) == 2 and band.pieces[1].bold and _SECTION.fullmatch(band.pieces[0].text)
        return (band.size > 1.12 * size and len(band.pieces) < 3) or bool(is_numbered and band.size > size)

    def _is_wrapped(self, band: Band) -> bool:
        """It is the end of a cell of the last row."""
        left, right = min(each.left for each in self.kept), max(each.right for each in self.kept)
        is_close = band.top - self.y < 0.5 * band.size and abs(band.size - self.kept[-1].size) < 0.6
        is_inner = band.left > left + 3 * band.size
        return is_close and (is_inner or (band.text[0].islower() and band.right < (left + right) / 2))


def _is_note(band: Band) -> bool:
    return len(band.pieces) < 3 and bool(_NOTE.match(band.text))


def _without_subtitle(bands: list[Band]) -> list[Band]:
    """Of the lone bands before the first row, only the last can be a header, and only over the later columns."""
    *lone, first = bands
    return [*(band for band in lone[-1:] if band.left > first.pieces[0].right and band.text[0] not in "[("), first]
