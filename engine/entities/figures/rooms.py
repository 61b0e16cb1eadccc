"""The room that text leaves on one side of a caption, and the picture in it.

All is worked out for the room above a caption. For the room below, the page is flipped first.
"""

from collections.abc import Iterable
from dataclasses import dataclass

from engine.entities.captions.sheet import shared_width
from engine.entities.figures.scene import Scene
from engine.reading.document import Box, enclosing

_LEAST_SIDE = 18  # points, of a picture
_FARTHEST = 90  # between a caption and its picture, or two rows of panels
_CLOSE = 14  # between a picture and its lettering
_TOUCHING = 3


@dataclass(frozen=True, slots=True)
class Find:
    box: Box
    gap: float  # from the caption
    is_drawn: bool  # it is more than text and rules


@dataclass(slots=True)
class _Cluster:
    box: Box
    members: list[Box]


def flip(box: Box, height: float) -> Box:
    return box[0], height - box[3], box[2], height - box[1]


def flipped(scene: Scene) -> Scene:
    prose, lettering, plain, marks = (
        [flip(box, scene.height) for box in boxes] for boxes in (scene.prose, scene.lettering, scene.plain, scene.marks)
    )
    return Scene(scene.width, scene.height, prose, lettering, set(plain), marks)


def shaft(caption: Box, walls: Iterable[Box]) -> Box:
    """As wide as the caption, and up to the first wall."""
    over = (wall[3] for wall in walls if shared_width(wall, caption) > _TOUCHING and wall[1] + wall[3] < 2 * caption[1])
    return caption[0], min(max(over, default=0), caption[1]), caption[2], caption[1]


def above(scene: Scene, caption: Box, others: list[Box], claims: list[Box], tables: list[Box]) -> Find | None:
    """`others` are the page's other captions, `claims` the shafts that are theirs, and `tables` those of tables."""
    _, top, _, bottom = narrow = shaft(caption, scene.prose + others)
    left, right = _sides(narrow, caption, scene.prose + others, claims, scene)
    clear = (
        mark for mark in scene.marks if shared_width(mark, caption) > 0 or not _is_level(mark, caption, -_TOUCHING)
    )
    marks = {box for mark in clear if (box := _within(mark, top, bottom))}
    lettering = {box for box in scene.lettering if top <= (box[1] + box[3]) / 2 <= bottom}
    things = [box for box in marks | lettering if box[2] > left[0] + _TOUCHING and box[0] < right[0] - _TOUCHING]
    things = [box for box in things if not _is_long_rule(box, left[0], right[0])]
    mine = [
        each
        for each in _clusters(things, 0)
        if left[1] < (each.box[0] + each.box[2]) / 2 < right[1] or shared_width(each.box, caption) > 0
    ]
    bands = _clusters([box for each in mine for box in each.members], 1)
    if any(abs(table[3] - top) < 1 for table in tables):
        bands = _after_table(bands, top, marks)
    taken = _from_caption(bands[::-1], bottom, marks, scene.plain)
    if not taken:
        return None
    box = enclosing(band.box for band in taken)
    box = max(box[0], left[0]), max(box[1], top), min(box[2], right[0]), min(box[3], bottom)
    if shared_width(box, caption) < -_FARTHEST or min(box[2] - box[0], box[3] - box[1]) < _LEAST_SIDE:
        return None
    return Find(
        box, bottom - box[3] + max(-shared_width(box, caption), 0), any(_is_drawn(band, marks) for band in taken)
    )


def beside(scene: Scene, caption: Box, others: list[Box]) -> Find | None:
    finds = []
    for span in ((caption[2], scene.width), (0, caption[0])):
        level = [
            box for box in scene.marks if _is_level(box, caption) and span[0] - 5 <= box[0] and box[2] <= span[1] + 5
        ]
        walls = [wall for wall in scene.prose + others if _is_level(wall, caption, 0) and span[0] <= wall[0] < span[1]]
        level = [
            box
            for box in level
            if not any(min(box[2], caption[2]) < wall[2] and wall[0] < max(box[0], caption[0]) for wall in walls)
        ]
        if level and (find := _around(scene, caption, enclosing(level), span, others)):
            finds.append(find)
    return min(finds, key=lambda find: find.gap, default=None)


def _around(scene: Scene, caption: Box, seed: Box, span: tuple[float, float], others: list[Box]) -> Find | None:
    """The seed with the panels and lettering over and under it."""
    middle = (max(seed[1], caption[1]) + min(seed[3], caption[3])) / 2
    walls = [wall for wall in scene.prose + others if shared_width(wall, seed) > _TOUCHING]
    top = max((wall[3] for wall in walls if wall[3] < middle), default=0)
    bottom = min((wall[1] for wall in walls if wall[1] > middle), default=scene.height)
    stacked = [other for other in others if shared_width(other, caption) > 0]
    if caption[1] - seed[1] < 2 * _CLOSE:  # captions are level with the tops of their pictures
        top = max(top, min(seed[1], caption[1]) - _CLOSE)
        bottom = min([bottom, *(other[1] - _TOUCHING for other in stacked if other[1] > caption[3])])
    else:
        top = max([top, *(other[3] + _TOUCHING for other in stacked if other[3] < caption[1])])
    marks = set(scene.marks)
    inside = (box for box in (*marks, *scene.lettering) if top - 2 <= box[1] and box[3] <= bottom + 2)
    bands = _clusters([box for box in inside if span[0] - 5 <= box[0] and box[2] <= span[1] + 5], 1)
    upper, lower = [band for band in bands if band.box[1] <= middle], [band for band in bands if band.box[1] > middle]
    taken = _from_caption(upper[::-1], middle, marks, scene.plain)
    for band in lower:
        if (
            band.box[1] - (taken[-1].box[3] if taken else middle) > (2.5 if _is_drawn(band, marks) else 1) * _CLOSE
            and taken
        ):
            break
        taken = sorted([*taken, band], key=lambda each: each.box[3])
    if not any(_is_drawn(band, marks) for band in taken):
        return None
    box = enclosing(band.box for band in taken)
    return Find(box, max(-shared_width(box, caption), 0), is_drawn=True)


def _is_level(one: Box, other: Box, slack: float = _CLOSE) -> bool:
    return min(one[3], other[3]) - max(one[1], other[1]) > -slack


def _sides(
    narrow: Box, caption: Box, walls: list[Box], claims: list[Box], scene: Scene
) -> tuple[tuple[float, float], tuple[float, float]]:
    """For each side, where text stops the room, and where a neighbour's picture is nearer to its own caption."""
    level = [wall for wall in walls if _is_level(wall, narrow, -_TOUCHING) or _flanks(wall, caption)]
    rivals = [claim for claim in claims if _is_level(claim, narrow, -_CLOSE)]
    left = max((wall[2] for wall in level if wall[2] <= narrow[0] + _TOUCHING), default=0)
    right = min((wall[0] for wall in level if wall[0] >= narrow[2] - _TOUCHING), default=scene.width)
    return (
        (left, max(((claim[2] + narrow[0]) / 2 for claim in rivals if claim[2] <= narrow[0]), default=left)),
        (right, min(((claim[0] + narrow[2]) / 2 for claim in rivals if claim[0] >= narrow[2]), default=right)),
    )


def _flanks(wall: Box, caption: Box) -> bool:
    return _is_level(wall, caption, 0) and wall[1] < caption[1] + _TOUCHING and wall[3] > caption[3] + _CLOSE


def _within(mark: Box, top: float, bottom: float) -> Box | None:
    """The part of it between these heights, if that is most of it."""
    upper, lower = max(mark[1], top), min(mark[3], bottom)
    return (mark[0], upper, mark[2], lower) if lower - upper >= 0.5 * (mark[3] - mark[1]) else None


def _is_long_rule(box: Box, left: float, right: float) -> bool:
    return box[3] - box[1] < _TOUCHING and (box[0] < left - _CLOSE or box[2] > right + _CLOSE)


def _clusters(boxes: list[Box], axis: int) -> list[_Cluster]:
    """Columns from the left (axis 0) or bands from the top (axis 1), parted where nothing crosses."""
    groups: list[list[Box]] = []
    end = 0.0
    for box in sorted(boxes, key=lambda box: box[axis]):
        if not groups or box[axis] > end + 1:
            groups.append([])
        groups[-1].append(box)
        end = max(end, box[axis + 2])
    return [_Cluster(enclosing(group), group) for group in groups]


def _after_table(bands: list[_Cluster], top: float, marks: set[Box]) -> list[_Cluster]:
    """The cells under a table's caption end at the first wide gap, or else where a picture starts."""
    rest = _after_gap(bands, top)
    if any(_is_drawn(band, marks) for band in rest):
        return rest
    # The first band is the table's frame, unless its cells are on the other side of its caption.
    for place, band in [*enumerate(bands)][1:] + [*enumerate(bands)][: len(rest) == 1]:
        if any(box in marks and min(box[2] - box[0], box[3] - box[1]) > 2 * _LEAST_SIDE for box in band.members):
            return bands[place:]
    return rest


def _after_gap(bands: list[_Cluster], top: float) -> list[_Cluster]:
    for place, band in enumerate(bands):
        if band.box[1] - top > (_CLOSE if place else 2 * _CLOSE):
            return bands[place:]
        top = band.box[3]
    return bands[-1:]


def _is_drawn(band: _Cluster, marks: set[Box]) -> bool:
    drawn = [box for box in band.members if box in marks]
    if not any(box[3] - box[1] > _TOUCHING for box in drawn):
        return False
    left, top, right, bottom = enclosing(drawn)
    return min(right - left, bottom - top) >= _LEAST_SIDE


def _from_caption(bands: list[_Cluster], edge: float, marks: set[Box], plain: set[Box]) -> list[_Cluster]:
    """Upwards to the last drawn band within reach, and then to the last of the lettering that is close to it."""
    taken: list[_Cluster] = []
    count, in_touch, any_drawn = 0, True, False
    for band in bands:
        gap, edge = edge - band.box[3], band.box[1]
        if gap > _FARTHEST * (1 if any_drawn else 2):
            break
        taken.append(band)
        if _is_drawn(band, marks):
            in_touch = any_drawn = True
        elif len(taken) > 1:
            is_text = any_drawn and len(band.members) == 1 and band.members[0] in plain
            in_touch = in_touch and gap < (_CLOSE / 3 if is_text else _CLOSE)
        count = len(taken) if in_touch else count
    return taken[:count]
