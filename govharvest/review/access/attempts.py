"""Limits on signing in, so that guessing is slow and cannot crowd out the other work."""

import math
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from threading import Lock, Semaphore
from typing import NamedTuple

from fastapi import HTTPException

REMEMBERED_SECONDS = 15 * 60
# The first is the lower, so that one stranger cannot lock a user out.
MOST_FOR_A_NAME_AT_AN_ADDRESS, MOST_FOR_EITHER = 5, 30
MOST_HASHING, MOST_IN_LINE = 2, 10


class _Attempt(NamedTuple):
    time: float
    name: str
    address: str


class Attempts:
    def __init__(self, clock: Callable[[], float]) -> None:
        self._clock, self._lock = clock, Lock()
        self._line, self._hashing = Semaphore(MOST_IN_LINE), Semaphore(MOST_HASHING)
        self._failed: list[_Attempt] = []

    @contextmanager
    def turn(self, name: str, address: str) -> Iterator[None]:
        """It counts as failed until it is forgiven, or many at once would all pass the limit."""
        if not self._line.acquire(blocking=False):
            raise HTTPException(503, "Too many people are signing in; try again in a moment.", {"Retry-After": "1"})
        try:
            self._count(_Attempt(self._clock(), name, address))
            with self._hashing:
                yield
        finally:
            self._line.release()

    def forgive(self, name: str, address: str) -> None:
        with self._lock:
            self._failed = [each for each in self._failed if (each.name, each.address) != (name, address)]

    def _count(self, attempt: _Attempt) -> None:
        with self._lock:
            self._failed = [each for each in self._failed if attempt.time - each.time < REMEMBERED_SECONDS]
            if seconds := math.ceil(self._wait_for(attempt)):
                sentence = f"Too many sign-ins have failed; try again in {math.ceil(seconds / 60)} min."
                raise HTTPException(429, sentence, {"Retry-After": str(seconds)})
            self._failed.append(attempt)

    def _wait_for(self, attempt: _Attempt) -> float:
        of_name = [each for each in self._failed if each.name == attempt.name]
        of_address = [each for each in self._failed if each.address == attempt.address]
        of_both = [each for each in of_name if each.address == attempt.address]
        limits = (of_both, MOST_FOR_A_NAME_AT_AN_ADDRESS), (of_name, MOST_FOR_EITHER), (of_address, MOST_FOR_EITHER)
        ends = (failed[-most].time + REMEMBERED_SECONDS for failed, most in limits if len(failed) >= most)
        return max(ends, default=attempt.time) - attempt.time
