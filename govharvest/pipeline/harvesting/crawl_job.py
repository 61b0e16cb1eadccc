"""What the harvesting process does for a crawl, with a capped worker for the links in PDF files."""

import tempfile
from collections.abc import Callable, Sequence
from contextlib import closing
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

from crawler.archiving.store import Archives
from crawler.archiving.warc import copy_payload, read_payload
from crawler.model import Ending, Payload
from crawler.plan import Plan, Services
from engine.runner import Failure, Limits, Workers
from govharvest.pipeline.harvesting.leasing import Leaseholder, LeaseTerms
from govharvest.workspace.ledger import DatabaseLedger

_MOST_BYTES_IN_MEMORY = 8 << 20


@dataclass(frozen=True, slots=True)
class CrawlJob:
    plan: Plan
    terms: LeaseTerms
    limits: Limits = field(default_factory=Limits)

    def __call__(self, archives: Archives, prefix: str, ledger: DatabaseLedger, note: Callable[[str], None]) -> Ending:
        from crawler.site import crawl

        leases = Leaseholder(ledger.database, ledger.harvest, prefix, self.terms, note)
        with closing(Workers(archives, 1, self.limits)) as workers:
            services = Services(partial(_pdf_addresses, workers), note, leases)
            ending = crawl(self.plan, archives, prefix, ledger, services)
        leases.dismiss_guests(ending)
        return ending


def _pdf_addresses(workers: Workers[Archives], payloads: Sequence[Payload]) -> list[list[str] | None]:
    found = dict(workers.map(_addresses_in, dict.fromkeys(payloads)))
    return [None if isinstance(addresses := found[each], Failure) else addresses for each in payloads]


def _addresses_in(archives: Archives, payload: Payload) -> list[str]:
    from engine.reading.pdf.addresses import addresses_in

    if payload.size <= _MOST_BYTES_IN_MEMORY:
        return addresses_in(b"".join(read_payload(archives, payload.location)))
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        with (path := Path(scratch) / "content").open("wb") as out:
            copy_payload(archives, payload.location, out)
        return addresses_in(path)
