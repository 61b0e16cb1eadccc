"""robots.txt, as RFC 9309 has it. Scrapy's middleware takes a failed fetch for permission and ignores Crawl-delay."""

import asyncio
import time
from collections import defaultdict
from contextlib import suppress
from dataclasses import dataclass, field, replace

from protego import Protego

from crawler.archiving.answers import Answer
from crawler.archiving.streams import Damaged, joined
from crawler.asking.fetching import Fetcher, Order
from crawler.bounds import USUAL_SITEMAP, host_of
from crawler.finding.pages import decode
from crawler.model import Capture, Link, Queued, Role, unfetched
from crawler.obstacles import Obstacle
from crawler.plan import Plan
from crawler.recorder import Recorder
from crawler.urls import canonical, is_web, origin_of, resolve

_MOST_REDIRECTS = 5
_MOST_PARSED = 512 * 1024
_MOST_FETCHED = 20_000_000
_MOST_SITEMAPS = 1000
_GOOD_FOR = 24 * 3600
_FAILURE_GOOD_FOR = 600


@dataclass
class _Origin:
    rules: Protego | None = None
    problem: str = ""  # why there are no rules
    obstacle: Obstacle = Obstacle.FAILED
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
        self._origins: dict[str, _Origin] = defaultdict(_Origin)

    async def refusal(self, url: str) -> Capture | None:
        """The capture of an address that may not be fetched."""
        address = origin_of(url) + "/robots.txt"
        origin = self._origins[address]
        async with origin.lock:
            if time.monotonic() >= origin.expires:
                await self._renew(origin, address)
        if origin.rules is None:
            return unfetched(url, origin.problem, origin.obstacle)
        if origin.rules.can_fetch(url, self._plan.product):
            return None
        return unfetched(url, "robots.txt forbids it", Obstacle.ROBOTS)

    async def _renew(self, origin: _Origin, address: str) -> None:
        capture, text = await self._fetch(address)
        sitemaps: list[Queued] = []
        if text is None:  # rules read earlier still hold
            cause = capture.problem or "it was not whole"
            origin.problem = cause if capture.status is None else f"robots.txt could not be read: {cause}"
            origin.obstacle = capture.obstacle or Obstacle.FAILED
            origin.expires = time.monotonic() + _FAILURE_GOOD_FOR
        else:
            origin.rules, origin.expires = Protego.parse(text), time.monotonic() + _GOOD_FOR
            self._fetcher.paces.obey(host_of(address), origin.rules.crawl_delay(self._plan.product) or 0)
            sitemaps = self._sitemaps(address, list(origin.rules.sitemaps)[:_MOST_SITEMAPS])
        # Under its own key even if it redirects to a page: that page is still to be crawled for its links.
        own = replace(capture, url=address, key=canonical(address), title="", links=(), redirect=None, role=Role.GUESS)
        self._recorder.add(own, sitemaps)

    async def _fetch(self, first: str) -> tuple[Capture, str | None]:
        """The last capture on the way, and the rules: empty if the site has none, None if they cannot be known."""
        text, address = _Text(), first
        for _ in range(_MOST_REDIRECTS + 1):
            capture = await self._fetcher.fetch(Order(address, _MOST_FETCHED, inspect=text.read))
            status = capture.status or 0
            if 200 <= status < 300:
                return capture, text.value
            if capture.redirect is None:
                return capture, "" if 300 <= status < 500 and status != 429 else None
            address = capture.redirect.url
            if not self._plan.bounds.has_host(address) and host_of(address) != host_of(first):
                return replace(capture, problem=off_host_problem(address), obstacle=Obstacle.OUT_OF_BOUNDS), None
        return replace(capture, problem="it redirects too many times", obstacle=Obstacle.TRAP), ""

    def _sitemaps(self, robots: str, named: list[str]) -> list[Queued]:
        """Those that it names within the bounds, or else the one that most sites have."""
        if not (self._plan.follows_links and is_web(robots) and self._plan.bounds.has_host(robots)):
            return []
        urls = filter(None, (resolve(robots, each) for each in named))
        links = (self._plan.spelling.link(Link(url, canonical(url))) for url in urls)
        found = [Queued(link.url, link.key, role=Role.SITEMAP) for link in links if self._allows_sitemap(link.url)]
        usual = origin_of(robots) + USUAL_SITEMAP
        return found or ([Queued(usual, usual, role=Role.GUESS)] if self._allows_sitemap(usual) else [])

    def _allows_sitemap(self, url: str) -> bool:
        return self._plan.bounds.objection(url, is_sitemap=True) is None


def is_usual_sitemap(queued: Queued) -> bool:
    """Like robots.txt, it is asked for unbidden, and is mostly not there."""
    return queued.role == Role.GUESS and queued.url == origin_of(queued.url) + USUAL_SITEMAP


def off_host_problem(target: str) -> str:
    return f"it redirects to {target.split('/')[2]}, which is not among the named hosts"
