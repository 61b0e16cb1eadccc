"""A ledger that survives a kill, and crawls in processes of their own."""

import io
import pickle
from argparse import Namespace
from concurrent.futures import ProcessPoolExecutor
from datetime import UTC, datetime

from warcio.archiveiterator import ArchiveIterator
from warcio.checker import Checker

from crawler.archiving.answers import Answer
from crawler.archiving.heads import Head
from crawler.archiving.warc import copy_payload
from crawler.bounds import Bounds, host_of
from crawler.model import Queued
from crawler.plan import Plan
from crawler.urls import canonical
from tests.support.children import quick_context


class JournalLedger:
    """Each commit is one entry in a file, from which a later ledger takes up."""

    def __init__(self, folder):
        self.warcs, self.journal = folder / "warcs", folder / "journal"
        self.history, self.captures, self.queued, self.payloads, self.waiting = [], {}, {}, {}, []
        self.journal.touch()
        with self.journal.open("r+b") as file:
            end = 0
            try:
                while True:
                    self._apply(*pickle.load(file))
                    end = file.tell()
            except (EOFError, pickle.UnpicklingError):
                file.truncate(end)

    def hosts(self):
        self.waiting = [queued for queued in self.waiting if queued.key not in self.captures]
        return sorted({host_of(queued.url) or "" for queued in self.waiting})

    def take(self, host, limit):
        own = (each for each in self.waiting if (host_of(each.url) or "") == host and each.key not in self.captures)
        taken = sorted(own, key=lambda each: each.priority)[:limit]
        self.waiting = [queued for queued in self.waiting if queued not in taken]
        return taken

    def commit(self, captures, found):
        for capture in captures:
            assert not capture.record or (self.warcs / capture.record.file).stat().st_size >= capture.record.end
        with self.journal.open("ab") as file:
            file.write(pickle.dumps((captures, found)))
        self._apply(captures, found)

    def stored(self, sha256):
        return self.payloads.get(sha256)

    def addresses_of(self, sha256):
        return [each.url for each in self.captures.values() if each.payload and each.payload.sha256 == sha256]

    def has_copies_from(self, origin):
        return any(each.payload and key.startswith(origin) for key, each in self.captures.items())

    def paused_until(self, host):
        return None

    def pause(self, host, until):
        pass

    def _apply(self, captures, found):
        self.history += captures
        for capture in captures:
            if capture.key not in self.captures or self.captures[capture.key].captured_at <= capture.captured_at:
                self.captures[capture.key] = capture
            if capture.payload:
                self.payloads[capture.payload.sha256] = capture.payload
        for queued in found:
            if queued.key not in self.queued:
                self.queued[queued.key] = queued
                self.waiting.append(queued)

    def __getitem__(self, url):
        return self.captures[canonical(url)]

    def body(self, url):
        out = io.BytesIO()
        copy_payload(self.warcs, self[url].payload.location, out)
        return out.getvalue()

    def committed_ends(self):
        records = sorted((capture.record for capture in self.history if capture.record), key=lambda r: r.end)
        return {record.file: record.end for record in records}

    def records(self):
        """Every record as warcio reads it, with its decoded body as `content`."""
        found = []
        for path in sorted(self.warcs.glob("*.warc.gz")):
            with path.open("rb") as file:
                for record in ArchiveIterator(file):
                    record.content = record.content_stream().read()
                    record.url = record.rec_headers.get_header("WARC-Target-URI")
                    found.append(record)
        return found

    def passes_warcio_check(self):
        files = [str(path) for path in self.warcs.glob("*.warc.gz")]
        return bool(files) and Checker(Namespace(inputs=files, verbose=False)).process_all() == 0


def answer(url, body, head="200 OK"):
    return Answer(url, datetime.now(UTC), io.BytesIO(body), Head(f"HTTP/1.1 {head}\r\n\r\n".encode()))


def plan_for(*seeds, **choices):
    return Plan(Bounds(seeds), **{"delay": 0, **choices})


def crawl_here(plan, folder, ledger_class=JournalLedger):
    from crawler.site import crawl

    ledger = ledger_class(folder)
    ledger.commit([], [Queued(url, canonical(url)) for url in plan.bounds.seeds])
    return crawl(plan, ledger.warcs, "test", ledger)


def crawled(plan, folder, ledger_class=JournalLedger):
    with ProcessPoolExecutor(1, quick_context()) as pool:
        ending = pool.submit(crawl_here, plan, folder, ledger_class).result()
    ledger = JournalLedger(folder)
    ledger.ending = ending
    return ledger
