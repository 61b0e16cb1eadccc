"""Requests at a polite pace, tried again when the trouble may pass. Every answer is recorded."""

import asyncio
import itertools
import time
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, replace
from datetime import UTC, datetime

from scrapy import Request

from crawler.archiving.answers import Answer, NoAnswer, spool
from crawler.archiving.disk import Disk
from crawler.asking.outages import Outages
from crawler.asking.pace import Paces, http_date, retry_after
from crawler.asking.walls import is_challenge
from crawler.bounds import host_of
from crawler.finding.signs import robots_directives
from crawler.model import Capture, Earlier, Validators, unfetched
from crawler.obstacles import Obstacle
from crawler.plan import Plan
from crawler.recorder import Recorder
from crawler.urls import is_loopback

_PAUSES = (1.0, 2.0)  # before the second and the third try
_MOST_OUTAGES = 2  # that one address waits out; it may be what brings the host down
_OVERLOADED = (429, 503)
_DOWN = (502, 504, *_OVERLOADED, *range(520, 531))  # the last are a CDN's words for its origin's outage
_PASSING = (408, 500, *_DOWN)
_MOST_WITNESS_BYTES = 5_000_000
_MOST_VALIDATOR = 1000


@dataclass(frozen=True, slots=True)
class Order:
    url: str  # which the bounds and robots.txt allow
    limit: int  # of the body, in bytes
    earlier: Earlier | None = None  # makes the request conditional
    body: str | None = None  # makes it a POST
    content_type: str = ""
    inspect: Callable[[Answer], None] | None = None  # sees each answer while its body is at hand


class Fetcher:
    def __init__(
        self,
        plan: Plan,
        recorder: Recorder,
        download: Callable[[Request], Awaitable[object]],
        outages: Outages,
        paces: Paces,
    ) -> None:
        self._product, self._recorder, self._download, self._outages = plan.product, recorder, download, outages
        self.disk = Disk(recorder.folder, plan.min_free_bytes)
        self.paces = paces

    async def fetch(self, order: Order) -> Capture:
        if order.earlier and not self._recorder.holds(order.earlier.payload):
            order = replace(order, earlier=None)
        for outages in itertools.count():
            for pause in _PAUSES:
                capture, wait = await self._try(order, pause)
                if wait is None:
                    return capture
                await asyncio.sleep(wait)
            tried_at = time.monotonic()
            capture, wait = await self._try(order, _PAUSES[-1])
            if wait is None or outages == _MOST_OUTAGES:
                break
            if not await self._outages.outlast(order.url, tried_at, self._answers):
                break
        return capture

    async def _answers(self, url: str) -> bool:
        return (await self._try(Order(url, _MOST_WITNESS_BYTES), 0))[1] is None

    async def _try(self, order: Order, pause: float) -> tuple[Capture, float | None]:
        """The capture, and how long to wait if another try is worth while."""
        pace = self.paces[host_of(order.url)]
        async with pace.turn():
            with spool(self._recorder.folder) as body:
                request = _request(order, {"body": body, "disk": self.disk})
                try:
                    await self._download(request)
                except NoAnswer as failure:
                    capture = replace(unfetched(order.url, str(failure), failure.obstacle), status=failure.status)
                    if failure.status:
                        self._outages.answered(capture)
                    return capture, None if failure.is_lasting else pause
                answer: Answer = request.meta["answer"]
                capture = self._record(order, answer)
        if answer.status in _OVERLOADED:
            pause = max(pause, retry_after(answer.header("retry-after"), datetime.now(UTC)))
            self.paces.back_off(host_of(order.url), pause)
        may_pass = answer.status in _PASSING or answer.truncated in ("time", "disconnect")
        if may_pass and capture.obstacle != Obstacle.CHALLENGED:
            return capture, pause
        pace.recover()
        self._outages.answered(capture)
        return capture, None

    def _record(self, order: Order, answer: Answer) -> Capture:
        if answer.status == 304 and order.earlier:
            capture = self._recorder.record_unchanged(answer, order.earlier.payload)
            return replace(capture, validators=order.earlier.validators)
        is_wall = is_challenge(answer)
        if order.inspect:
            order.inspect(answer)
        capture = self._recorder.record(answer)
        if is_wall:
            refusal = unfetched(order.url, "a bot wall refused or challenged the request", Obstacle.CHALLENGED)
            return replace(refusal, status=capture.status, record=capture.record)
        if directives := robots_directives(answer.headers("x-robots-tag"), self._product):
            # With no validators, since an answer of "not modified" need not repeat the header.
            return replace(capture, signs=replace(capture.signs, robots=capture.signs.robots | directives))
        return replace(capture, validators=_validators(answer)) if capture.payload else capture


def _request(order: Order, meta: dict[str, object]) -> Request:
    meta |= {"download_maxsize": order.limit, "verbatim_url": True}
    if order.url.startswith("ftp:") or is_loopback(order.url):
        meta["proxy"] = None
    known = order.earlier.validators if order.earlier else Validators()
    fields = {"If-None-Match": known.etag, "If-Modified-Since": known.last_modified, "Content-Type": order.content_type}
    headers = {name: value for name, value in fields.items() if value}
    method = "GET" if order.body is None else "POST"
    return Request(order.url, method=method, headers=headers, body=order.body, meta=meta)


def _validators(answer: Answer) -> Validators:
    """A time of change counts only once its second is over, or a second change within it would go unseen."""
    etag, modified = (_repeatable(answer.header(name)) for name in ("etag", "last-modified"))
    then = http_date(modified) if modified else None
    is_past = then and ((http_date(answer.header("date")) or answer.at) - then).total_seconds() >= 1
    return Validators(etag, modified if is_past else None)


def _repeatable(value: str) -> str | None:
    return value if 0 < len(value) <= _MOST_VALIDATOR and value.isascii() and value.isprintable() else None
