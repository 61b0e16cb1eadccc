"""Telling print from paper, rules and specks."""

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageChops, ImageFilter

Ink = NDArray[np.bool_]  # a row of pixels after another

_LEAST_CONTRAST = 40
# Inches.
_GROUND_PITCH = 0.08
_SHORTEST_RULE_ACROSS = 0.5
_SHORTEST_RULE_DOWN = 0.3
_THICKEST_RULE = 0.035
_SPECK_REACH = 0.08
_LARGEST_SPECK = 0.028


def find_ink(grey: Image.Image, dpi: float) -> Ink:
    """Whatever stands out from its own surroundings, so white type on a panel too, and not a shadow or a tint."""
    pitch = max(1, round(_GROUND_PITCH * dpi))
    coarse = grey.resize((grey.width // pitch + 1, grey.height // pitch + 1), Image.Resampling.NEAREST)
    ground = coarse.filter(ImageFilter.MedianFilter(9)).resize(grey.size, Image.Resampling.NEAREST)
    contrast = ImageChops.difference(grey, ground)
    return np.asarray(contrast) > max(_LEAST_CONTRAST, _threshold(contrast))


def _threshold(contrast: Image.Image) -> int:
    """Otsu's: the level that parts the histogram into two classes that are furthest apart."""
    counts = np.array(contrast.histogram(), dtype=float)
    below, sums = counts.cumsum(), (counts * np.arange(256)).cumsum()
    apart = (sums[-1] * below - sums * below[-1]) ** 2 / np.maximum(below * (below[-1] - below), 1)
    return int(apart.argmax())


def as_image(ink: Ink) -> Image.Image:
    return Image.fromarray(~ink).convert("L")


def without_rules(ink: Ink, dpi: float) -> Ink:
    """Boxes, underlines and signature lines go. A stroke that crosses one stays whole."""
    thickest = _THICKEST_RULE * dpi
    ink = _without_level_rules(ink, _SHORTEST_RULE_ACROSS * dpi, thickest)
    return _without_level_rules(ink.T, _SHORTEST_RULE_DOWN * dpi, thickest).T


def _without_level_rules(ink: Ink, shortest: float, thickest: float) -> Ink:
    starts, ends = _runs(ink)
    is_long = ends - starts >= shortest
    if not is_long.any():
        return ink
    ruled = np.flatnonzero(np.pad(_painted(ink, starts[is_long], ends[is_long]).T, ((0, 0), (0, 1))))
    starts, ends = _runs(ink.T)
    is_rule = (ends - starts <= thickest) & (np.searchsorted(ruled, starts) < np.searchsorted(ruled, ends))
    return ink & ~_painted(ink.T, starts[is_rule], ends[is_rule]).T


def _runs(ink: Ink) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
    """Where each level run of ink starts and ends, counting through the rows with one blank pixel after each."""
    changes = np.flatnonzero(np.diff(ink, axis=1, prepend=False, append=False))
    return changes[::2], changes[1::2]


def _painted(like: Ink, starts: NDArray[np.intp], ends: NDArray[np.intp]) -> Ink:
    rows, columns = like.shape
    lengths = np.diff(np.column_stack((starts, ends)).ravel(), prepend=0, append=rows * (columns + 1))
    return np.repeat(np.arange(len(lengths)) % 2 == 1, lengths).reshape(rows, columns + 1)[:, :-1]


def without_specks(ink: Ink, dpi: float) -> Ink:
    """A speck is small and alone. A full stop is as small, but has a letter beside it."""
    pitch = max(1, round(_SPECK_REACH * dpi / 3))
    paper = as_image(ink).reduce(pitch)
    nearby = 255 - np.asarray(paper.filter(ImageFilter.BoxBlur(3)))
    has_company = nearby > 255 * (_LARGEST_SPECK * dpi / (7 * pitch)) ** 2
    rows, columns = ink.shape
    return ink & has_company.repeat(pitch, axis=0).repeat(pitch, axis=1)[:rows, :columns]
