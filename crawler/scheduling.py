"""Feeding visits from the frontier: a lane for each host, so that a slow or crowded one holds up no other."""

import asyncio
import time
from collections import Counter
from collections.abc import Callable, Coroutine, Iterable
from contextlib import suppress
from functools import partial

from crawler.archiving.disk import DiskLow
from crawler.asking.fetching import Fetcher
from crawler.asking.outages import Outages
from crawler.asking.pace import CONNECTIONS, LONG_WAIT
from crawler.asking.robots import is_usual_sitemap
from crawler.model import Ending, Ledger, Queued
from crawler.plan import Plan
from crawler.recorder import Recorder
from crawler.sharing import Leases, Share

_MOST_IN_A_LANE, _MOST_IN_ALL = 64, 256  # addresses taken from the frontier and not yet captured
_SHARES_OF_THE_BUDGET = 8  # the last pages of a budget are taken a few at a time, so that they go to the best
_TICK, _SECONDS_BETWEEN_SHARES = 0.25, 1.0


class Scheduler:
    def __init__(
        self,
        plan: Plan,
        ledger: Ledger,
        leases: Leases,
        recorder: Recorder,
        fetcher: Fetcher,
        outages: Outages,
        visit: Callable[[Queued, Callable[[], None]], Coroutine[None, None, None]],
    ) -> None:
        self._ledger, self._recorder, self._fetcher = ledger, recorder, fetcher
        self._outages, self._visit = outages, visit
        self._leases, self._share, self._shared_at = leases, Share(), 0.0
        self._most_pages, self._spent = plan.max_pages, 0
        self._deadline = time.monotonic() + (float("inf") if plan.max_seconds is None else plan.max_seconds)
        self._visits: dict[asyncio.Task[None], str] = {}  # with the host of each
        self._past_their_host: set[str] = set()  # the keys of the visits that have left their lanes
        self._in_hand: Counter[str] = Counter()
        self._hosts: list[str] = []  # that it may ask, and that have addresses in the frontier, as far as is known
        self._wake = asyncio.Event()
        self._failure: BaseException | None = None

    @property
    def _budget(self) -> int | None:
        return self._most_pages and max(0, self._most_pages - self._spent - self._share.spent_elsewhere)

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
        self._recorder.commit()
        self._release(self._share.held)
        return ending

    def _advance(self) -> Ending | None:
        # Links reach the frontier only by a commit, so one is also made when a lane is waiting for them.
        is_choosy = self._budget and not self._recorder.commits_are_costly
        awaited = (host for host in self._recorder.awaited_hosts if host not in self._hosts or is_choosy)
        is_starved = not self._visits or any(self._in_hand[host] < CONNECTIONS for host in awaited)
        if is_starved or self._recorder.is_due or self._done_with():
            self._commit()
        elif time.monotonic() - self._shared_at >= _SECONDS_BETWEEN_SHARES:
            self._find_hosts()
        is_unfinished = self._hosts or self._visits or self._share.stays
        if self._share.is_over or (time.monotonic() >= self._deadline and is_unfinished):
            return Ending.TIME
        if len(self._past_their_host) < _MOST_IN_ALL:
            self._fill_lanes()
        if not self._visits:
            if self._budget == 0 and (self._hosts or self._share.stays):
                return Ending.PAGES
            return None if self._share.stays else Ending.COMPLETE
        paces, busy = self._fetcher.paces, +self._in_hand
        is_stuck = all(self._outages.is_hopeless(host, paces[host].paused_for) for host in busy)
        is_all_known = self._recorder.awaited_hosts <= set(busy)
        if is_stuck and not (self._past_their_host or self._share.has_guests) and is_all_known:
            return Ending.OUTAGE
        return None

    def _done_with(self) -> frozenset[str]:
        return self._share.owed and self._share.owed.difference(self._visits.values())

    def _commit(self) -> None:
        self._recorder.commit()
        if done_with := self._done_with():
            self._release(done_with)
        self._find_hosts()
        if self._hosts:
            self._fetcher.disk.ensure_room()

    def _find_hosts(self) -> None:
        waiting = self._ledger.hosts()
        self._adopt(self._leases.share(waiting, self._spent))
        self._hosts = [host for host in waiting if host in self._share.held and host not in self._share.owed]

    def _adopt(self, share: Share) -> None:
        for host in share.held - self._share.held:
            self._fetcher.paces.recall_pause(host)
        lost = set(self._visits.values()) - share.held  # their leases lapsed while this process stood still
        for host in lost | set(filter(self._is_stalled, share.owed)):
            for visit in (visit for visit, its_host in self._visits.items() if its_host == host):
                visit.cancel()
            self._ledger.give_back(host)
        self._share, self._shared_at = share, time.monotonic()

    def _is_stalled(self, host: str) -> bool:
        """Its visits would not end for a long time, and the crawl that waits for it may have no need to wait."""
        return self._outages.is_down(host) or self._fetcher.paces[host].paused_for > LONG_WAIT

    def _release(self, hosts: Iterable[str]) -> None:
        self._leases.release({host: self._fetcher.paces[host].rest for host in hosts})

    def _fill_lanes(self) -> None:
        for host in sorted(self._hosts, key=self._in_hand.__getitem__):
            width = self._width(host)
            if self._budget == 0 or self._in_hand[host] > max(width // 2, min(width, CONNECTIONS) - 1):
                continue
            room = min(width - self._in_hand[host], self._budget or width)
            taken = self._ledger.take(host, room)
            if len(taken) < room:
                self._hosts.remove(host)
            self._spent += sum(not is_usual_sitemap(each) for each in taken)
            for queued in taken:
                self._in_hand[host] += 1
                task = asyncio.create_task(self._visit(queued, partial(self._leave, host, queued.key)))
                self._visits[task] = host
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
        del self._visits[task]
        self._failure = self._failure or (None if task.cancelled() else task.exception())
        if self._failure or not self._visits or self._recorder.is_due:
            self._wake.set()
