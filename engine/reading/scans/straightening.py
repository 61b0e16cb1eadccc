"""Finding how far a page lies from level."""

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from engine.reading.scans.ink import Ink, paper_level

_MOST_SKEW = 15  # degrees
_LEAST_SKEW = 0.5  # Tesseract follows a gentler slope, and turning blurs
_MOST_POINTS = 30_000
_FEWEST_POINTS = 300


def find_skew(ink: Ink) -> float:
    """Degrees clockwise that make the lines level, or plumb if the page lies on its side."""
    small = ink[::2, ::2]
    rows, columns = np.nonzero(small[1:, 1:] & ~(small[:-1, 1:] & small[1:, :-1]))  # outlines: solid black says little
    if len(rows) < _FEWEST_POINTS:
        return 0.0
    step = len(rows) // _MOST_POINTS + 1
    rows, columns = rows[::step], columns[::step]

    def sharpness(degrees: float) -> float:
        slope = np.tan(np.radians(degrees))
        return _bunching(rows + slope * columns) + _bunching(columns - slope * rows)

    rough = max(np.arange(-_MOST_SKEW, _MOST_SKEW + 0.1, 0.5), key=sharpness)
    best = float(max(rough + np.arange(-0.4, 0.41, 0.1), key=sharpness))
    return round(best, 1) if abs(best) >= _LEAST_SKEW and sharpness(best) > 1.1 * sharpness(0) else 0.0


def _bunching(positions: NDArray[np.float64]) -> float:
    """High where the points fall into narrow bands with empty ones between."""
    counts = np.bincount(((positions - positions.min()) / 2).astype(np.intp)).astype(float)
    return float(np.square(counts[3:] - counts[:-3]).sum())


def turned(grey: Image.Image, degrees: float) -> Image.Image:
    """Clockwise. The sheet grows only where the turn would cut more than margin off its corners."""
    return grey.rotate(-degrees, Image.Resampling.BILINEAR, expand=abs(degrees) > 2, fillcolor=paper_level(grey))
