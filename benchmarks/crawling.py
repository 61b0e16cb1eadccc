"""The crawl's rate against a bare Scrapy spider and against wget, and its memory as the site grows."""

import argparse
import multiprocessing
import re
import shutil
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from multiprocessing.connection import Connection
from pathlib import Path
from typing import Any

import psutil
from large_site import serving

from govharvest.pipeline.harvesting.crawling import Crawl
from govharvest.pipeline.harvesting.planning import CrawlOptions, crawl_plan
from govharvest.workspace import agencies, crawls
from govharvest.workspace.folder import open_workspace
from govharvest.workspace.settings import AgencySettings

LEAST_OF_SCRAPY, LEAST_OF_WGET, MOST_MEMORY = 0.7, 5, 1.3
_HOSTS, _LATENCY = 20, 0.05


@dataclass(frozen=True)
class Run:
    copies: int
    seconds: float
    megabytes: float = 0

    @property
    def rate(self) -> float:
        return self.copies / self.seconds


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--addresses", type=int, default=50_000)
    parser.add_argument("--wget-seconds", type=float, default=120, help="it is stopped after this long; 0 lets it end")
    options = parser.parse_args()
    if not shutil.which("wget"):
        parser.error("wget is not installed")
    size = options.addresses
    with serving(size // 10, 1, 0) as seeds:
        small = _shown("govharvest, a tenth of the site", _ours(seeds), size // 10)
    with serving(size, 1, 0) as seeds:
        before = _shown("a bare Scrapy spider", _bare(seeds), size)
        ours = _shown("govharvest", _ours(seeds), size)
        after = _shown("the spider again", _bare(seeds), size)  # a shared machine's speed drifts
        bare = Run(2 * size, before.seconds + after.seconds)
    with serving(size, _HOSTS, _LATENCY) as seeds:
        wide = _shown(f"govharvest, {_HOSTS} hosts at 50 ms", _ours(seeds), size // _HOSTS * _HOSTS)
        wget = _shown(f"wget, {_HOSTS} hosts at 50 ms", _wget(seeds, options.wget_seconds), None)
    of_scrapy, of_wget, growth = ours.rate / bare.rate, wide.rate / wget.rate, ours.megabytes / small.megabytes
    print(f"Rate against Scrapy: {of_scrapy:.2f} (target: at least {LEAST_OF_SCRAPY})")
    print(f"Rate against wget:   {of_wget:.1f} (target: at least {LEAST_OF_WGET})")
    print(f"Memory against a tenth of the site: {growth:.2f} (target: at most {MOST_MEMORY})")
    return int(of_scrapy < LEAST_OF_SCRAPY or of_wget < LEAST_OF_WGET or growth > MOST_MEMORY)


def _shown(name: str, run: Run, expected: int | None) -> Run:
    memory = f", {run.megabytes:.0f} MB" if run.megabytes else ""
    print(f"{name}: {run.copies:,} copies in {run.seconds:.1f} s, {run.rate:.0f} a second{memory}", flush=True)
    if expected not in (None, run.copies):
        raise SystemExit(f"It should have got {expected:,}.")
    return run


def _ours(seeds: list[str]) -> Run:
    """The crawl of `run`, in its own processes, with nothing assessed."""
    from reapplying import Silence  # late, since each child process imports this module

    with tempfile.TemporaryDirectory() as folder, open_workspace(Path(folder), create=True) as workspace:
        workspace.settings, options = workspace.settings.overridden(delay=0), CrawlOptions()
        with workspace.database.writing() as connection:
            agency = agencies.enrol(connection, AgencySettings("Harbor Survey Bureau"), (), workspace.settings)
        plan, began = crawl_plan(workspace, tuple(seeds), None, options), time.monotonic()
        with _peak_of_new_children() as peak:
            harvested = Crawl(workspace, agency.id, plan, options, Silence()).run()
        seconds = time.monotonic() - began
        with workspace.database.reading() as connection:
            return Run(crawls.fetched(connection, harvested.harvest)[0], seconds, peak[0] / 1e6)


@contextmanager
def _peak_of_new_children() -> Iterator[list[int]]:
    this, peak, done = psutil.Process(), [0], threading.Event()
    before = set(this.children(recursive=True))

    def watch() -> None:
        while not done.wait(0.25):
            with suppress(psutil.Error):
                peak[0] = max(peak[0], sum(each.memory_info().rss for each in set(this.children(True)) - before))

    threading.Thread(target=watch, daemon=True).start()
    try:
        yield peak
    finally:
        done.set()


def _bare(seeds: list[str]) -> Run:
    context = multiprocessing.get_context("spawn")
    receiver, sender = context.Pipe(duplex=False)
    spider, began = context.Process(target=_run_spider, args=(seeds, sender)), time.monotonic()
    spider.start()
    copies = receiver.recv()
    spider.join()
    return Run(copies, time.monotonic() - began)


def _run_spider(seeds: list[str], result: Connection) -> None:
    from scrapy import Spider
    from scrapy.crawler import AsyncCrawlerProcess
    from scrapy.http import HtmlResponse, Response

    seen, got = {"/"}, [0]

    class Bare(Spider):
        name, start_urls = "bare", seeds

        def parse(self, response: Response, **_: Any) -> Iterator[Any]:
            got[0] += 1
            if isinstance(response, HtmlResponse):
                # Scrapy's own filter would first make a request of every link, which is slower.
                new = set(response.xpath("//a/@href").getall()) - seen
                seen.update(new)
                yield from response.follow_all(new)

    consoles = {"TELNETCONSOLE_ENABLED": False, "REMOTE_CONTROL_ENABLED": False}
    process = AsyncCrawlerProcess({"LOG_ENABLED": False, "HTTPPROXY_ENABLED": False, **consoles})
    process.crawl(Bare)
    process.start()
    result.send(got[0])


def _wget(seeds: list[str], most_seconds: float) -> Run:
    """It fetches one address at a time, so its rate does not change as it goes."""
    with tempfile.TemporaryDirectory() as folder:
        command = ["wget", "--mirror", "--warc-file=site", "--no-proxy", "--no-verbose", "--output-file=log", *seeds]
        began = time.monotonic()
        with suppress(subprocess.TimeoutExpired):
            subprocess.run(command, cwd=folder, stderr=subprocess.DEVNULL, timeout=most_seconds or None, check=False)
        seconds = time.monotonic() - began
        return Run(len(re.findall(r" URL: ?http", (Path(folder) / "log").read_text())), seconds)


if __name__ == "__main__":
    sys.exit(main())
