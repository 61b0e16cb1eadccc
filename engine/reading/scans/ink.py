"""Telling print from paper, rules and specks."""

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageChops, ImageFilter

Ink = NDArray[np.bool_]  # a row of pixels after another
Indexes = NDArray[np.intp]

_MOST_RUNS = 1_500_000  # more make a dithered picture
_LEAST_CONTRAST = 40
# Inches.
_GROUND_PITCH = 0.08
_SHORTEST_RULE_ACROSS = 0.5
_SHORTEST_RULE_DOWN = 0.3
_THICKEST_RULE = 0.035
_SPECK_REACH = 0.08
_SMALLEST_LETTER = 0.045


def paper_level(grey: Image.Image) -> int:
    return int(np.median(np.asarray(grey)[::16, ::16]))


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


def _runs(ink: Ink) -> tuple[Indexes, Indexes]:
    """Where each level run of ink starts and ends, counting through the rows with one blank pixel after each."""
    changes = np.flatnonzero(np.diff(ink, axis=1, prepend=False, append=False))
    return changes[::2], changes[1::2]


def _painted(like: Ink, starts: Indexes, ends: Indexes) -> Ink:
    rows, columns = like.shape
    lengths = np.diff(np.column_stack((starts, ends)).ravel(), prepend=0, append=rows * (columns + 1))
    return np.repeat(np.arange(len(lengths)) % 2 == 1, lengths).reshape(rows, columns + 1)[:, :-1]


def without_specks(ink: Ink, dpi: float) -> Ink:
    """A speck is small or solid, and alone. A full stop is as small, but has a letter beside it."""
    starts, ends = _runs(ink)
    if not 0 < len(starts) < _MOST_RUNS:
        return ink
    rows, lefts = np.divmod(starts, ink.shape[1] + 1)
    blots = _blots(starts, ends, ink.shape[1] + 1)
    height, width = _extent(blots, rows, rows + 1), _extent(blots, lefts, lefts + ends - starts)
    is_solid = (np.bincount(blots, ends - starts)[blots] > 0.66 * height * width) & (height < 1.7 * width)
    is_letter = (height >= _SMALLEST_LETTER * dpi) & ~(is_solid & (width < 1.7 * height))
    pitch = max(1, round(_SPECK_REACH * dpi / 4))
    letters = np.zeros((ink.shape[0] // pitch + 1, ink.shape[1] // pitch + 1), dtype=np.uint8)
    letters[rows[is_letter] // pitch, lefts[is_letter] // pitch] = 255
    beside_letter = np.asarray(Image.fromarray(letters).filter(ImageFilter.BoxBlur((5, 1)))) > 0
    kept = np.bincount(blots, beside_letter[rows // pitch, lefts // pitch])[blots] > 0
    return _painted(ink, starts[kept], ends[kept])


def _blots(starts: Indexes, ends: Indexes, row_length: int) -> Indexes:
    """For each run, a number that it shares with all the runs that it is connected to."""
    runs = np.arange(len(starts))
    links = []
    for shift in (row_length, -row_length):  # of two runs that touch, one is the first to touch the other
        first = np.minimum(np.searchsorted(ends, starts + shift), len(runs) - 1)
        touches = (starts[first] <= ends + shift) & (ends[first] >= starts + shift)
        links.append((runs[touches], first[touches]))
    one, other = np.concatenate(links, axis=1)
    while (runs[one] != runs[other]).any():
        np.minimum.at(runs, np.maximum(runs[one], runs[other]), np.minimum(runs[one], runs[other]))
        while (runs[runs] != runs).any():
            runs = runs[runs]
    return runs


def _extent(blots: Indexes, lows: Indexes, highs: Indexes) -> Indexes:
    """For each run, that of its blot."""
    low, high = lows.copy(), highs.copy()
    np.minimum.at(low, blots, lows)
    np.maximum.at(high, blots, highs)
    return np.subtract(high, low)[blots]
