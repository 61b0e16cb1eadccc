"""What can become of a file."""

from enum import StrEnum


class Outcome(StrEnum):
    IN = "in"
    PART = "part"
    OUT = "out"
    SPECIAL = "special"
    FAILED = "failed"
    UNSUPPORTED = "unsupported"
    SKIPPED = "skipped"
    UNFETCHED = "unfetched"
    WAITING = "waiting"  # fetched, and not yet assessed
