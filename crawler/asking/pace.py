"""When a host may be asked. Scrapy's slots cannot hold back requests that already wait in them."""

import asyncio
import re
import time
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime

CONNECTIONS = 4  # to one host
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
