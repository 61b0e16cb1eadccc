"""What came of one extractor on one file."""

import json
import zlib
from dataclasses import dataclass, field
from typing import Any, Literal

from engine.plain import to_plain

# "filtered" is a filter's no; "skipped" is what its dependants get, and those of one that failed.
Status = Literal["done", "filtered", "skipped", "failed"]
MOST_BYTES = 200_000_000  # of a result as JSON, and of its files together


@dataclass(frozen=True, slots=True)
class Outcome:
    status: Status
    reason: str | None = None  # or the notes of one that is done
    seconds: float = 0.0
    lasting: bool = True  # the same bytes would give the same again
    packed: bytes | None = None  # the result
    files: dict[str, bytes] = field(default_factory=dict)


def pack(result: object) -> bytes:
    """Raises TypeError or ValueError."""
    text = json.dumps(to_plain(result), allow_nan=False, separators=(",", ":"))
    if len(text) > MOST_BYTES:
        raise ValueError(f"it is larger than the limit of {MOST_BYTES // 1_000_000} MB")
    return zlib.compress(text.encode(), 1)


def unpack(packed: bytes) -> Any:
    return json.loads(zlib.decompress(packed))


def is_whole(packed: bytes) -> bool:
    try:
        return bool(zlib.decompress(packed))
    except zlib.error:
        return False
