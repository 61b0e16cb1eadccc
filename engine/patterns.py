"""Regular expressions that a person typed: compiled within limits, and to be matched only with a timeout."""

import math
import re

import regex

from engine.tables import Table

LONGEST_PATTERN = 2000
MOST_REPEATS = 10_000


def compile_pattern(table: Table, key: str, flags: int = 0, source: str | None = None) -> regex.Pattern[str]:
    """The pattern under `key`, or `source` where that is only a part of what stands there."""
    source = table.text(key) if source is None else source
    if len(source) > LONGEST_PATTERN:
        table.refuse(f"a pattern is longer than the limit of {LONGEST_PATTERN} characters", key)
    if "\b" in source:
        table.refuse("\\b between double quotation marks is a backspace; put a pattern between single ones (')", key)
    if _repeats(source) > MOST_REPEATS:
        table.refuse(f"the counts in a pattern multiply to more than the limit of {MOST_REPEATS}", key)
    try:
        return regex.compile(source, flags)
    except (regex.error, RecursionError, ValueError, KeyError) as error:  # the last two for flags that clash
        table.refuse(f"the pattern {source[:60]!r} is faulty: {error}", key)


def _repeats(source: str) -> int:
    """An upper bound on the copies of one item: `regex` writes out each least count as it compiles, with no timeout."""
    counts = re.findall(r"(\))?\s*\{\s*(\d+)", source)
    groups = math.prod(max(1, int(count)) for group, count in counts if group)
    return groups * max((max(1, int(count)) for group, count in counts if not group), default=1)
