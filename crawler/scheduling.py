"""Feeding visits from the frontier: a lane for each host, so that a slow or crowded one holds up no other."""

import asyncio
import time
from collections import Counter
from collections.abc import Callable, Coroutine
from contextlib import suppress
from functools import partial

from crawler.archiving.disk import DiskLow
from crawler.asking.fetching import Fetcher
from crawler.asking.outages import Outages
from crawler.asking.pace import CONNECTIONS
from crawler.asking.robots import is_usual_sitemap
from crawler.model import Ending, Ledger, Queued
from crawler.plan import Plan
from crawler.recorder import Recorder

_MOST_IN_A_LANE, _MOST_IN_ALL = 64, 256  # addresses taken from the frontier and not yet captured
_SHARES_OF_THE_BUDGET = 8  # the last pages of a budget are taken a few at a time, so that they go to the best
_TICK = 0.25


class Scheduler:
    def __init__(
        self,
        plan: Plan,
        ledger: Ledger,
        recorder: Recorder,
        fetcher: Fetcher,
        outages: Outages,
        visit: Callable[[Queued, Callable[[], None]], Coroutine[None, None, None]],
    ) -> None:
        self._ledger, self._recorder, self._fetcher = ledger, recorder, fetcher
        self._outages, self._visit = outages, visit
        self._budget = plan.max_pages
        self._deadline = time.monotonic() + (float("inf") if plan.max_seconds is None else plan.max_seconds)
        self._visits: set[asyncio.Task[None]] = set()
        self._past_their_host: set[str] = set()  # the keys of the visits that have left their lanes
        self._in_hand: Counter[str] = Counter()
        self._hosts: list[str] = []  # that have addresses in the frontier, as far as is known
        self._wake = asyncio.Event()
        self._failure: BaseException | None = None

    async def run(self) -> Ending:
        try:
            self._commit()
            while (ending := self._advance()) is None:
                self._wake.clear()
                with suppress(TimeoutError):
                    async with asyncio.timeout(_TICK):
                        await self._wake.wait()
                if self._failure:
                    raise self._failure
        except DiskLow:
            ending = Ending.DISK
        finally:
            for visit in self._visits:
                visit.cancel()
            await asyncio.gather(*self._visits, return_exceptions=True)
        return ending

    def _advance(self) -> Ending | None:
        # Links reach the frontier only by a commit, so one is also made when a lane is waiting for them.
        awaited = (host for host in self._recorder.awaited_hosts if host not in self._hosts or self._budget)
        is_starved = not self._visits or any(self._in_hand[host] < CONNECTIONS for host in awaited)
        if is_starved or self._recorder.is_due:
            self._commit()
        if time.monotonic() >= self._deadline and (self._hosts or self._visits):
            return Ending.TIME
        if len(self._past_their_host) < _MOST_IN_ALL:
            self._fill_lanes()
        if not self._visits:
            return Ending.PAGES if self._hosts else Ending.COMPLETE
        paces, busy = self._fetcher.paces, +self._in_hand
        is_stuck = all(self._outages.is_hopeless(host, paces[host].paused_for) for host in busy)
        if is_stuck and not self._past_their_host and self._recorder.awaited_hosts <= set(busy):
            return Ending.OUTAGE
        return None

    def _commit(self) -> None:
        self._recorder.commit()
        self._hosts = list(self._ledger.hosts())
        if self._hosts:
            self._fetcher.disk.ensure_room()

    def _fill_lanes(self) -> None:
        for host in sorted(self._hosts, key=self._in_hand.__getitem__):
            width = self._width(host)
            if self._budget == 0 or self._in_hand[host] > max(width // 2, min(width, CONNECTIONS) - 1):
                continue
            room = min(width - self._in_hand[host], self._budget or width)
            taken = self._ledger.take(host, room)
            if len(taken) < room:
                self._hosts.remove(host)
            self._budget = self._budget and self._budget - sum(not is_usual_sitemap(each) for each in taken)
            for queued in taken:
                self._in_hand[host] += 1
                self._visits.add(
                    task := asyncio.create_task(self._visit(queued, partial(self._leave, host, queued.key)))
                )
                task.add_done_callback(partial(self._end_visit, host, queued.key))

    def _width(self, host: str) -> int:
        """About a second's work, so that what is found next can go before what was found earlier."""
        for_a_second = int(1 / max(self._fetcher.paces[host].gap, 0.001))
        width = max(CONNECTIONS + 1, min(for_a_second, _MOST_IN_A_LANE, _MOST_IN_ALL // len(self._hosts)))
        return width if self._budget is None else max(1, min(width, self._budget // _SHARES_OF_THE_BUDGET))

    def _leave(self, host: str, key: str) -> None:
        self._past_their_host.add(key)
        self._in_hand[host] -= 1
        if self._in_hand[host] <= 2 * CONNECTIONS:
            self._wake.set()

    def _end_visit(self, host: str, key: str, task: "asyncio.Task[None]") -> None:
        if key not in self._past_their_host:
            self._leave(host, key)
        self._past_their_host.remove(key)
        self._visits.remove(task)
        self._failure = self._failure or (None if task.cancelled() else task.exception())
        if self._failure or not self._visits or self._recorder.is_due:
            self._wake.set()
