"""One extractor after another asks for the same of a document."""

from collections.abc import Callable
from functools import wraps
from typing import TypeVar

Given = TypeVar("Given")
Made = TypeVar("Made")


def for_the_latest(make: Callable[[Given], Made]) -> Callable[[Given], Made]:
    """Keeps the last answer, by the argument's identity: hashing a whole document would cost too much."""
    latest: list[tuple[Given, Made]] = []

    @wraps(make)
    def remembered(given: Given) -> Made:
        if not (latest and latest[0][0] is given):
            latest[:] = [(given, make(given))]
        return latest[0][1]

    return remembered
