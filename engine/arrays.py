"""Named arrays in a .npz file: the same bytes for the same arrays, and nothing executed on reading."""

import io
import math
import zipfile
import zlib
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from tokenize import TokenError
from typing import Any, BinaryIO, NoReturn

import numpy as np
from numpy.lib import format as npy
from numpy.typing import NDArray

from engine.errors import FaultyFile

MOST_MEGABYTES = 50  # packed or unpacked
_MOST_ARRAYS = 200
_DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, ValueError, RuntimeError, OSError, SyntaxError, TokenError)

Array = NDArray[Any]


@dataclass(frozen=True, slots=True)
class Arrays:
    path: Path
    remedy: str  # a clause
    by_name: dict[str, Array]

    def refuse(self, cause: str) -> NoReturn:
        raise FaultyFile(f"{self.path}: {cause}; {self.remedy}.")

    def get(self, name: str, dtype: type[np.generic], *shape: int | None) -> Array:
        """None in the shape stands for any length."""
        array = self.by_name.get(name)
        if array is None or array.dtype != dtype or array.ndim != len(shape):
            self.refuse(f"its array {name!r} is missing or of the wrong type")
        if any(wanted not in (None, length) for wanted, length in zip(shape, array.shape, strict=True)):
            self.refuse(f"its array {name!r} has the wrong size")
        if not np.isfinite(array).all():
            self.refuse(f"its array {name!r} holds something that is not a number")
        return array


def write_arrays(out: BinaryIO, what: str, version: int, arrays: Mapping[str, Array]) -> None:
    with zipfile.ZipFile(out, "w") as archive:
        for name, array in {_stamp(what): np.array(version, np.int32), **arrays}.items():
            member = zipfile.ZipInfo(f"{name}.npy")  # dated 1980, where NumPy would put the time of day
            member.compress_type, member.create_system = zipfile.ZIP_DEFLATED, 3
            with archive.open(member, "w") as stream:
                np.save(stream, array, allow_pickle=False)


def read_arrays(path: Path, what: str, version: int, remedy: str) -> Arrays:
    """Raises FaultyFile unless `write_arrays` wrote the file with the same `what` and `version`."""
    arrays = Arrays(path, remedy, {})
    try:
        with path.open("rb") as file:
            data = file.read(min(path.stat().st_size, MOST_MEGABYTES * 1_000_000) + 1)
    except OSError as error:
        arrays.refuse(f"the file cannot be read ({error.strerror})")
    if len(data) > MOST_MEGABYTES * 1_000_000:
        arrays.refuse(f"the file is larger than the limit of {MOST_MEGABYTES} MB")
    try:
        _unpack(data, arrays)
    except _DAMAGE:
        arrays.refuse(f"the file is damaged, or is not a govharvest {what} file")
    if _stamp(what) not in arrays.by_name:
        arrays.refuse(f"it is not a govharvest {what} file")
    if (found := int(arrays.get(_stamp(what), np.int32))) != version:
        arrays.refuse(f"it has format {found}, and this govharvest reads format {version}")
    return arrays


def _stamp(what: str) -> str:
    return f"govharvest_{what}_format"


def _unpack(data: bytes, arrays: Arrays) -> None:
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        members = archive.infolist()
        if len(members) > _MOST_ARRAYS or sum(each.file_size for each in members) > MOST_MEGABYTES * 1_000_000:
            arrays.refuse(f"it unpacks to more than the limit of {MOST_MEGABYTES} MB or {_MOST_ARRAYS} arrays")
        for member in members:
            if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
                raise ValueError("the other methods unpack without a limit")
            with archive.open(member) as stream:
                arrays.by_name[member.filename.removesuffix(".npy")] = _array(stream.read(member.file_size))


def _array(data: bytes) -> Array:
    stream = io.BytesIO(data)
    npy.read_magic(stream)
    shape, _, dtype = npy.read_array_header_1_0(stream)
    if math.prod(shape) * dtype.itemsize != len(data) - stream.tell():  # NumPy would allot whatever the header claims
        raise ValueError("the header does not fit the data")
    return npy.read_array(io.BytesIO(data), allow_pickle=False)
