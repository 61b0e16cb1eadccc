"""Kills, failing ledgers and full disks."""

import random
import signal
import sys
import threading
from collections import Counter

import pytest

from crawler.archiving.store import StoreUnavailable
from crawler.archiving.warc import cut_torn_tails
from tests.crawler.harness import JournalLedger, crawl_here, crawled, plan_for
from tests.support.children import quick_context
from tests.support.sites import page, serving


def many_pages(count):
    pages = {f"/{n}": page(f"Bulletin {n}") for n in range(count)}
    return {"/": page("Home", links=dict.fromkeys(pages, "Bulletin")), **pages}


def test_a_killed_crawl_goes_on_from_where_it_was(tmp_path):
    pages, reached, killed = many_pages(300), threading.Event(), threading.Event()

    def stall(handler):
        reached.set()
        killed.wait(60)

    with serving({**pages, **{f"/{n}": stall for n in range(250, 300)}}) as site:
        plan = plan_for(site.url)
        process = quick_context().Process(target=crawl_here, args=(plan, tmp_path))
        process.start()
        reached.wait(60)
        process.kill()
        process.join()
        killed.set()
        before = JournalLedger(tmp_path)
        assert 100 < len(before.captures) < 300
        (warc,) = before.warcs.iterdir()
        with warc.open("ab") as file:
            file.write(warc.read_bytes()[:50])
        cut_torn_tails(before.warcs, "test", before.committed_ends())
        site.pages.update(pages)
        after = crawled(plan, tmp_path)

    assert all(after.body(site.url + path) == body.encode() for path, body in pages.items())
    asked = Counter(site.url + path for path in site.requests)
    assert {asked[key] for key in before.captures if key in before.queued} == {1}
    assert len(list(after.warcs.iterdir())) == 2
    assert after.passes_warcio_check()


class FailsToCommit(JournalLedger):
    def commit(self, captures, found):
        if len(self.history) > 1:
            raise RuntimeError("the database is locked")
        super().commit(captures, found)


class FailsToLookUp(JournalLedger):
    def stored(self, sha256):
        if self.history:
            raise RuntimeError("the database is locked")


@pytest.mark.parametrize("ledger_class", [FailsToCommit, FailsToLookUp])
def test_a_failing_ledger_stops_the_crawl_at_once_and_nothing_is_printed(tmp_path, capfd, ledger_class):
    over = threading.Event()
    with serving({**many_pages(600), "/0": lambda _: over.wait(120)}) as site:
        with pytest.raises(RuntimeError, match="the database is locked"):
            crawled(plan_for(site.url), tmp_path, ledger_class)
        over.set()
    assert len(site.requests) < 600
    assert capfd.readouterr() == ("", "")


class Interrupted(JournalLedger):
    """Ctrl-C comes as the first page is stored."""

    def __init__(self, folder):
        signal.signal(signal.SIGINT, signal.default_int_handler)
        super().__init__(folder)

    def stored(self, sha256):
        signal.raise_signal(signal.SIGINT)


def test_ctrl_c_is_a_keyboard_interrupt_and_nothing_is_printed(tmp_path, capfd):
    with serving(many_pages(20)) as site, pytest.raises(KeyboardInterrupt):
        crawled(plan_for(site.url), tmp_path, Interrupted)
    assert capfd.readouterr() == ("", "")


class OnSmallDisk(JournalLedger):
    def __init__(self, folder):
        import resource

        resource.setrlimit(resource.RLIMIT_FSIZE, (200_000, 200_000))
        super().__init__(folder)


@pytest.mark.skipif(sys.platform == "win32", reason="needs a limit on file size")
@pytest.mark.parametrize("size", [300_000, 3_000_000], ids=["in the WARC file", "while downloading"])
def test_a_full_disk_stops_the_crawl_and_blames_no_address(tmp_path, capfd, size):
    pages = {"/": page("Home", links={"/atlas.pdf": "Atlas"}), "/atlas.pdf": random.Random(1).randbytes(size)}
    with serving(pages) as site, pytest.raises(StoreUnavailable, match="is full; make room"):
        crawled(plan_for(site.url), tmp_path, OnSmallDisk)
    ledger = JournalLedger(tmp_path)
    waiting = {queued.url.removeprefix(site.url) for queued in ledger.take(*ledger.hosts(), 9)}
    assert waiting - {"/sitemap.xml"} == {"/atlas.pdf"}
    cut_torn_tails(ledger.warcs, "test", ledger.committed_ends())
    assert ledger.passes_warcio_check()
    assert capfd.readouterr() == ("", "")
