"""Pages that JavaScript builds, through scrapy-playwright.

The browser itself can reach no host. Each of its requests is answered from a request of ours, which passes the gate and
goes into the WARC files; Playwright would follow a redirect without showing it to anyone.
"""

import asyncio
import io
import os
from collections import OrderedDict
from collections.abc import Awaitable, Callable
from contextlib import suppress
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime
from typing import Any, Self

from playwright.async_api import Error, Page, Route
from scrapy import Request, signals
from scrapy.crawler import Crawler
from scrapy.http import Response
from scrapy_playwright.handler import ScrapyPlaywrightDownloadHandler
from scrapy_playwright.page import PageMethod

from crawler.archiving.answers import Answer
from crawler.asking.gate import Gate
from crawler.finding import pages
from crawler.model import Capture, HarvestError, Validators
from crawler.plan import Plan
from crawler.recorder import Recorder
from crawler.steering.traps import MOST_REDIRECTS
from crawler.urls import fetchable, is_web

_WANTED = ("script", "xhr", "fetch")
_MOST_REQUESTS = 100  # for one page
_QUIET_SECONDS = 0.5
_MOST_SECONDS = 30  # of the browser's own, besides the time that our requests take
_MOST_SCROLLS = 10
_REMEMBERED_SCRIPTS = 200
_NO_CONNECTIONS = (
    "for (const name of ['RTCPeerConnection', 'webkitRTCPeerConnection', 'WebTransport', 'WebSocket', 'open'])"
    " window[name] = undefined"
)


def settings(plan: Plan) -> dict[str, Any]:
    assert plan.browser
    arguments = [
        "--host-resolver-rules=MAP * ~NOTFOUND",
        "--force-webrtc-ip-handling-policy=disable_non_proxied_udp",
        *("--no-proxy-server", "--disable-background-networking", "--disable-quic"),
        *("--disable-component-update", "--disable-sync"),
    ]
    is_root = hasattr(os, "geteuid") and os.geteuid() == 0  # as whom Chromium has no sandbox
    launch = {"executable_path": plan.browser.program, "args": arguments, "chromium_sandbox": not is_root}
    return {
        "PLAYWRIGHT_LAUNCH_OPTIONS": launch | {"handle_sigint": False},
        "PLAYWRIGHT_DEFAULT_NAVIGATION_TIMEOUT": 0,
        "TWISTED_REACTOR_ENABLED": True,  # scrapy-playwright insists on it
    }


class BrowserMiddleware:
    """Sends the requests that are marked for it to scrapy-playwright's handler."""

    def __init__(self, crawler: Crawler) -> None:
        self._handler = ScrapyPlaywrightDownloadHandler.from_crawler(crawler)
        crawler.signals.connect(self._close, signals.spider_closed)

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        return cls(crawler)

    async def process_request(self, request: Request) -> Response | None:
        return await self._handler.download_request(request) if request.meta.get("playwright") else None

    async def _close(self) -> None:
        await self._handler.close()


@dataclass
class _Showing:
    """One page in the browser."""

    page: Capture
    tab: Page | None = None
    requests: int = 0
    pending: int = 0
    refused: list[str] = field(default_factory=list)
    destinations: list[str] = field(default_factory=list)  # where its scripts tried to take the reader
    failure: Exception | None = None  # of ours, which Playwright would swallow


class Renderer:
    def __init__(
        self, plan: Plan, gate: Gate, recorder: Recorder, download: Callable[[Request], Awaitable[Response]]
    ) -> None:
        self._plan, self._gate, self._recorder, self._download = plan, gate, recorder, download
        self._scripts: OrderedDict[str, Capture] = OrderedDict()
        self._tabs = asyncio.Semaphore(2)

    async def rendered(self, page: Capture) -> Capture:
        """With the markup that the browser ended with as its payload, and the links of both."""
        showing = _Showing(page)
        async with self._tabs:
            markup = await self._show(showing)
        if markup is None or len(markup) > pages.MOST_BYTES:
            signs = replace(page.signs, needs_script=True)
            return replace(page, signs=signs, remark="the browser could not finish it", validators=Validators())
        answer = Answer(f"urn:rendered:{page.url}", datetime.now(UTC), io.BytesIO(markup), None, "text/html")
        payload, shown = self._recorder.keep(answer), pages.read_page(markup, page.url)
        links = tuple(dict.fromkeys((*shown.links, *page.links, *pages.script_links(showing.destinations))))
        is_wanting = shown.signs.needs_script and not set(shown.links) - set(page.links)
        signs = replace(shown.signs, needs_script=is_wanting, robots=shown.signs.robots | page.signs.robots)
        remark = f"it is still empty in a browser{_for_want_of(showing.refused)}" if is_wanting else None
        page = replace(page, payload=payload, charset="utf-8", title=shown.title, links=links, signs=signs)
        # With no validators: its data can change while the page does not.
        return replace(page, requisites=shown.requisites, remark=remark, validators=Validators())

    async def _show(self, showing: _Showing) -> bytes | None:
        async def prepare(tab: Page, _request: Request) -> None:
            showing.tab = tab
            await tab.add_init_script(_NO_CONNECTIONS)
            await tab.route("**", lambda route: self._route(route, showing))  # the latest route is asked first

        context = {"user_agent": self._plan.user_agent, "service_workers": "block", "accept_downloads": False}
        meta = {
            "playwright": True,
            "playwright_context_kwargs": context,
            "playwright_page_init_callback": prepare,
            "playwright_page_methods": [PageMethod(_settle, showing)],
            "verbatim_url": True,
        }
        task = asyncio.ensure_future(self._download(Request(showing.page.url, meta=meta)))
        try:
            await _within_its_time(task, showing)
            return task.result().text.encode(errors="replace") if task.done() else None
        except Error as error:
            if showing.tab is None:
                raise HarvestError(f"The browser could not be started: {error.message.splitlines()[0]}.") from error
            return None
        finally:
            task.cancel()
            if showing.tab:
                with suppress(Error):
                    await showing.tab.close()
            if showing.failure:
                raise showing.failure

    async def _route(self, route: Route, showing: _Showing) -> None:
        showing.pending += 1
        try:
            capture = await self._answer_to(route, showing)
            if capture and capture.payload:
                charset = f"; charset={capture.charset}" if capture.charset else ""
                headers = {"content-type": f"{capture.media_type or 'text/html'}{charset}"}
                await route.fulfill(body=self._recorder.read(capture.payload), headers=headers)
            elif route.request.is_navigation_request():
                await route.fulfill(status=204)  # which leaves the page as it is
            else:
                await route.abort()
        except Error:  # the tab has been closed
            pass
        except Exception as error:
            showing.failure = error
        finally:
            showing.pending -= 1

    async def _answer_to(self, route: Route, showing: _Showing) -> Capture | None:
        request, url = route.request, fetchable(route.request.url)
        showing.requests += request.resource_type in (*_WANTED, "document")
        if showing.requests == 1 and request.is_navigation_request():
            return showing.page
        if url is None or not is_web(url) or showing.requests > _MOST_REQUESTS:
            return None
        if request.is_navigation_request():
            showing.destinations.append(url)
        if request.resource_type not in _WANTED:
            return None
        # Only GET, since a script's POST may order, subscribe or delete.
        capture = self._scripts.get(url) or await self._fetch(url) if request.method == "GET" else None
        if capture is None or capture.payload is None:
            showing.refused.append(f"{url} ({capture.problem if capture else 'it is not asked for with GET'})")
        elif request.resource_type == "script":
            self._scripts[url] = capture
            if len(self._scripts) > _REMEMBERED_SCRIPTS:
                self._scripts.popitem(last=False)
        return capture

    async def _fetch(self, url: str) -> Capture:
        capture = await self._gate.fetch(url)
        for _ in range(MOST_REDIRECTS):
            if not capture.redirect:
                break
            capture = await self._gate.fetch(capture.redirect.url)
        return capture


async def _within_its_time(task: "asyncio.Future[Response]", showing: _Showing) -> None:
    """The clock stands while a request of ours is under way, since a polite pace is no fault of the page."""
    spent = 0.0
    while spent < _MOST_SECONDS and not showing.failure and not (await asyncio.wait([task], timeout=0.25))[0]:
        spent += 0 if showing.pending else 0.25


async def _settle(tab: Page, showing: _Showing) -> None:
    """Wait until it asks for nothing more, scrolling down for as long as that brings more."""
    for _ in range(_MOST_SCROLLS):
        await tab.evaluate("window.scrollTo(0, document.documentElement.scrollHeight)")
        before = showing.requests
        await asyncio.sleep(_QUIET_SECONDS)
        was_quiet = before == showing.requests and not showing.pending
        while showing.pending:
            await asyncio.sleep(0.05)
        if was_quiet:
            return


def _for_want_of(refused: list[str]) -> str:
    return f", perhaps for want of {refused[0]}" if refused else ""
