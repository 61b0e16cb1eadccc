"""The part of a page that is free of the logos and rules around its running heads."""

from engine.entities.body import Body
from engine.entities.captions.sheet import is_scan
from engine.reading.document import Box, Page

_MARGIN = 0.11  # of the page: the most that is given to a running head or foot
_AROUND_A_SIDE_HEAD = 8  # points


def margins_of(body: Body) -> tuple[float, float]:
    """Where the text starts and ends on the fuller pages, as shares of their height."""
    spans = []
    for page in body.pages:
        regions = (region for region in page.regions if len(region.lines) > 2)
        if page.height and (boxes := [box for region in regions if (box := region.box)]):
            spans.append((min(box[1] for box in boxes) / page.height, max(box[3] for box in boxes) / page.height))
    if not spans:
        return 0, 1
    tops, bottoms = sorted(top for top, _ in spans), sorted((bottom for _, bottom in spans), reverse=True)
    return min(tops[len(spans) // 4], _MARGIN), max(bottoms[len(spans) // 4], 1 - _MARGIN)


def type_area(whole: Page, kept: Page, margins: tuple[float, float]) -> Box:
    """`kept` is the page without its running heads."""
    width, height = whole.width, whole.height
    if abs(whole.turn) > 45 or is_scan(whole):
        return 0, 0, width, height
    in_body = set(map(id, kept.lines))
    heads = [(line.turned, line.box) for line in whole.lines if line.box and id(line) not in in_body]
    level, sideways = [box for turned, box in heads if not turned], [box for turned, box in heads if turned]
    return (
        max((box[2] + _AROUND_A_SIDE_HEAD for box in sideways if box[2] < _MARGIN * width), default=0),
        max([margins[0] * height, *(box[3] + 1 for box in level if box[3] < _MARGIN * height)]),
        min((box[0] - _AROUND_A_SIDE_HEAD for box in sideways if box[0] > (1 - _MARGIN) * width), default=width),
        min([margins[1] * height, *(box[1] - 1 for box in level if box[1] > (1 - _MARGIN) * height)]),
    )
