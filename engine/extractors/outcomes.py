"""What came of one extractor on one file."""

import json
import zlib
from dataclasses import dataclass, field
from typing import Any, Literal

from engine.plain import to_plain

# "filtered" is a filter's no; "skipped" is what its dependants get, and those of one that failed.
Status = Literal["done", "filtered", "skipped", "failed"]


@dataclass(frozen=True, slots=True)
class Outcome:
    status: Status
    reason: str | None = None
    seconds: float = 0.0
    lasting: bool = True  # the same bytes would give the same again
    packed: bytes | None = None  # the result
    files: dict[str, bytes] = field(default_factory=dict)


def pack(result: object) -> bytes:
    return zlib.compress(json.dumps(to_plain(result), allow_nan=False, separators=(",", ":")).encode(), 1)


def unpack(packed: bytes) -> Any:
    return json.loads(zlib.decompress(packed))
