"""The images that were removed, added or changed between two documents."""

import io
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from PIL import Image

from engine.reading.visuals.model import Placement, Raster
from engine.reading.visuals.rasters import sample_size
from grouping.integrity.measures import figures_among

_OF_PATTERNS, _OF_COLOURS = 8, 32  # cells along each side
_LEAST_CORRELATION = 0.8  # of the patterns of one picture in two states
_NOISE, _NOISE_IF_RESAMPLED = 32, 50  # levels by which packing an image anew may shift a cell


@dataclass(frozen=True, slots=True)
class Refiguring:
    removed: tuple[Placement, ...]
    added: tuple[Placement, ...]
    changed: tuple[tuple[Placement, Placement], ...]  # as it was, and as it is
    unchanged: int  # with those that were only resampled or compressed anew


def refiguring(old: Sequence[Placement], new: Sequence[Placement]) -> Refiguring:
    """The images must have their thumbnails."""
    ours, theirs = (sorted(figures_among(each), key=lambda image: image.page or 0) for each in (old, new))
    shared = {each.raster.digest for each in ours} & {each.raster.digest for each in theirs}
    ours, theirs = ([each for each in images if each.raster.digest not in shared] for images in (ours, theirs))
    pairs = _paired(ours, theirs) if ours and theirs else {}
    changed = [one for one, other in sorted(pairs.items()) if _differ(ours[one].raster, theirs[other].raster)]
    taken = set(pairs.values())
    return Refiguring(
        tuple(each for index, each in enumerate(ours) if index not in pairs),
        tuple(each for index, each in enumerate(theirs) if index not in taken),
        tuple((ours[one], theirs[pairs[one]]) for one in changed),
        len(shared) + len(pairs) - len(changed),
    )


def _differ(one: Raster, other: Raster) -> bool:
    """In colour anywhere, or in a detail as small as a digit of a chart's label."""
    ours, theirs = (sample_size((each.width, each.height)) for each in (one, other))
    fine = max(min(ours[0], theirs[0]) // 2, 1), max(min(ours[1], theirs[1]) // 2, 1)
    noise = _NOISE if (one.width, one.height) == (other.width, other.height) else _NOISE_IF_RESAMPLED
    tests = ("RGB", (_OF_COLOURS, _OF_COLOURS), _NOISE), ("L", fine, noise)
    return any(np.abs(_grid(one, mode, size) - _grid(other, mode, size)).max() > most for mode, size, most in tests)


def _grid(raster: Raster, mode: str, size: tuple[int, int]) -> np.ndarray:
    # The thumbnail is a file of our own making, so it may be opened outside a worker.
    with Image.open(io.BytesIO(raster.thumbnail), formats=("JPEG",)) as thumbnail:
        return np.asarray(thumbnail.convert(mode).resize(size, Image.Resampling.BILINEAR), dtype=np.float32)


def _paired(ours: list[Placement], theirs: list[Placement]) -> dict[int, int]:
    """The most alike first, and each image once."""
    correlations = _patterns(ours) @ _patterns(theirs).T
    pairs: dict[int, int] = {}
    for one in np.argsort(-correlations.max(axis=1), kind="stable").tolist():
        if correlations[one, other := int(correlations[one].argmax())] >= _LEAST_CORRELATION:
            pairs[one] = other
            correlations[:, other] = -1
    return pairs


def _patterns(images: list[Placement]) -> np.ndarray:
    """Of light and dark, whatever the colours. The added constant lets one flat image match another."""
    cells = np.array([_grid(each.raster, "L", (_OF_PATTERNS, _OF_PATTERNS)).ravel() for each in images])
    centred = np.column_stack([cells - cells.mean(axis=1, keepdims=True), np.full(len(images), _OF_PATTERNS)])
    return np.asarray(centred / np.linalg.norm(centred, axis=1, keepdims=True))
