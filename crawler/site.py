"""Crawling a site: Scrapy's engine and downloader, fed from the ledger's frontier."""

import asyncio
import logging
from collections.abc import AsyncIterator
from contextlib import closing
from dataclasses import dataclass
from typing import Any

from scrapy import Spider
from scrapy.crawler import AsyncCrawlerRunner
from scrapy.exceptions import CloseSpider
from scrapy.utils.reactor import install_reactor

from crawler.archiving.store import Archives
from crawler.asking.download import ArchivingDownloadHandler
from crawler.asking.fetching import Fetcher
from crawler.asking.gate import Gate
from crawler.asking.outages import Outages
from crawler.asking.pace import ALL_CONNECTIONS, Paces
from crawler.asking.robots import Robots
from crawler.finding.pdf_links import PdfLinks
from crawler.model import Ending, HarvestError, Ledger
from crawler.perusing import Peruser, Renders
from crawler.plan import Plan, Services
from crawler.recorder import Recorder
from crawler.scheduling import Scheduler
from crawler.visiting import Visitor


@dataclass(frozen=True, slots=True)
class _Job:
    plan: Plan
    recorder: Recorder
    ledger: Ledger
    services: Services


def crawl(
    plan: Plan, archive_folder: Archives, prefix: str, ledger: Ledger, services: Services | None = None
) -> Ending:
    """Capture every address in the ledger's frontier, and every allowed one that they lead to."""
    _silence_libraries()
    info = {"software": plan.user_agent.partition(" ")[0], "robots": "obey", "http-header-user-agent": plan.user_agent}
    with Recorder(archive_folder, prefix, ledger, plan.max_file_bytes, info) as recorder:
        return asyncio.run(_run(_Job(plan, recorder, ledger, services or Services())))


async def _run(job: _Job) -> Ending:
    outcome: asyncio.Future[Ending] = asyncio.get_running_loop().create_future()
    settings = _settings(job.plan)
    if job.plan.browser:
        from crawler import rendering

        install_reactor("twisted.internet.asyncioreactor.AsyncioSelectorReactor")
        settings |= rendering.settings(job.plan)
        settings["DOWNLOADER_MIDDLEWARES_BASE"][rendering.BrowserMiddleware] = 100
    runner = AsyncCrawlerRunner(settings)
    try:
        # Shielded, because Scrapy would swallow the cancellation by which Ctrl-C arrives.
        await asyncio.shield(runner.crawl(_SiteSpider, job, outcome))
    finally:
        await runner.stop()
    if not outcome.done():
        raise HarvestError("The crawl stopped before its end.")
    return outcome.result()


class _SiteSpider(Spider):
    """Awaits its downloads, in place of callbacks: Scrapy would log what a callback raises, and go on."""

    name = "site"

    def __init__(self, job: _Job, outcome: "asyncio.Future[Ending]") -> None:
        super().__init__()
        self._job, self._outcome = job, outcome

    async def start(self) -> AsyncIterator[Any]:
        try:
            with closing(PdfLinks(self._job.services.pdf_addresses)) as pdf_links:
                self._outcome.set_result(await self._scheduler(pdf_links).run())
        except Exception as error:
            self._outcome.set_exception(error)
        raise CloseSpider("finished")
        yield  # Scrapy requires a generator

    def _scheduler(self, pdf_links: PdfLinks) -> Scheduler:
        job, download = self._job, self.crawler.engine.download_async
        plan, recorder = job.plan, job.recorder
        outages = Outages(plan.patience, job.ledger.has_copies_from, job.services.note)
        fetcher = Fetcher(plan, recorder, download, outages, Paces(plan.delay, job.ledger, job.services.note))
        gate = Gate(plan, fetcher, Robots(plan, fetcher, recorder))
        renderer: Renders | None = None
        if plan.browser:
            from crawler.rendering import Renderer

            renderer = Renderer(plan, gate, recorder, download)
        visitor = Visitor(plan, gate, Peruser(plan, recorder, gate.fetch, renderer), pdf_links, recorder)
        return Scheduler(plan, job.ledger, job.services.leases, recorder, fetcher, outages, visitor.visit)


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
            **dict.fromkeys(("http", "https", "ftp"), ArchivingDownloadHandler),
            **dict.fromkeys(("file", "data", "s3")),
        },
        "SEEDS": list(plan.bounds.seeds),
        "DOWNLOAD_TIMEOUT": plan.timeout,
        "USER_AGENT": plan.user_agent,
        "DEFAULT_REQUEST_HEADERS": {"Accept": "*/*", "Accept-Encoding": "gzip"},
        # `Pace` says when a request goes, and Scrapy must not hold it back after that.
        "CONCURRENT_REQUESTS": 2 * ALL_CONNECTIONS,
        "CONCURRENT_REQUESTS_PER_DOMAIN": 2 * ALL_CONNECTIONS,
        "DOWNLOAD_DELAY": 0,
        "DOWNLOAD_DELAY_JITTER": 0,
    }


def _silence_libraries() -> None:
    """Whatever they would say of an address is in its capture."""
    for name in ("scrapy", "scrapy-playwright", "aiohttp", "protego", "asyncio"):
        logger = logging.getLogger(name)
        logger.handlers, logger.propagate = [logging.NullHandler()], False
