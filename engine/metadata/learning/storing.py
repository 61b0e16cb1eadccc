"""The learned model as a .npz file, which executes nothing on loading."""

from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import BinaryIO

import numpy as np

from engine.arrays import read_arrays, write_arrays
from engine.metadata.learning.confidence import CALIBRATED, STANDING_FEATURES, Calibration
from engine.metadata.learning.forest import Forest
from engine.metadata.learning.labeller import CLASSES
from engine.metadata.learning.line_features import LINE_FEATURES

FORMAT_VERSION = 1  # raise it when the arrays or the features change
SHIPPED = Path(__file__).with_name("model.npz")


@dataclass(frozen=True)
class Model:
    labeller: Forest
    calibration: Calibration


def save_model(model: Model, out: BinaryIO) -> None:
    write_arrays(out, "model", FORMAT_VERSION, vars(model.labeller) | {"calibration": model.calibration.weights})


def load_model(path: Path | None = None) -> Model:
    """The shipped one if there is no path. Raises FaultyFile."""
    return _read(path) if path else _shipped()


@cache
def _shipped() -> Model:
    return _read(SHIPPED)


def _read(path: Path) -> Model:
    arrays = read_arrays(path, "model", FORMAT_VERSION, "delete it, or make it again with `govharvest train`")
    roots, feature = arrays.get("roots", np.int32, None), arrays.get("feature", np.uint8, None)
    nodes = len(feature)
    children = arrays.get("children", np.int32, nodes, 2)
    named = np.concatenate([roots, children.ravel()])
    if not len(roots) or named.min() < 0 or named.max() >= nodes or feature.max() >= LINE_FEATURES:
        arrays.refuse("its trees are damaged")
    threshold, shares = arrays.get("threshold", np.float32, nodes), arrays.get("shares", np.uint8, nodes, len(CLASSES))
    weights = arrays.get("calibration", np.float32, len(CALIBRATED), STANDING_FEATURES)
    return Model(Forest(roots, feature, threshold, children, shares), Calibration(weights))
