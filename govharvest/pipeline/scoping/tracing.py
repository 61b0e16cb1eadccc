"""The way of one address through the workspace: whether it was met, fetched, rejected, grouped or matched."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property

from sqlalchemy import Connection

from crawler.bounds import Bounds
from govharvest.errors import WrongCall
from govharvest.pipeline.harvesting.planning import bounds_of
from govharvest.pipeline.harvesting.reach import bounds_within
from govharvest.pipeline.names import PUBLICATION_ID
from govharvest.pipeline.scoping.finding import keys_for
from govharvest.pipeline.verdicts import Matcher, open_matcher
from govharvest.workspace import addresses, assessments, crawls, examples, harvests, labels, publications
from govharvest.workspace.addresses import Address, Visit
from govharvest.workspace.agencies import StoredAgency
from govharvest.workspace.assessments import FileOutcome
from govharvest.workspace.folder import Workspace
from govharvest.workspace.labels import Label
from govharvest.workspace.publications import Publication


@dataclass(frozen=True, slots=True)
class Trace:
    # "unknown", "linked", "queued", "unfetched", "redirected" or "gone"; once fetched, its outcome
    state: str
    agency: StoredAgency | None = None
    url: str | None = None
    within_bounds: bool = False  # of the agency's crawls
    linked_from: tuple[str, ...] = ()
    visit: Visit | None = None
    redirects: tuple[str, ...] = ()  # the addresses that it leads to, in turn
    file: FileOutcome | None = None
    labels: tuple[Label, ...] = ()
    publication: Publication | None = None
    role: str | None = None  # in that, which may be "landing page"
    barred: str | None = None  # why the bounds leave it out, though its host is crawled, as a clause


def trace(workspace: Workspace, given: Iterable[str], agency: str | None) -> Iterator[tuple[str, Trace]]:
    """For each address, one for each agency that knows of it, or else one that says that none does."""
    agencies = workspace.agencies(agency)
    with open_matcher(workspace) as matcher, workspace.database.reading() as connection:
        tracers = [_Tracer(workspace, connection, matcher, owner) for owner in agencies]
        for address in given:
            traces = [each for tracer in tracers for each in tracer.trace(address)]
            yield from ((address, each) for each in _most_telling(traces))


def publications_named(
    workspace: Workspace, given: Iterable[str], agency: str | None, deed: str
) -> list[tuple[str, StoredAgency, Publication]]:
    """Each once, with the first words that named it. Raises WrongCall if any name none."""
    found: dict[str, tuple[str, StoredAgency, Publication]] = {}
    for address, way in list(trace(workspace, map(str.strip, given), agency)):
        if not (way.publication and way.agency):
            raise WrongCall(f"{address} is no publication of this workspace, so nothing was {deed}; ask `why`.")
        found.setdefault(way.publication.id, (address, way.agency, way.publication))
    return list(found.values())


def _most_telling(traces: list[Trace]) -> list[Trace]:
    held = [each for each in traces if each.state not in ("unknown", "linked")]
    linked = [each for each in traces if each.state == "linked"]
    return held or linked or [next((each for each in traces if each.within_bounds or each.barred), Trace("unknown"))]


@dataclass(frozen=True)
class _Tracer:
    workspace: Workspace
    connection: Connection
    matcher: Matcher
    agency: StoredAgency

    def trace(self, given: str) -> Iterator[Trace]:
        if not PUBLICATION_ID.fullmatch(given):
            yield self._of_address(given)
        elif publication := publications.by_id(self.connection, self.agency.id, given):
            found = self._of_address(publication.head.url)
            yield replace(found, publication=self._matched(publication), role="head")

    def _of_address(self, given: str) -> Trace:
        keys, agency_id = keys_for(given, self.workspace.settings.agency(self.agency.name)), self.agency.id
        first = addresses.find_first(self.connection, agency_id, keys)
        keys = [first.key] if first else keys
        pages = (page for key in keys for page in addresses.linking_pages(self.connection, agency_id, key))
        visits = (addresses.last_visit(self.connection, agency_id, key) for key in keys)
        url = first.url if first else keys[0]
        is_allowed, visit = self._bounds.allows(url), next(filter(None, visits), None)
        met = Trace("", self.agency, url, is_allowed, tuple(dict.fromkeys(pages)), visit)
        if not is_allowed and self._bounds.has_host(url):
            met = replace(met, barred=self._bounds.objection(url))
        if first is None:
            is_queued = any(addresses.is_queued(self.connection, agency_id, key) for key in keys)
            state = "queued" if is_queued else "linked" if met.linked_from else "unknown"
            if met.visit and not is_queued:
                state = "unfetched" if met.visit.problem else "gone"
            return self._with_publication(replace(met, state=state), keys[0], url)
        steps = addresses.followed(self.connection, first)
        last = steps[-1]
        onward = [last.redirect_key] if last.redirect_key and not last.sha256 else []
        met = replace(met, redirects=(*(each.url for each in steps[1:]), *onward))
        return self._with_publication(self._with_file(met, last), last.key, last.url)

    def _with_file(self, met: Trace, last: Address) -> Trace:
        if (file := assessments.outcome_of(self.connection, self.agency.id, last.key)) is None:
            return replace(met, state="redirected" if last.redirect_key else "gone")
        example_id = examples.find(self.connection, last.sha256, last.text_digest) if last.sha256 else None
        history = labels.history(self.connection, example_id) if example_id else []
        return replace(met, state=file.outcome, file=file, labels=tuple(history))

    def _with_publication(self, met: Trace, key: str, url: str) -> Trace:
        found = publications.with_address(self.connection, self.agency.id, key)
        if not found and met.state == "out" and not met.labels:
            found = publications.with_landing_page(self.connection, self.agency.id, url)
        if not found:
            return met
        publication = min(found, key=lambda each: each.change == "vanished")
        role = next((file.role for file in publication.files if file.key == key), "landing page")
        return replace(met, publication=self._matched(publication), role=role)

    def _matched(self, publication: Publication) -> Publication:
        return self.matcher.current(publication, self.agency.real_name)

    @cached_property
    def _bounds(self) -> Bounds:
        """Those of the latest crawl, whose options may have added to the settings."""
        seeds = tuple(sorted(addresses.crawled_sources(self.connection, self.agency.id)))
        latest_first = reversed(crawls.of_agency(self.connection, self.agency.id))
        if reach := next(filter(None, (harvests.reach(self.connection, each.harvest) for each in latest_first)), None):
            return bounds_within(reach, seeds)
        return bounds_of(seeds, self.workspace.settings.agency(self.agency.name))
