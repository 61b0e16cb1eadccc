"""When a host may be asked. Scrapy's slots cannot hold back requests that already wait in them."""

import asyncio
import re
import time
from collections.abc import AsyncIterator, Callable
from contextlib import AsyncExitStack, asynccontextmanager
from datetime import UTC, datetime, timedelta
from email.utils import parsedate_to_datetime

from crawler.model import Ledger

CONNECTIONS, ALL_CONNECTIONS = 4, 100  # to one host, and to all
LONG_WAIT = 30.0  # seconds of waiting that are told to the operator, and that outlast the run
_LONGEST_PAUSE = 24 * 3600.0
_FIRST_BACK_OFF, _LONGEST_BACK_OFF, _RECOVERY = 0.25, 120.0, 0.8


class Pace:
    def __init__(self, delay: float, all_connections: asyncio.Semaphore) -> None:
        self._delay, self._back_off = delay, 0.0
        self._last_start = self._paused_until = float("-inf")
        self._connections, self._all_connections = asyncio.Semaphore(CONNECTIONS), all_connections
        self._line = asyncio.Lock()

    @property
    def gap(self) -> float:
        return self._delay + self._back_off

    @property
    def paused_for(self) -> float:
        return self._paused_until - time.monotonic()

    @property
    def rest(self) -> float:
        """How long whoever takes the host over must wait. A longer pause is in the ledger, or in its robots.txt."""
        pause = self.paused_for if self.paused_for < LONG_WAIT else 0
        return min(max(self._last_start + self.gap - time.monotonic(), pause, 0), LONG_WAIT)

    def slow_to(self, delay: float) -> None:
        self._delay = max(self._delay, delay)

    def back_off(self, pause: float) -> None:
        """The host is overloaded: leave it alone for a while, and then ask less often."""
        self._paused_until = max(self._paused_until, time.monotonic() + pause)
        self._back_off = min(max(2 * self._back_off, _FIRST_BACK_OFF), _LONGEST_BACK_OFF)

    def recover(self) -> None:
        self._back_off = self._back_off * _RECOVERY if self._back_off > _FIRST_BACK_OFF / 4 else 0.0

    @asynccontextmanager
    async def turn(self) -> AsyncIterator[None]:
        async with self._connections, AsyncExitStack() as held:
            async with self._line:
                while (wait := max(self._last_start + self.gap, self._paused_until) - time.monotonic()) > 0:
                    await asyncio.sleep(wait)
                await held.enter_async_context(self._all_connections)
                self._last_start = time.monotonic()
            yield


class Paces:
    """Each host's pace. A long pause is kept in the ledger, or the next run would ask again at once."""

    def __init__(self, delay: float, ledger: Ledger, note: Callable[[str], None]) -> None:
        self._delay, self._ledger, self._note = delay, ledger, note
        self._connections = asyncio.Semaphore(ALL_CONNECTIONS)
        self._by_host: dict[str | None, Pace] = {}

    def __getitem__(self, host: str | None) -> Pace:
        if host not in self._by_host:
            self._by_host[host] = Pace(self._delay, self._connections)
            self.recall_pause(host)
        return self._by_host[host]

    def recall_pause(self, host: str | None) -> None:
        """One that an earlier run, or another crawler, was asked for."""
        if host and (until := self._ledger.paused_until(host)):
            pause = min((until - datetime.now(UTC)).total_seconds(), _LONGEST_PAUSE)
            if pause > max(self[host].paused_for, -1) + 1:
                self[host].back_off(pause)
                self._tell(host, until)

    def back_off(self, host: str | None, pause: float) -> None:
        if host and pause - max(self[host].paused_for, 0) >= LONG_WAIT:
            self._ledger.pause(host, until := datetime.now(UTC) + timedelta(seconds=pause))
            self._tell(host, until)
        self[host].back_off(pause)

    def obey(self, host: str | None, crawl_delay: float) -> None:
        crawl_delay = min(crawl_delay, _LONGEST_PAUSE)
        if crawl_delay >= LONG_WAIT and crawl_delay > self[host].gap:
            self._note(f"The robots.txt of {host} asks for {crawl_delay:,.0f} seconds between requests.")
        self[host].slow_to(crawl_delay)

    def _tell(self, host: str, until: datetime) -> None:
        self._note(f"{host} has asked to be left alone until {until:%Y-%m-%d %H:%M} UTC.")


def retry_after(value: str, now: datetime) -> float:
    """The seconds that a Retry-After header asks for, within bounds."""
    if re.fullmatch(r"[0-9]+(?:\.[0-9]+)?", value):
        return min(float(value), _LONGEST_PAUSE)
    moment = http_date(value)
    return min(max((moment - now).total_seconds(), 0.0), _LONGEST_PAUSE) if moment else 0.0


def http_date(value: str) -> datetime | None:
    try:
        moment = parsedate_to_datetime(value)
    except (ValueError, OverflowError):
        return None
    return moment.replace(tzinfo=moment.tzinfo or UTC)
