"""Whether a small rendering of a page shows lettering that its text layer lacks."""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from PIL.Image import Image

from engine.reading.document import Page
from engine.reading.scans.lettering import shows_lettering

_LEAST_CONTRAST = 60
_ROWS_OF_A_STEM = 6  # at half the resolution of the glance: type of about 14 points
_FEWEST_STEMS = 6


def shows_more(image: Image, own: Page, *, small_print: bool) -> bool:
    """A line of large type always counts. Small print may be only a screenshot or a chart."""
    scale = image.width / max(own.width, 1)
    for box in (line.box for line in own.lines if line.box and not line.turned):
        left, top, right, bottom = (round(side * scale) for side in box)
        corner = min(max(left - 2, 0), image.width - 1), min(max(top - 2, 0), image.height - 1)
        image.paste(image.getpixel(corner) or 0, (left - 1, top - 1, right + 1, bottom + 1))
    return _shows_large_type(image.reduce(2)) or (small_print and shows_lettering(image))


def _shows_large_type(image: Image) -> bool:
    """Several sharp upright strokes stand side by side."""
    if min(image.size) <= _ROWS_OF_A_STEM:
        return False
    levels = np.asarray(image, dtype=np.int16)
    rise = levels[:, 2:] - levels[:, :-2]
    counts = []
    for edges in (rise > _LEAST_CONTRAST, rise < -_LEAST_CONTRAST):
        stems = sliding_window_view(edges, _ROWS_OF_A_STEM, axis=0).min(axis=2)
        counts.append((stems[:, 1:] & ~stems[:, :-1]).sum(axis=1))
    return bool(np.minimum(*counts).max() >= _FEWEST_STEMS)
