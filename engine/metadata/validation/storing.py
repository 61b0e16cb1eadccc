"""A reference as a .npz file."""

from collections.abc import Iterable
from functools import cache
from pathlib import Path
from typing import BinaryIO

import numpy as np

from engine.arrays import Array, Arrays, read_arrays, write_arrays
from engine.metadata.validation.linear import Hashes, Linear
from engine.metadata.validation.measures import MEASURES, QUANTILES, Spread
from engine.metadata.validation.reference import KINDS, Reference
from engine.metadata.validation.usual_case import CASES, Habits, UsualCase

FORMAT_VERSION = 1  # raise it when the arrays, the features or the hashing change
SHIPPED = Path(__file__).with_name("reference.npz")
_REMEDY = "delete it, or make it again with `govharvest catalog reference`"
_SPREADS = [(kind, measure) for kind in KINDS for measure in MEASURES]


def save_reference(reference: Reference, out: BinaryIO) -> None:
    habits = reference.case.habits
    arrays = {
        "common_words": _packed_words(sorted(reference.common_words)),
        "dictionary": _packed_words(sorted(reference.dictionary)),
        "triples": _packed_words(sorted(reference.triples)),
        "known_phrases": _packed_hashes(reference.known_phrases),
        "number_shapes": _packed_hashes(reference.number_shapes),
        "spreads": np.array([reference.spreads[key].quantiles for key in _SPREADS], np.float32),
        "case_words": _packed_words(sorted(habits.usual)),
        "case_codes": _packed_words(code for _, code in sorted(habits.usual.items())),
        "name_pairs": _packed_hashes(habits.name_pairs),
        "spellings": _packed_words(sorted(reference.case.spellings.values())),
        **_packed_model("line", reference.line_model),
        **_packed_model("edge", reference.edge_model),
        **_packed_model("join", reference.join_model),
        **_packed_model("case", reference.case.model),
    }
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
    triples = frozenset(_words(arrays, "triples"))
    return Reference(
        common_words=frozenset(_words(arrays, "common_words")),
        dictionary=frozenset(_words(arrays, "dictionary")),
        triples=triples,
        known_phrases=_hashes(arrays, "known_phrases"),
        number_shapes=_hashes(arrays, "number_shapes"),
        spreads=dict(zip(_SPREADS, map(Spread, spreads), strict=True)),
        line_model=_model(arrays, "line", len(KINDS)),
        edge_model=_model(arrays, "edge", 2),
        join_model=_model(arrays, "join", 2),
        case=_case(arrays, triples),
    )


def _case(arrays: Arrays, triples: frozenset[str]) -> UsualCase:
    words, codes = _words(arrays, "case_words"), _words(arrays, "case_codes")
    if len(words) != len(codes):
        arrays.refuse("its array 'case_codes' has the wrong size")
    habits = Habits(dict(zip(words, codes, strict=True)), _hashes(arrays, "name_pairs"), triples)
    spellings = {form.lower(): form for form in _words(arrays, "spellings")}
    return UsualCase(habits, spellings, _model(arrays, "case", len(CASES)))


def _packed_model(name: str, model: Linear) -> dict[str, Array]:
    return {f"{name}_features": _packed_hashes(model.features), f"{name}_weights": model.weights}


def _model(arrays: Arrays, name: str, classes: int) -> Linear:
    features = _hashes(arrays, f"{name}_features")
    return Linear(features, arrays.get(f"{name}_weights", np.int8, len(features.sorted), classes))


def _packed_words(words: Iterable[str]) -> Array:
    return np.frombuffer("\n".join(words).encode(), np.uint8)


def _words(arrays: Arrays, name: str) -> list[str]:
    return arrays.get(name, np.uint8, None).tobytes().decode(errors="replace").splitlines()


def _packed_hashes(hashes: Hashes) -> Array:
    """The gaps between them, which compress better."""
    return np.diff(hashes.sorted, prepend=np.uint32(0))


def _hashes(arrays: Arrays, name: str) -> Hashes:
    return Hashes(arrays.get(name, np.uint32, None).cumsum(dtype=np.uint32))
