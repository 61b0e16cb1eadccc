"""Cutting a stream into records before they are parsed, so that one damaged record costs only itself."""

import re
from collections.abc import Callable, Iterable, Iterator

from catalog_match.marc.record import Damage, Malformed, Record, Refused

MAX_RECORD_BYTES = 4 << 20


def pieces(chunks: Iterable[bytes], boundary: re.Pattern[bytes]) -> Iterator[tuple[int, bytes]]:
    """The offset and bytes of each stretch that ends with a match of `boundary`, and of whatever follows the last."""
    offset, pending = 0, b""
    for chunk in chunks:
        pending += chunk
        start = 0
        for found in boundary.finditer(pending):
            if found.end() > start:
                yield offset + start, pending[start : found.end()]
                start = found.end()
        offset, pending = offset + start, pending[start:]
        if len(pending) > MAX_RECORD_BYTES:
            raise Refused(f"no record ends within {MAX_RECORD_BYTES >> 20} MB of byte {offset}; export the file again")
    if pending:
        yield offset, pending


def parsed(records: Iterable[tuple[str, bytes]], parse: Callable[[bytes], Record]) -> Iterator[Record | Damage]:
    """`records` pairs each record's place in the file with its bytes."""
    for number, (place, raw) in enumerate(records, start=1):
        try:
            yield parse(raw)
        except Malformed as fault:
            yield Damage(f"record {number} ({place})", str(fault))


def by_line(stretches: Iterable[tuple[int, bytes]]) -> Iterator[tuple[int, bytes]]:
    """The same stretches, each with the number of its first line in place of its offset."""
    line = 1
    for _, stretch in stretches:
        yield line, stretch
        line += stretch.count(b"\n") or stretch.count(b"\r")
