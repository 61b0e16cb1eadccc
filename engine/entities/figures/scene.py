"""A page as the search for pictures sees it: the text that bounds them, and what they may be made of."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import groupby, pairwise

from engine.entities.captions import Caption
from engine.entities.captions.sheet import PROSE_LETTERS, Row, Sheet, shared_width
from engine.entities.turning import turned
from engine.reading.document import Box, Page, area, enclosing

_MOST_BACKDROPS = 40
_OPEN_BLOCKS = 8  # that a line of a scan may go on from
_NEAR = 30  # points from a caption to the frame of its figure
_WORD = re.compile(r"[^\W\d_]{3,}")


@dataclass(slots=True)
class Scene:
    width: float
    height: float
    prose: list[Box] = field(default_factory=list)  # paragraphs, and running heads and feet
    lettering: list[Box] = field(default_factory=list)  # every other line but those of captions
    plain: set[Box] = field(default_factory=set)  # the lettering that could be a heading or a line of the text
    marks: list[Box] = field(default_factory=list)  # pictures and drawn shapes, or the ink of a scan


def holds(outer: Box, inner: Box, slack: float = 2) -> bool:
    return all(outer[side] - slack <= inner[side] and inner[side + 2] <= outer[side + 2] + slack for side in (0, 1))


def scene_of(page: Page, captions: Sequence[Caption], marks: Sequence[Box], body_size: float, turn: int) -> Scene:
    """With the page turned clockwise by `turn`, so that a sideways caption is level."""
    scene = Scene(*((page.height, page.width) if turn else (page.width, page.height)))
    captioned = [turned(box, turn, page) for caption in captions if (box := caption.box)]
    scene.marks = [box for mark in marks if not _is_ground(box := turned(mark, turn, page), scene, captioned)]
    backdrops = sorted(scene.marks + _frames(scene.marks), key=area, reverse=True)[:_MOST_BACKDROPS]
    sheet = Sheet(page, (line for line in page.lines if line.turned == bool(turn)), turn)
    rows = [row for row in sheet.rows if not any(holds(box, row.box) for box in captioned)]
    for block in _blocks(sheet, rows):
        box = enclosing(row.box for row in block)
        is_text = sheet.is_scan or abs(block[0].size - body_size) < 0.6
        if _is_prose(block, is_text=is_text) and (sheet.is_scan or not _is_framed(box, backdrops, captioned)):
            scene.prose += _outline(block)
        else:
            scene.lettering += (row.box for row in block)
            scene.plain |= {row.box for row in block if row.size > body_size - 0.6}
    across = [turned(line.box, turn, page) for line in page.lines if line.box and line.turned != bool(turn)]
    scene.lettering += (box for box in across if area(box) < 0.05 * scene.width * scene.height)  # not a watermark
    return scene


def _is_ground(mark: Box, scene: Scene, captions: list[Box]) -> bool:
    """The tint of the page, a tab at its edge, or a frame or a tint around a caption alone."""
    share = area(mark) / max(scene.width * scene.height, 1)
    if share < 0.01 and min(mark[0], scene.width - mark[2]) < 0.025 * scene.width:
        return True
    is_tint = any(holds(mark, box) and area(mark) < 4 * area(box) + 8000 for box in captions)
    return is_tint or share > 0.93


def _frames(marks: list[Box]) -> list[Box]:
    """Tints that are laid line by line, and boxes that are drawn side by side."""
    stacks: list[Box] = []
    for mark in sorted(marks, key=lambda box: (round(box[0]), round(box[2]), box[1])):
        last = stacks[-1] if stacks else None
        if last and abs(last[0] - mark[0]) + abs(last[2] - mark[2]) < 1 and last[1] <= mark[1] <= last[3] + 1:
            stacks[-1] = enclosing((last, mark))
        else:
            stacks.append(mark)
    tall = sorted((box for box in stacks if box[3] - box[1] > _NEAR), key=lambda box: (round(box[1] / 3), box[0]))
    pairs = (pair for pair in pairwise(tall) if abs(pair[0][1] - pair[1][1]) + abs(pair[0][3] - pair[1][3]) < 3)
    return tall + [enclosing(pair) for pair in pairs if all(side[2] - side[0] < 3 for side in pair)]


def _blocks(sheet: Sheet, rows: list[Row]) -> list[list[Row]]:
    if not sheet.is_scan:
        return [list(block) for _, block in groupby(rows, lambda row: row.lines[0].region)]
    wholes, taken = [], set[int]()
    for row in sorted(rows, key=lambda row: row.box[0]):  # OCR leaves a line in pieces
        if id(row.lines[0]) not in taken:
            wholes.append(sheet.whole(row))
            taken.update(map(id, wholes[-1].lines))
    blocks: list[list[Row]] = []
    for row in sorted(wholes, key=lambda row: row.middle):
        block = next((each for each in reversed(blocks[-_OPEN_BLOCKS:]) if _is_next_line(each[-1], row)), None)
        if block:
            block.append(row)
        else:
            blocks.append([row])
    return blocks


def _is_next_line(last: Row, row: Row) -> bool:
    is_under = 0 < row.middle - last.middle < 2.2 * row.size and abs(row.box[0] - last.box[0]) < 4 * row.size
    return is_under and len(last.text) >= PROSE_LETTERS


def _is_prose(block: list[Row], *, is_text: bool) -> bool:
    def is_wordy(row: Row, letters: int) -> bool:
        return len(row.text) >= letters and sum(map(len, _WORD.findall(row.text))) > 0.45 * len(row.text)

    letters = PROSE_LETTERS if is_text else 1.7 * PROSE_LETTERS
    if sum(is_wordy(row, int(letters)) for row in block) >= max(2, len(block) / 3):
        return True
    lower_case = (row for row in block if sum(word.islower() for word in _WORD.findall(row.text)) >= 4)
    return is_text and any(is_wordy(row, 45) for row in lower_case)


def _is_framed(box: Box, backdrops: list[Box], captions: list[Box]) -> bool:
    """Text in a picture or in a box is part of a figure if a caption is over or under that, and else a sidebar."""
    for frame in backdrops:
        if holds(frame, box):
            gaps = (max(each[1] - frame[3], frame[1] - each[3]) for each in captions if shared_width(each, frame) > 0)
            if any(gap < _NEAR for gap in gaps) and not any(
                holds(frame, each) and box[1] > each[1] for each in captions
            ):
                return True
    return False


def _outline(block: list[Row]) -> list[Box]:
    """One box, unless the paragraph flows around something."""
    runs = groupby(block[:-1], lambda row: round((row.box[2] - row.box[0]) / 60))
    boxes = [enclosing(row.box for row in run) for _, run in runs]
    return [*boxes[:-1], enclosing((*boxes[-1:], block[-1].box))]  # the last line is short anyway
