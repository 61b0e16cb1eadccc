"""Which of the bands under a caption are its table's."""

import re
from bisect import bisect_left
from dataclasses import dataclass, field
from statistics import median

from engine.entities.tables.edges import Rule
from engine.entities.tables.pieces import Band

_SLACK, _DOUBLE_RULE, _FARTHEST_RULE = 4, 16, 70  # points
_MOST_LONE_BANDS = 15  # one after another, where no rule shows that the table goes on
# The widest gaps, in font sizes: before the first row, between rows, and after a rule that may have closed the table.
_FIRST_GAP, _GAP, _GAP_AFTER_RULE, _GAP_BETWEEN_RULES = 5, 2.6, 1.2, 6
_NOTE = re.compile(
    r"(?i:(?:(?:foot)?notes?|notas?|sources?|fuentes?|abbreviations?|legend|key) ?[:.—–]|(?:https?://)?(?:dx\.)?doi[:.])"
    r"|[*†‡§¶]{1,3} ?\w|(?:[a-h]|\d/) ?[A-Z][a-z]+ \w+ \w"
)
_SECTION = re.compile(r"(?:\d{1,2}|[A-Z]|[IVX]{1,4})(?:\.\d{1,2})*\.?")


@dataclass(slots=True)
class Walk:
    """Goes down from one rule to the next, and trusts what lies between two more than what follows the last."""

    y: float
    walls: list[Rule]
    kept: list[Band] = field(default_factory=list)
    boxed: list[Band] = field(default_factory=list)  # between rules, but not shown to be of the table until more is
    crossed: int = 0
    is_grid: bool = False  # vertical rules came down to the last rule, and stopped there

    def down(self, bands: list[Band], rules: list[Rule]) -> None:
        middles, start = [band.y for band in bands], 0
        for rule in rules:
            between, start = bands[start : (end := bisect_left(middles, rule.at))], end
            if self._is_inside(between, rule.at):
                self._take(between, rule.at)
            elif not between or self._follow(between) < len(between) or rule.at - self.y > 2 * between[-1].size:
                return
            self.is_grid = self._is_walled(rule.at) if between else self.is_grid
            self.y, self.crossed = rule.at, self.crossed + 1
        if not (self.is_grid and len(self.kept) > 2) or self._is_walled(self.y + 3 * _SLACK):
            self._follow(bands[start:])

    def _is_walled(self, bottom: float) -> bool:
        return any(wall.start < self.y + _SLACK and wall.end > bottom - _SLACK for wall in self.walls)

    def _is_inside(self, bands: list[Band], bottom: float) -> bool:
        if self.crossed and self._is_walled(bottom):
            return True
        if not bands:
            return bottom - self.y < (_DOUBLE_RULE if self.kept else _FARTHEST_RULE)
        bottoms, tops = [self.y, *(band.bottom for band in bands)], [*(band.top for band in bands), bottom]
        gaps = [top - above for above, top in zip(bottoms, tops, strict=True)]
        size, has_begun = bands[0].size, len(self.kept) > 1
        if sum(band.prose for band in bands) > max(1, len(bands) / 5) or max(gaps) > _GAP_BETWEEN_RULES * size:
            return False
        is_apart = gaps[0] > (1.0 if self.is_grid else 2.2) * size
        return not (has_begun and (is_apart or _is_note(bands[0]) or self._is_heading(bands[0])))

    def _take(self, bands: list[Band], bottom: float) -> None:
        is_walled = bool(bands and self.crossed and self._is_walled(bottom))
        if is_walled or any(band.tabular for band in bands):
            end = len(bands) if is_walled else _before_notes(bands)
            self.kept += self.boxed + bands[:end]
            self.boxed = bands[end:]
        elif self.crossed:  # what stands before the first rule is a subtitle
            self.boxed += bands

    def _follow(self, bands: list[Band]) -> int:
        """Keeps bands for as long as they look like rows, and returns how many."""
        lone: list[Band] = []
        count, y, is_closed = 0, self.y, self.crossed > 1 and len(self.kept) > 2
        for band in bands:
            widest = _GAP_AFTER_RULE if is_closed and not count else _GAP if self.kept else _FIRST_GAP
            if band.top - y > widest * band.size or len(lone) > _MOST_LONE_BANDS or self._ends(band):
                break
            if is_closed and not count and (len(lone) > 1 or band.size < 0.93 * self.kept[-1].size):
                break
            lone.append(band)
            y = band.bottom
            if band.tabular or (self.kept and any(x.start < self.y and x.end > band.y for x in self.walls)):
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
        gap, is_inner = (band.top - self.y) / band.size, band.left > left + 3 * band.size
        if abs(band.size - self.kept[-1].size) > 0.6:
            return False
        if is_inner:
            return gap < 0.5 or (gap < 1.2 and any(abs(x.left - band.left) < 1 for x in self.kept[-1].pieces))
        return gap < 0.5 and band.text[0].islower() and band.right < (left + right) / 2


def _before_notes(bands: list[Band]) -> int:
    """How many are rows, where a frame or the rule at the page's foot takes in notes too."""
    rows = [index for index, band in enumerate(bands) if band.tabular]
    last = next((index for index in reversed(rows) if not _is_note(bands[index])), rows[0])
    stub, second = bands[last].pieces[0], bands[last].pieces[:2][-1]
    for index, band in enumerate(bands[last + 1 :], last + 1):
        crosses = band.left < stub.right and band.right > second.right
        if crosses or (_is_note(band) and band.left < second.left - band.size):
            return index
    return len(bands)


def _is_note(band: Band) -> bool:
    return len(band.pieces) < 3 and bool(_NOTE.match(band.text))


def _without_subtitle(bands: list[Band]) -> list[Band]:
    """Of the lone bands before the first row, only the last can be a header, and only over the later columns."""
    *lone, first = bands
    return [*(band for band in lone[-1:] if band.left > first.pieces[0].right and band.text[0] not in "[("), first]
