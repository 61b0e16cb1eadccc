"""From an image's pixels to the little that is kept of it."""

import hashlib
import io
from collections.abc import Callable, Hashable

import numpy as np
from PIL import Image

from engine.reading.visuals import model
from engine.reading.visuals.model import Raster

_SAMPLE = 320  # pixels along the longer side
_LEVELS = 6  # of each channel. Black, white and the pure colours then lie in the middle of their bins.
_STEP = 255 // (_LEVELS - 1)
_LEAST_SHARE = 0.0005
_LOOK = 8  # cells along each side
_LEAST_CONTRAST = 8  # so that the noise in a flat image is not stretched into a pattern
_MOST_TINT_APART, _MOST_CELLS_APART = 1, 0.8  # in sixteenths of the range


class Gallery:
    """Decodes each of a file's images once, within the limits."""

    def __init__(self, omissions: set[str], thumbnails: bool) -> None:
        self._omissions, self._thumbnails = omissions, thumbnails
        self._seen: dict[Hashable, Raster | None] = {}
        self._pixels = 0

    def raster(self, key: Hashable, size: tuple[int, int], decode: Callable[[], Image.Image | None]) -> Raster | None:
        if key in self._seen:
            return self._seen[key]
        pixels = size[0] * size[1]
        if pixels > model.MOST_PIXELS_OF_AN_IMAGE:
            self._omissions.add(f"images of more than {model.MOST_PIXELS_OF_AN_IMAGE // 10**6} million pixels")
        elif len(self._seen) >= model.MOST_IMAGES:
            self._omissions.add(f"images after the first {model.MOST_IMAGES:,}")
        elif self._pixels + pixels > model.MOST_PIXELS:
            self._omissions.add(f"images after the first {model.MOST_PIXELS // 10**6:,} million pixels")
        else:
            self._pixels += pixels
            if (image := decode() if pixels else None) is None:
                self._omissions.add("images that could not be decoded")
            self._seen[key] = None if image is None else _raster(image, size, self._thumbnails)
        return self._seen.get(key)


def sample_size(size: tuple[int, int]) -> tuple[int, int]:
    scale = min(1, _SAMPLE / max(size))
    return max(round(size[0] * scale), 1), max(round(size[1] * scale), 1)


def look_alike(one: str, other: str) -> bool:
    """Whether two looks are of one picture, give or take its resolution and compression."""
    if one == other:
        return True
    if any(
        abs(int(ours, 16) - int(theirs, 16)) > _MOST_TINT_APART for ours, theirs in zip(one[:3], other, strict=False)
    ):
        return False
    return looks_apart(one, other) <= _MOST_CELLS_APART


def looks_apart(one: str, other: str) -> float:
    """From 0 to 15, in their pattern of light and dark alone."""
    return sum(abs(int(ours, 16) - int(theirs, 16)) for ours, theirs in zip(one[3:], other[3:], strict=True)) / _LOOK**2


def _raster(image: Image.Image, size: tuple[int, int], thumbnail: bool) -> Raster:
    sample = _on_paper(image).resize(sample_size(size), Image.Resampling.BOX)
    digest = hashlib.sha256(sample.tobytes()).hexdigest()[:12]
    return Raster(digest, _look(sample), *size, _colours(sample), _jpeg(sample) if thumbnail else b"")


def _on_paper(image: Image.Image) -> Image.Image:
    if image.mode.startswith("I;16"):  # Pillow would clip it to white
        image = Image.fromarray((np.asarray(image) >> 8).astype(np.uint8))
    if not image.has_transparency_data:
        return image.convert("RGB")
    return Image.alpha_composite(Image.new("RGBA", image.size, "white"), image.convert("RGBA")).convert("RGB")


def _colours(sample: Image.Image) -> dict[str, float]:
    levels = (np.asarray(sample, dtype=np.uint16).reshape(-1, 3) + _STEP // 2) // _STEP
    shares = np.bincount((levels[:, 0] * _LEVELS + levels[:, 1]) * _LEVELS + levels[:, 2]) / len(levels)
    return {_name(int(index)): round(float(shares[index]), 4) for index in np.flatnonzero(shares >= _LEAST_SHARE)}


def _name(index: int) -> str:
    return "#" + bytes(_STEP * (index // _LEVELS**place % _LEVELS) for place in (2, 1, 0)).hex()


def _look(sample: Image.Image) -> str:
    """A hexadecimal digit for each channel of its mean colour, and one for the lightness of each cell of a grid."""
    tint = np.asarray(sample.resize((1, 1), Image.Resampling.BOX)).ravel() // 16
    cells = np.asarray(sample.convert("F").resize((_LOOK, _LOOK), Image.Resampling.BILINEAR)).ravel()
    stretched = np.rint(15 * (cells - cells.min()) / max(np.ptp(cells), _LEAST_CONTRAST))
    return "".join(f"{int(level):x}" for level in (*tint, *stretched))


def _jpeg(sample: Image.Image) -> bytes:
    file = io.BytesIO()
    sample.save(file, "JPEG", quality=85)
    return file.getvalue()
