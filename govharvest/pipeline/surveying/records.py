"""The catalog's side: whether the crawl found each of an agency's records, why not, and how its links stand."""

from collections.abc import Iterator
from dataclasses import dataclass

from sqlalchemy import Connection

from catalog_match.assessing.holdings import web_addresses
from catalog_match.entry import Entry
from catalog_match.keys import addresses
from crawler.urls import canonical
from govharvest.pipeline.surveying.answers import Answer, Answers, place_of
from govharvest.pipeline.surveying.owners import Owner, host_name, is_repository
from govharvest.pipeline.surveying.site import Sighting, SiteSide
from govharvest.workspace import link_checks
from govharvest.workspace.addresses import linking_pages

# Why an online record was not found. Of a record's several addresses, the one that got furthest counts.
REASONS = {
    "possible": "perhaps found; a person decides",
    "not_matched": "its file is a publication, but was not matched with it",
    "out_of_scope": "its file was fetched, but judged out of scope",
    "held": "its file is held for a person",
    "unreadable": "its file was fetched, but could not be read",
    "robots": "robots.txt forbids its address",
    "failed": "its address could not be fetched",
    "dead": "its address is dead",
    "unfinished": "the crawl is unfinished",
    "never_linked": "no page that was crawled links to it",
    "other_host": "it is on a host that was not crawled",
    "no_address": "the record has no address, or only a PURL or DOI",
    "not_harvested": "the agency has not been harvested",
}
_RANKS = {reason: rank for rank, reason in enumerate(REASONS)}
_BY_OUTCOME = {None: "unfinished", "out": "out_of_scope", "skipped": "out_of_scope", "special": "held"}
_BY_OUTCOME |= {"failed": "unreadable", "unsupported": "unreadable"}
_BY_STATE = {"refused": "robots", "failed": "failed", "dead": "dead"}


@dataclass(frozen=True, slots=True)
class Holding:
    """What is kept of a record."""

    id: str
    title: str
    year: int | None
    carrier: str
    is_serial: bool
    urls: tuple[str, ...]
    unresolved: int  # its PURLs and DOIs

    @classmethod
    def of(cls, entry: Entry) -> "Holding":
        every = web_addresses(entry)
        urls = tuple(url for url in every if not _is_resolver(url))
        year, is_serial = min(entry.years, default=None), entry.is_continuing and not entry.is_integrating
        return cls(entry.id, entry.title_proper, year, entry.carrier, is_serial, urls, len(every) - len(urls))

    @property
    def is_online(self) -> bool:
        return self.carrier == "Online"


@dataclass(frozen=True, slots=True)
class Miss:
    reason: str
    url: str | None = None
    detail: str | None = None
    publication: Sighting | None = None


@dataclass(frozen=True, slots=True)
class Link:
    record: Holding
    url: str
    answer: Answer
    found_as: Sighting | None  # the record's publication, if it is now at another address

    @property
    def state(self) -> str:
        return "moved" if self.found_as and self.answer.state == "not_tried" else self.answer.state

    @property
    def new_url(self) -> str | None:
        return self.found_as.url if self.found_as else self.answer.moved_to


@dataclass(frozen=True)
class Tracer:
    connection: Connection
    owner: Owner
    site: SiteSide
    answers: Answers
    is_finished: bool

    def is_within_reach(self, url: str) -> bool:
        return self.answers.is_host_harvested(url) or self.owner.bounds.allows(url)

    def links(self, record: Holding) -> list[Link]:
        return [Link(record, url, it := self.answers.to(url), self._elsewhere(record, url, it)) for url in record.urls]

    def miss(self, record: Holding, links: list[Link]) -> Miss:
        if doubted := self.site.doubted.get(record.id):
            return Miss("possible", doubted.url, None, doubted)
        if not self.owner.sources:
            return Miss("not_harvested", next(iter(record.urls), None))
        misses = (next(self._misses(link.url, link.answer)) for link in links)
        return min(misses, key=_rank, default=Miss("no_address"))

    def _misses(self, url: str, answer: Answer) -> Iterator[Miss]:
        """The first is the one that holds."""
        for key in answer.keys:
            if (seen := self.site.at_place.get(place_of(key))) and not seen.has_vanished:
                matched = f", as record {', '.join(seen.records)}" if seen.records else ""
                yield Miss("not_matched", url, f"its verdict is {seen.verdict}{matched}", seen)
        for key in answer.keys:
            if self.owner.id and (held := link_checks.outcome_at(self.connection, self.owner.id, key)):
                outcome, problem, kind = held
                yield Miss(_BY_OUTCOME.get(outcome, "not_matched"), url, problem or (kind and f"its kind is {kind}"))
        if answer.state in _BY_STATE:
            yield Miss(_BY_STATE[answer.state], url, None if answer.state == "refused" else answer.problem)
        now = answer.moved_to or url
        if not self.is_within_reach(now):
            yield Miss("other_host", now)
        if answer.problem:
            yield Miss("robots" if "robots.txt forbids" in answer.problem else "failed", now, answer.problem)
        if not self.is_finished:
            yield Miss("unfinished", now)
        if self.owner.id and (pages := linking_pages(self.connection, self.owner.id, canonical(now))):
            yield Miss("failed", now, f"{pages[0]} links to it, but the harvest does not hold it")  # as in an archive
        yield Miss("never_linked", now)

    def _elsewhere(self, record: Holding, url: str, answer: Answer) -> Sighting | None:
        """A serial's issue is never at the serial's address, and a repository's copy has not moved for being one."""
        seen = self.site.matched.get(record.id)
        if not seen or seen.has_vanished or record.is_serial or not host_name(seen.url):
            return None
        if answer.state == "dead":
            return seen
        if answer.state != "not_tried" or is_repository(host_name(url)):
            return None
        # If another of the record's addresses is right, this one is likelier a second copy than an old one.
        return None if any(place_of(canonical(each)) in self.site.at_place for each in record.urls) else seen


def _rank(miss: Miss) -> tuple[int, bool]:
    return _RANKS[miss.reason], is_repository(host_name(miss.url or ""))


def _is_resolver(url: str) -> bool:
    """GPO's records also link to its list of libraries that hold the item, which is no address of the work."""
    key = addresses.url_key(url) or ""
    return addresses.is_purl(key) or addresses.is_doi(key) or key.startswith("url catalog.gpo.gov/")
