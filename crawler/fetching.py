"""Requests at a polite pace, tried again when the trouble may pass. Every answer is recorded."""

import asyncio
import re
import time
from collections import defaultdict
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime
from urllib.parse import urlsplit

from scrapy import Request

from crawler.answers import Answer, spool
from crawler.download import NoAnswer
from crawler.model import Capture
from crawler.plan import Plan, host_of
from crawler.recorder import Recorder
from crawler.urls import canonical

CONNECTIONS = 4  # to one host
_PAUSES = (1.0, 2.0)  # before the second and the third try
_LONGEST_PAUSE = 300.0
_OVERLOADED = (429, 503)
_PASSING = (408, 500, 502, 504, *_OVERLOADED)
_LOOPBACK = ("localhost", "127.0.0.1", "::1")


class Pace:
    """When one host may be asked. Scrapy's slots cannot hold back requests that already wait in them."""

    def __init__(self, delay: float) -> None:
        self._delay = delay
        self._last_start = self._paused_until = float("-inf")
        self._connections = asyncio.Semaphore(CONNECTIONS)
        self._line = asyncio.Lock()

    def slow_to(self, delay: float) -> None:
        self._delay = max(self._delay, delay)

    def pause(self, seconds: float) -> None:
        self._paused_until = max(self._paused_until, time.monotonic() + seconds)

    @asynccontextmanager
    async def turn(self) -> AsyncIterator[None]:
        async with self._connections:
            async with self._line:
                while (wait := max(self._last_start + self._delay, self._paused_until) - time.monotonic()) > 0:
                    await asyncio.sleep(wait)
                self._last_start = time.monotonic()
            yield


class Fetcher:
    def __init__(self, plan: Plan, recorder: Recorder, download: Callable[[Request], Awaitable[object]]) -> None:
        self._recorder, self._download = recorder, download
        self._paces: dict[str | None, Pace] = defaultdict(lambda: Pace(plan.delay))

    def pace(self, url: str) -> Pace:
        return self._paces[host_of(url)]

    async def fetch(self, url: str, limit: int, inspect: Callable[[Answer], None] | None = None) -> Capture:
        """For an address that the plan allows. `inspect` sees each answer while its body is at hand."""
        for pause in _PAUSES:
            capture, wait = await self._try(url, limit, inspect, pause)
            if wait is None:
                return capture
            await asyncio.sleep(wait)
        return (await self._try(url, limit, inspect, _PAUSES[-1]))[0]

    async def _try(
        self, url: str, limit: int, inspect: Callable[[Answer], None] | None, pause: float
    ) -> tuple[Capture, float | None]:
        """The capture, and how long to wait if another try is worth while."""
        pace = self.pace(url)
        async with pace.turn():
            with spool(self._recorder.folder) as body:
                request = Request(url, meta={"body": body, "download_maxsize": limit, "verbatim_url": True})
                if urlsplit(url).hostname in _LOOPBACK:
                    request.meta["proxy"] = None
                try:
                    await self._download(request)
                except NoAnswer as failure:
                    return unfetched(url, str(failure)), None if failure.is_lasting else pause
                answer: Answer = request.meta["answer"]
                pause = max(pause, retry_after(answer.header("retry-after"), datetime.now(UTC)))
                if answer.status in _OVERLOADED:
                    pace.pause(pause)
                if inspect:
                    inspect(answer)
                may_pass = answer.status in _PASSING or answer.truncated in ("time", "disconnect")
                return self._recorder.record(answer), pause if may_pass else None


def unfetched(url: str, problem: str) -> Capture:
    return Capture(url, canonical(url), datetime.now(UTC), problem=problem)


def retry_after(value: str, now: datetime) -> float:
    """The seconds that a Retry-After header asks for, within bounds."""
    if re.fullmatch(r"[0-9]+(?:\.[0-9]+)?", value):
        return min(float(value), _LONGEST_PAUSE)
    try:
        moment = parsedate_to_datetime(value)
    except (ValueError, OverflowError):
        return 0.0
    seconds = (moment.replace(tzinfo=moment.tzinfo or UTC) - now).total_seconds()
    return min(max(seconds, 0.0), _LONGEST_PAUSE)
