"""Vector graphics as words: each run of connected lines is spelled by its angles.

A line's angle is taken against the ray from the mean of the shape's vertices to the line's midpoint. Moving, scaling,
turning or mirroring the shape changes none of them.
"""

from collections import Counter

import numpy as np

from engine.reading.visuals.model import Strokes

_BINS = 9  # from 0 to 90 degrees
# Drawn shapes are full of angles such as 30 and 60 degrees, which rounding would throw to either side of a bin's edge.
_EDGE_OFFSET = 0.37  # degrees
_AT_THE_CENTRE = 1e-3  # of the line's length


def shapes_of(strokes: Strokes) -> Counter[str]:
    """How often each shape occurs, under a name such as "4:2 8:1": two lines in bin 4, and one in bin 8."""
    moved = np.any(strokes.points != np.roll(strokes.points, 1, axis=0), axis=1)
    points, starts = strokes.points[moved | strokes.starts], strokes.starts[moved | strokes.starts]
    if starts.all():
        return Counter()
    shape = np.cumsum(starts) - 1  # of each point
    ends = np.flatnonzero(~starts)  # of each line
    line = points[ends] - points[ends - 1]
    ray = points[ends] - line / 2 - _centres(points, starts, shape)[shape[ends]]
    across = np.abs(line[:, 0] * ray[:, 1] - line[:, 1] * ray[:, 0])
    angles = np.degrees(np.arctan2(across, np.abs((line * ray).sum(axis=1))))
    angles[np.hypot(*ray.T) < _AT_THE_CENTRE * np.hypot(*line.T)] = 0  # there is no ray, as for a line on its own
    bins = np.minimum((angles + _EDGE_OFFSET) * _BINS // 90, _BINS - 1).astype(int)
    histograms = np.bincount(shape[ends] * _BINS + bins, minlength=(shape[-1] + 1) * _BINS).reshape(-1, _BINS)
    counts = Counter(map(tuple, histograms.tolist()))
    return Counter({_name(histogram): count for histogram, count in counts.items() if any(histogram)})


def _centres(points: np.ndarray, starts: np.ndarray, shape: np.ndarray) -> np.ndarray:
    """A closed shape's first vertex counts once, so it does not matter where the pen began."""
    firsts = np.flatnonzero(starts)
    lasts = np.append(firsts[1:], len(points)) - 1
    weights = np.ones(len(points))
    weights[lasts[(lasts > firsts) & np.all(points[firsts] == points[lasts], axis=1)]] = 0
    sums = np.column_stack([np.bincount(shape, weights * axis) for axis in points.T])
    return np.asarray(sums / np.bincount(shape, weights)[:, None])


def _name(histogram: tuple[int, ...]) -> str:
    return " ".join(f"{index}:{count}" for index, count in enumerate(histogram) if count)
