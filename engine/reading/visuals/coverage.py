"""How much of a page its text, images and graphics each cover, with no spot counted twice."""

from collections.abc import Iterable

import numpy as np

from engine.reading.document import Box

_CELLS = 200  # along each side


def covered(width: float, height: float, *layers: Iterable[Box]) -> list[float]:
    """The area of each layer's boxes, in square points. Where they overlap, the later layer has the spot."""
    grid = np.zeros((_CELLS, _CELLS), np.uint8)
    scale = _CELLS / np.maximum([width, height, width, height], 1)
    for number, boxes in enumerate(layers, 1):
        cells = np.rint(np.nan_to_num(np.array(list(boxes)).reshape(-1, 4)).clip(0, 1e6) * scale).astype(int)
        for left, top, right, bottom in cells.tolist():
            grid[top : max(bottom, top + 1), left : max(right, left + 1)] = number  # a hairline has a cell's width
    counts = np.bincount(grid.ravel(), minlength=len(layers) + 1)[1:]
    return [float(count) * width * height / _CELLS**2 for count in counts]
