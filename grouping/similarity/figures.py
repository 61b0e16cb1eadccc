"""The images that were removed, added or changed between two documents."""

import io
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from PIL import Image

from engine.reading.visuals.model import Placement
from grouping.integrity.measures import figures_among

_COARSE, _FINE = 8, 32  # cells along each side
_LEAST_CORRELATION = 0.8  # of the coarse grids of one picture in two states
_NOISE = 24  # levels by which resampling and compression may shift a cell of the fine grid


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
    our_grids, their_grids = ([_grid(each) for each in images] for images in (ours, theirs))
    pairs = _paired(our_grids, their_grids) if ours and theirs else {}
    changed = [
        one for one, other in sorted(pairs.items()) if np.abs(our_grids[one] - their_grids[other]).max() > _NOISE
    ]
    taken = set(pairs.values())
    return Refiguring(
        tuple(each for index, each in enumerate(ours) if index not in pairs),
        tuple(each for index, each in enumerate(theirs) if index not in taken),
        tuple((ours[one], theirs[pairs[one]]) for one in changed),
        len(shared) + len(pairs) - len(changed),
    )


def _grid(image: Placement) -> np.ndarray:
    # The thumbnail is a file of our own making, so it may be opened outside a worker.
    with Image.open(io.BytesIO(image.raster.thumbnail), formats=("JPEG",)) as thumbnail:
        return np.asarray(thumbnail.resize((_FINE, _FINE), Image.Resampling.BILINEAR), dtype=np.float32)


def _paired(ours: list[np.ndarray], theirs: list[np.ndarray]) -> dict[int, int]:
    """The most alike first, and each image once."""
    correlations = _patterns(ours) @ _patterns(theirs).T
    pairs: dict[int, int] = {}
    for one in np.argsort(-correlations.max(axis=1), kind="stable").tolist():
        if correlations[one, other := int(correlations[one].argmax())] >= _LEAST_CORRELATION:
            pairs[one] = other
            correlations[:, other] = -1
    return pairs


def _patterns(grids: list[np.ndarray]) -> np.ndarray:
    """Of light and dark, whatever the colours. The added constant lets one flat image match another."""
    side = _FINE // _COARSE
    cells = np.array(grids).reshape(-1, _COARSE, side, _COARSE, side, 3).mean(axis=(2, 4, 5)).reshape(len(grids), -1)
    centred = np.column_stack([cells - cells.mean(axis=1, keepdims=True), np.full(len(grids), _COARSE)])
    return np.asarray(centred / np.linalg.norm(centred, axis=1, keepdims=True))
