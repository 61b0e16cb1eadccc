"""Telling a host's outage from an address's own fault, and waiting it out, so that it does not use up the frontier."""

import asyncio
import time
from collections import defaultdict
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, field

from crawler.bounds import host_of
from crawler.model import Capture
from crawler.urls import origin_of

_FIRST_REST, _LONGEST_REST = 5.0, 600.0
_FAILURES_BEFORE_A_PAGE_IS_ASKED = 3  # a cache in front of a broken site may still serve its robots.txt


@dataclass
class _Origin:
    answered_at: float | None = None
    recovered_at: float = float("-inf")
    good_page: str | None = None
    failures: int = 0  # of addresses, in a row
    lock: asyncio.Lock = field(default_factory=asyncio.Lock)


class Outages:
    def __init__(
        self, patience: float | None, has_copies_from: Callable[[str], bool], note: Callable[[str], None]
    ) -> None:
        self._patience, self._has_copies_from, self._note = patience, has_copies_from, note
        self._origins: dict[str, _Origin] = defaultdict(_Origin)
        self._deadlines: dict[str | None, float] = {}  # of the hosts that are down

    def answered(self, capture: Capture) -> None:
        origin = self._origins[origin_of(capture.url)]
        origin.answered_at = time.monotonic()
        if self._deadlines and not origin.lock.locked():  # the wait for it was given up, as the host changed hands
            self._deadlines.pop(host_of(capture.url), None)
        if capture.signs.is_page and "?" not in capture.url and not capture.url.endswith("/robots.txt"):
            origin.good_page, origin.failures = capture.url, 0

    def is_down(self, host: str) -> bool:
        return host in self._deadlines

    def is_hopeless(self, host: str, paused_for: float) -> bool:
        """Whether the crawl should pause rather than wait, if it has nothing else to do."""
        is_long_pause = paused_for > max(self._patience or 0, _LONGEST_REST)
        return is_long_pause or time.monotonic() >= self._deadlines.get(host, float("inf"))

    async def outlast(self, url: str, tried_at: float, answers: Callable[[str], Awaitable[bool]]) -> bool:
        """For an address that has failed. True once an outage that explains that is over; False if there was none."""
        name = origin_of(url)
        origin, robots = self._origins[name], f"{name}/robots.txt"
        async with origin.lock:
            if origin.recovered_at > tried_at:
                return True
            if self._patience is None or not self._may_be_down(name, tried_at):
                return False
            origin.failures += 1
            wants_page = url == robots or origin.failures >= _FAILURES_BEFORE_A_PAGE_IS_ASKED
            witness = origin.good_page if wants_page and origin.good_page else robots
            if await answers(witness):
                return False
            # If it was down as this run began, whoever started the run should hear so at once.
            await self._wait(witness, 0 if origin.answered_at is None else self._patience, answers)
            origin.recovered_at = time.monotonic()
            return True

    def _may_be_down(self, name: str, tried_at: float) -> bool:
        """A host that has never answered is more likely mistyped or abolished."""
        answered_at = self._origins[name].answered_at
        return self._has_copies_from(name + "/") if answered_at is None else answered_at <= tried_at

    async def _wait(self, witness: str, patience: float, answers: Callable[[str], Awaitable[bool]]) -> None:
        host, rest = host_of(witness), _FIRST_REST
        self._deadlines.setdefault(host, time.monotonic() + patience)
        self._note(f"{host} has stopped answering. Its addresses stay queued, and it is tried again now and then.")
        await asyncio.sleep(rest)
        while not await answers(witness):
            await asyncio.sleep(rest := min(2 * rest, _LONGEST_REST))
        self._deadlines.pop(host, None)
        self._note(f"{host} answers again.")
