"""What passes between a driver and a worker. Equipment, tasks and results stay pickled until they reach their user."""

from dataclasses import dataclass

from crawler.model import Location
from engine.runner import Failure, Limits


@dataclass(frozen=True, slots=True)
class Terms:
    """What a worker must meet to have a driver's tasks."""

    kit: str  # the digest of the equipment
    limits: Limits
    source: str
    libraries: dict[str, str]
    sample: Location | None  # a stored copy that the driver can read


@dataclass(frozen=True, slots=True)
class Batch:
    kit: str
    limits: Limits
    source: str
    function: bytes
    tasks: list[bytes]


@dataclass(frozen=True, slots=True)
class Answer:
    result: bytes | Failure
    out_of_reach: Location | None = None  # a stored copy that the task needed, and this machine could not open


@dataclass(frozen=True, slots=True)
class Reply:
    worker: str  # its address
    answers: list[Answer]  # to the batch's first tasks; the rest are handed back
    seconds: float
    is_fit: bool = True  # if not, it has to be examined again


@dataclass(frozen=True, slots=True)
class Finding:
    fault: str | None = None  # a clause: "its Tesseract is …"
    lacks_kit: bool = False
