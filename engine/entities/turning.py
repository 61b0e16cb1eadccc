"""Boxes on a page that is turned by a quarter, so that what lay on its side is level."""

from typing import Protocol

from engine.reading.document import Box


class _Sized(Protocol):
    @property
    def width(self) -> float: ...
    @property
    def height(self) -> float: ...


def turned(box: Box, turn: int, page: _Sized) -> Box:
    """Where the box is once its page has been turned clockwise by a quarter, either way, or not at all."""
    left, top, right, bottom = box
    if turn % 360 == 90:
        return page.height - bottom, left, page.height - top, right
    return (top, page.width - right, bottom, page.width - left) if turn else box
