"""A reference as a .npz file."""

from collections.abc import Iterable
from functools import cache
from pathlib import Path
from typing import BinaryIO

import numpy as np

from engine.arrays import Array, Arrays, read_arrays, write_arrays
from engine.metadata.validation.linear import Linear
from engine.metadata.validation.reference import KINDS, Reference
from engine.metadata.validation.statistics import MEASURES, QUANTILES, Spread

FORMAT_VERSION = 1  # raise it when the arrays, the features or the hashing change
SHIPPED = Path(__file__).with_name("reference.npz")
_REMEDY = "delete it, or make it again with `govharvest catalog reference`"
_WORD_SETS = ("common_words", "dictionary", "triples")
_HASH_SETS = ("known_phrases", "number_shapes")
_MODELS = {"line_model": len(KINDS), "edge_model": 2, "join_model": 2}
_SPREADS = [(kind, measure) for kind in KINDS for measure in MEASURES]


def save_reference(reference: Reference, out: BinaryIO) -> None:
    arrays = {name: _packed_words(getattr(reference, name)) for name in _WORD_SETS}
    arrays |= {name: _packed_hashes(getattr(reference, name)) for name in _HASH_SETS}
    arrays["spreads"] = np.array([reference.spreads[key].quantiles for key in _SPREADS], np.float32)
    for name in _MODELS:
        model: Linear = getattr(reference, name)
        arrays |= {f"{name}_features": _packed_hashes(model.features.tolist()), f"{name}_weights": model.weights}
    write_arrays(out, "reference", FORMAT_VERSION, arrays)


def load_reference(path: Path | None = None) -> Reference:
    """The shipped one if there is no path. Raises FaultyFile."""
    return _read(path) if path else _shipped()


@cache
def _shipped() -> Reference:
    return _read(SHIPPED)


def _read(path: Path) -> Reference:
    arrays = read_arrays(path, "reference", FORMAT_VERSION, _REMEDY)
    spreads = arrays.get("spreads", np.float32, len(_SPREADS), QUANTILES).tolist()
    return Reference(
        common_words=frozenset(_words(arrays, "common_words")),
        dictionary=frozenset(_words(arrays, "dictionary")),
        triples=frozenset(_words(arrays, "triples")),
        known_phrases=frozenset(_hashes(arrays, "known_phrases").tolist()),
        number_shapes=frozenset(_hashes(arrays, "number_shapes").tolist()),
        spreads=dict(zip(_SPREADS, map(Spread, spreads), strict=True)),
        line_model=_model(arrays, "line_model"),
        edge_model=_model(arrays, "edge_model"),
        join_model=_model(arrays, "join_model"),
    )


def _model(arrays: Arrays, name: str) -> Linear:
    features = _hashes(arrays, f"{name}_features")
    return Linear(features, arrays.get(f"{name}_weights", np.int8, len(features), _MODELS[name]))


def _packed_words(words: Iterable[str]) -> Array:
    return np.frombuffer("\n".join(sorted(words)).encode(), np.uint8)


def _words(arrays: Arrays, name: str) -> list[str]:
    return arrays.get(name, np.uint8, None).tobytes().decode(errors="replace").split("\n")


def _packed_hashes(hashes: Iterable[int]) -> Array:
    """The gaps between them, which compress better."""
    return np.diff([0, *sorted(hashes)]).astype(np.uint32)


def _hashes(arrays: Arrays, name: str) -> Array:
    return arrays.get(name, np.uint32, None).cumsum()
