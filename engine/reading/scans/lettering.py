"""Where a picture shows lettering, judged in milliseconds so that photographs cost no OCR."""

import math

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray
from PIL import Image

_PIXELS = 1_500_000
_TILE = 24
_LEAST_CONTRAST = 50
_FEWEST_TILES = 8


def shows_lettering(grey: Image.Image) -> bool:
    _, printed, contrasted = _tiles(grey)
    return bool(printed.sum() >= max(_FEWEST_TILES, contrasted.sum() / 12))


def most_lettered(grey: Image.Image, side: float) -> Image.Image:
    """The square of about `side` pixels that holds the most print."""
    pitch, printed, _ = _tiles(grey)
    count = min(round(side / pitch), *printed.shape)
    sums = sliding_window_view(printed, (count, count)).sum(axis=(2, 3))
    row, column = divmod(int(sums.argmax()), sums.shape[1])
    return grey.crop((column * pitch, row * pitch, (column + count) * pitch, (row + count) * pitch))


def _tiles(grey: Image.Image) -> tuple[int, NDArray[np.bool_], NDArray[np.bool_]]:
    """Their side in pixels, those that look printed, and those that are not plain.

    Print is sharp strokes on an even ground. Foliage and gravel are as sharp, but have no ground.
    """
    factor = max(1, round(math.sqrt(math.prod(grey.size) / _PIXELS)))
    small = grey.reduce(factor)
    rows, columns = small.height // _TILE, small.width // _TILE
    levels = np.asarray(small, dtype=np.int16)[: rows * _TILE, : columns * _TILE]
    tiles = levels.reshape(rows, _TILE, columns, _TILE).swapaxes(1, 2)
    within = (2, 3)
    low, high = tiles.min(axis=within, keepdims=True), tiles.max(axis=within, keepdims=True)
    contrasted = (high - low)[:, :, 0, 0] >= _LEAST_CONTRAST
    margin = (high - low) // 8
    ground = np.maximum((tiles >= high - margin).mean(axis=within), (tiles <= low + margin).mean(axis=within))
    ink = tiles < (low + high) // 2
    edges = np.minimum(*(np.diff(ink, axis=axis).sum(axis=within) for axis in within))
    return factor * _TILE, contrasted & (ground > 0.5) & (edges >= _TILE), contrasted
