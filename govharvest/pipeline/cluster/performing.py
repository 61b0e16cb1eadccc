"""What a capped child of a Dask worker does. It serves any driver, so each task names its equipment."""

import pickle
import zlib
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cache, lru_cache
from pathlib import Path, PureWindowsPath
from typing import TYPE_CHECKING, Any

from engine.errors import TryAgain
from engine.runner import Failure, Limits, attempt
from govharvest.pipeline import working
from govharvest.pipeline.cluster import installation
from govharvest.pipeline.cluster.messages import Answer, Finding, Terms

if TYPE_CHECKING:
    from engine.reading.ocr import Tesseract
    from govharvest.pipeline.examining import Equipment

_KITS_AT_HAND = 4


@dataclass(frozen=True, slots=True)
class Order:
    kit: Path
    limits: Limits
    source: str
    function: bytes
    task: bytes


@dataclass(frozen=True)
class WarmUp:
    """Given to a child as it starts. Unpickling it loads the libraries, and so not in a file's time."""

    kit: Path

    def __reduce__(self) -> tuple[Any, ...]:
        return _warm_up, (self.kit,)


def _warm_up(kit: Path) -> None:
    installation.source()
    with suppress(Exception):  # the examination tells of any fault
        _equipment(kit)


def examine(_: object, case: tuple[Path, Terms]) -> Finding:
    kit, terms = case
    _tesseract_like.cache_clear()  # it may have been installed or replaced since
    if fault := installation.difference(terms.source, terms.libraries):
        return Finding(fault)
    try:
        equipment = _equipment(kit)
    except TryAgain as error:
        return Finding(str(error))
    if terms.sample and (cause := working.why_out_of_reach(equipment.archives, terms.sample)):
        return Finding(f"it cannot read {terms.sample.file} in {equipment.archives} ({cause})")
    return Finding()


def perform(_: object, order: Order) -> Answer | None:
    """None if this child is unfit: it is newer than the examination, and the installation may be too."""
    if installation.source() != order.source:
        return None
    try:
        equipment = _equipment(order.kit)
    except (TryAgain, OSError):
        return None
    working.missed_copies.clear()
    result = attempt(pickle.loads(order.function), equipment, pickle.loads(order.task), order.limits)
    missed = (each for each in working.missed_copies if working.why_out_of_reach(equipment.archives, each))
    return Answer(result if isinstance(result, Failure) else pickle.dumps(result), next(missed, None))


def _equipment(kit: Path) -> "Equipment":
    sent = _unpacked(kit)
    own = sent.tesseract and _tesseract_like(sent.tesseract)
    return sent if own == sent.tesseract else replace(sent, tesseract=own)


@lru_cache(_KITS_AT_HAND)
def _unpacked(kit: Path) -> "Equipment":
    equipment: Equipment = pickle.loads(zlib.decompress(kit.read_bytes()))
    return equipment


@cache
def _tesseract_like(drivers: "Tesseract") -> "Tesseract":
    """Readings are cached under the set-up, so that must be the driver's. The program may be anywhere on PATH."""
    from engine.reading.ocr import find_tesseract

    other = None
    for program in dict.fromkeys((drivers.program, PureWindowsPath(drivers.program).stem, "tesseract")):
        if (found := find_tesseract(program)) and found.setup == drivers.setup:
            return found
        other = other or found
    own = f'its Tesseract is "{other.setup}"' if other else "it has no Tesseract"
    raise TryAgain(f'{own}, and the driver\'s is "{drivers.setup}"')
