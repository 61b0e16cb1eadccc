"""Whether a picture shows lettering, judged in milliseconds so that photographs cost no OCR."""

import math

import numpy as np
from PIL import Image

_PIXELS = 1_500_000
_TILE = 24
_LEAST_CONTRAST = 50
_FEWEST_TILES = 8


def shows_lettering(grey: Image.Image) -> bool:
    """Print is sharp strokes on an even ground. Foliage and gravel are as sharp, but have no ground."""
    small = grey.reduce(max(1, round(math.sqrt(math.prod(grey.size) / _PIXELS))))
    rows, columns = small.height // _TILE, small.width // _TILE
    levels = np.asarray(small, dtype=np.int16)[: rows * _TILE, : columns * _TILE]
    tiles = levels.reshape(rows, _TILE, columns, _TILE).swapaxes(1, 2).reshape(-1, _TILE, _TILE)
    tiles = tiles[np.ptp(tiles, axis=(1, 2)) >= _LEAST_CONTRAST]
    low, high = tiles.min(axis=(1, 2), keepdims=True), tiles.max(axis=(1, 2), keepdims=True)
    margin = (high - low) // 8
    ground = np.maximum((tiles >= high - margin).mean(axis=(1, 2)), (tiles <= low + margin).mean(axis=(1, 2)))
    ink = tiles < (low + high) // 2
    edges = np.minimum(*(np.diff(ink, axis=axis).sum(axis=(1, 2)) for axis in (1, 2)))
    printed = np.count_nonzero((ground > 0.5) & (edges >= _TILE))
    return bool(printed >= max(_FEWEST_TILES, len(tiles) / 12))
