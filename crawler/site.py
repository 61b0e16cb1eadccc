"""Crawling a site: Scrapy's engine and downloader, fed from the ledger's frontier."""

import asyncio
import logging
from collections.abc import AsyncIterator
from pathlib import Path
from typing import Any

from scrapy import Spider
from scrapy.crawler import AsyncCrawlerRunner
from scrapy.exceptions import CloseSpider

from crawler.download import ArchivingDownloadHandler
from crawler.fetching import CONNECTIONS, Fetcher
from crawler.model import HarvestError, Ledger
from crawler.plan import Plan
from crawler.recorder import Recorder
from crawler.visiting import Visitor

_IN_HAND = 128  # addresses taken from the frontier and not yet captured
_TICK = 0.25


def crawl(plan: Plan, archive_folder: Path, prefix: str, ledger: Ledger) -> None:
    """Capture every address in the ledger's frontier, and every allowed one that they lead to."""
    _silence_libraries()
    info = {"software": plan.product, "robots": "obey", "http-header-user-agent": plan.user_agent}
    with Recorder(archive_folder, prefix, ledger, plan.max_file_bytes, info) as recorder:
        asyncio.run(_run(plan, recorder, ledger))


async def _run(plan: Plan, recorder: Recorder, ledger: Ledger) -> None:
    outcome: asyncio.Future[None] = asyncio.get_running_loop().create_future()
    runner = AsyncCrawlerRunner(_settings(plan))
    try:
        # Shielded, because Scrapy would swallow the cancellation by which Ctrl-C arrives.
        await asyncio.shield(runner.crawl(_SiteSpider, plan, recorder, ledger, outcome))
    finally:
        await runner.stop()
    if not outcome.done():
        raise HarvestError("The crawl stopped before its end.")
    outcome.result()


class _SiteSpider(Spider):
    """Awaits its downloads, in place of callbacks: Scrapy would log what a callback raises, and go on."""

    name = "site"

    def __init__(self, plan: Plan, recorder: Recorder, ledger: Ledger, outcome: "asyncio.Future[None]") -> None:
        super().__init__()
        self._plan, self._recorder, self._ledger, self._outcome = plan, recorder, ledger, outcome
        self._visits: set[asyncio.Task[None]] = set()

    async def start(self) -> AsyncIterator[Any]:
        try:
            await self._empty_frontier()
            self._outcome.set_result(None)
        except Exception as error:
            self._outcome.set_exception(error)
        finally:
            for visit in self._visits:
                visit.cancel()
            await asyncio.gather(*self._visits, return_exceptions=True)
        raise CloseSpider("finished")
        yield  # Scrapy requires a generator

    async def _empty_frontier(self) -> None:
        fetcher = Fetcher(self._plan, self._recorder, self.crawler.engine.download_async)
        visitor = Visitor(self._plan, fetcher, self._recorder)
        while True:
            # Links reach the frontier only by a commit, so one is also made when work runs short.
            if self._recorder.is_due or len(self._visits) < CONNECTIONS:
                self._recorder.commit()
                taken = self._ledger.take(room) if (room := _IN_HAND - len(self._visits)) > 0 else ()
                self._visits.update([asyncio.create_task(visitor.visit(queued)) for queued in taken])
            if not self._visits:
                return
            done, _ = await asyncio.wait(self._visits, timeout=_TICK, return_when=asyncio.FIRST_COMPLETED)
            for visit in done:
                visit.result()
            self._visits -= done


def _settings(plan: Plan) -> dict[str, Any]:
    """Components are named one by one, so that no default of a later Scrapy comes in unseen."""
    return {
        "TWISTED_REACTOR_ENABLED": False,
        "EXTENSIONS_BASE": {},
        "TELNETCONSOLE_ENABLED": False,
        "REMOTE_CONTROL_ENABLED": False,
        "SPIDER_MIDDLEWARES_BASE": {},
        # No redirects, retries or decompression, which would hide responses from the archive; and no cookies.
        "DOWNLOADER_MIDDLEWARES_BASE": {
            "scrapy.downloadermiddlewares.defaultheaders.DefaultHeadersMiddleware": 400,
            "scrapy.downloadermiddlewares.useragent.UserAgentMiddleware": 500,
            "scrapy.downloadermiddlewares.httpproxy.HttpProxyMiddleware": 750,
        },
        "DOWNLOAD_HANDLERS": {
            **dict.fromkeys(("http", "https"), ArchivingDownloadHandler),
            **dict.fromkeys(("file", "data", "s3", "ftp")),
        },
        "DOWNLOAD_TIMEOUT": plan.timeout,
        "USER_AGENT": plan.user_agent,
        "DEFAULT_REQUEST_HEADERS": {"Accept": "*/*", "Accept-Encoding": "gzip"},
        # `Pace` says when a request goes, and Scrapy must not hold it back after that.
        "CONCURRENT_REQUESTS": _IN_HAND,
        "CONCURRENT_REQUESTS_PER_DOMAIN": _IN_HAND,
        "DOWNLOAD_DELAY": 0,
        "DOWNLOAD_DELAY_JITTER": 0,
    }


def _silence_libraries() -> None:
    """Whatever they would say of an address is in its capture."""
    for name in ("scrapy", "aiohttp", "protego"):
        logger = logging.getLogger(name)
        logger.handlers, logger.propagate = [logging.NullHandler()], False
