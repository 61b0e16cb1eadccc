"""robots.txt, as RFC 9309 has it. Scrapy's middleware takes a failed fetch for permission and ignores Crawl-delay."""

import asyncio
import time
from collections import defaultdict
from contextlib import suppress
from dataclasses import dataclass, field, replace
from urllib.parse import urljoin, urlsplit

from protego import Protego

from crawler.answers import Answer
from crawler.fetching import Fetcher
from crawler.model import Capture
from crawler.pages import decode
from crawler.plan import Plan
from crawler.recorder import Recorder
from crawler.streams import Damaged, joined
from crawler.urls import canonical

_MOST_REDIRECTS = 5
_MOST_PARSED = 512 * 1024
_MOST_FETCHED = 20_000_000
_GOOD_FOR = 24 * 3600
_FAILURE_GOOD_FOR = 600


@dataclass
class _Origin:
    rules: Protego | None = None
    problem: str = ""  # why there are no rules
    expires: float = float("-inf")
    lock: asyncio.Lock = field(default_factory=asyncio.Lock)


class _Text:
    """The start of the last answer that it was shown; None if that was not whole."""

    value: str | None = None

    def read(self, answer: Answer) -> None:
        self.value = None
        if not answer.truncated:
            with suppress(Damaged):
                self.value = decode(joined(answer.content()).read(_MOST_PARSED), answer.charset)[1]


class Robots:
    def __init__(self, plan: Plan, fetcher: Fetcher, recorder: Recorder) -> None:
        self._plan, self._fetcher, self._recorder = plan, fetcher, recorder
        self._name = plan.product.partition("/")[0]
        self._origins: dict[str, _Origin] = defaultdict(_Origin)

    async def objection(self, url: str) -> str | None:
        """Why this address may not be fetched."""
        address = urljoin(url, "/robots.txt")
        origin = self._origins[address]
        async with origin.lock:
            if time.monotonic() >= origin.expires:
                await self._renew(origin, address)
        if origin.rules is None:
            return origin.problem
        return None if origin.rules.can_fetch(url, self._name) else "robots.txt forbids it"

    async def _renew(self, origin: _Origin, address: str) -> None:
        capture, text = await self._fetch(address)
        # Under its own key even if it redirects to a page: that page is still to be crawled for its links.
        self._recorder.add(replace(capture, url=address, key=canonical(address), title="", links=(), redirect=None))
        if text is None:  # rules read earlier still hold
            cause = capture.problem or "it was not whole"
            origin.problem = cause if capture.status is None else f"robots.txt could not be read: {cause}"
            origin.expires = time.monotonic() + _FAILURE_GOOD_FOR
        else:
            origin.rules, origin.expires = Protego.parse(text), time.monotonic() + _GOOD_FOR
            self._fetcher.pace(address).slow_to(origin.rules.crawl_delay(self._name) or 0)

    async def _fetch(self, address: str) -> tuple[Capture, str | None]:
        """The last capture on the way, and the rules: empty if the site has none, None if they cannot be known."""
        text = _Text()
        for _ in range(_MOST_REDIRECTS + 1):
            capture = await self._fetcher.fetch(address, _MOST_FETCHED, text.read)
            status = capture.status or 0
            if 200 <= status < 300:
                return capture, text.value
            if capture.redirect is None:
                return capture, "" if 300 <= status < 500 else None
            address = capture.redirect.url
            if not self._plan.allows(address):
                return replace(capture, problem=off_host_problem(address)), None
        return replace(capture, problem="it redirects too many times"), ""


def off_host_problem(target: str) -> str:
    return f"it redirects to {urlsplit(target).netloc}, which is not among the named hosts"
