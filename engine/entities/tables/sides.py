"""How wide the table under a caption is."""

from engine.entities.tables.edges import Rule
from engine.entities.tables.pieces import Piece
from engine.entities.tables.sheets import Sheet
from engine.reading.document import Box

_NEAR = 70  # points under a caption, within which its table shows how wide it is
_SHORTEST_RULE, _ONE_LINE, _SLACK = 50, 16, 4  # points


def head_beside(sheet: Sheet, caption: Box) -> Box | None:
    """Where a caption stands in the margin, the place that it would have had above its table."""
    for at, start, end in sheet.rules:
        is_beside = 0 < start - caption[2] < 2 * _NEAR or 0 < caption[0] - end < _NEAR
        if is_beside and abs(at - caption[1]) < 2 * _SLACK and end - start > caption[2] - caption[0]:
            taken = any(box[0] < end and box[2] > start and -_NEAR < box[3] - at < _SLACK for box in sheet.captions)
            return None if taken else (start, at - 2, end, at - 1)
    return None


def sides_under(sheet: Sheet, caption: Box) -> tuple[float, float, bool]:
    """Left, right, and whether a rule gave them."""
    left, right = _lane(sheet, caption)
    rule = _widest_rule(sheet, caption, left, right)
    if rule and (_fills_column(sheet, rule) or _heads_table(sheet, caption, rule) or _covers(sheet, rule, left, right)):
        return rule.start - _SLACK, rule.end + _SLACK, True
    return left, right, False


def _widest_rule(sheet: Sheet, caption: Box, left: float, right: float) -> Rule | None:
    prose = (each.top for each in sheet.pieces if each.prose and each.y > caption[3] and left < each.x < right)
    reach = min(caption[3] + _NEAR, min(prose, default=sheet.height) + _NEAR / 3)
    near = [rule for rule in sheet.rules + sheet.shades if caption[3] - 2 < rule.at < reach]
    near = [rule for rule in near if rule.length > _SHORTEST_RULE and rule.shared(left, right) > 0.4 * rule.length]
    other_column = [x for x in sheet.pieces if x.prose and caption[3] < x.y < reach and not left < x.x < right]
    near = [rule for rule in near if not _is_beyond(other_column, rule)]
    under = [rule for rule in near if rule.shared(caption[0], caption[2]) > 0]
    return max(under or near, key=lambda rule: rule.length - (rule.at - caption[3]) / 2, default=None)


def _is_beyond(text: list[Piece], rule: Rule) -> bool:
    """As the rule of a running head is, which crosses the other column too."""
    return sum(each.y < rule.at and rule.start < each.x < rule.end for each in text) > 2


def _fills_column(sheet: Sheet, rule: Rule) -> bool:
    """Of a page that has two."""
    crosses_middle = rule.start + _SHORTEST_RULE < sheet.width / 2 < rule.end - _SHORTEST_RULE
    return sheet.measure < sheet.width / 2 and not crosses_middle and rule.length > 0.6 * sheet.measure


def _covers(sheet: Sheet, rule: Rule, left: float, right: float) -> bool:
    """The text just under it does not stick out."""
    level = (each for each in sheet.pieces if rule.at < each.y < rule.at + 3 * each.size and left < each.x < right)
    return sum(not rule.start - _SLACK < each.x < rule.end + _SLACK for each in level) < 2


def _heads_table(sheet: Sheet, caption: Box, rule: Rule) -> bool:
    """It is a side of a frame, or comes straight after the caption: so it is not one under a spanning header."""
    if any(abs(wall.at - rule.start) < _SLACK and wall.start - _SLACK < rule.at < wall.end for wall in sheet.walls):
        return rule.shared(caption[0], caption[2]) > 0.6 * min(caption[2] - caption[0], rule.length)
    return not any(caption[3] < each.y < rule.at and rule.start < each.x < rule.end for each in sheet.pieces)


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
    if sheet.measure < middle:  # the page has two columns
        wraps = caption[3] - caption[1] > _ONE_LINE and caption[2] - caption[0] > 0.7 * sheet.measure
        if lefts or caption[0] > middle - 2 * _SLACK:
            left = max(left, min(middle, caption[0]) - 2 * _SLACK)
        if rights or (wraps and caption[2] < middle + 2 * _SLACK):
            right = min(right, max(middle, caption[2]) + 2 * _SLACK)
    return left, right
