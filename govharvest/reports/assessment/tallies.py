"""What is counted of an agency. The tallies of several add up."""

from collections import Counter
from dataclasses import dataclass, field, fields

from sqlalchemy import Connection

from govharvest.reports import crawls as crawl_values
from govharvest.reports.entries import is_candidate
from govharvest.reports.values import Json
from govharvest.workspace import assessments, census, crawls, reviews
from govharvest.workspace.agencies import StoredAgency
from govharvest.workspace.census import Facets
from govharvest.workspace.crawls import StoredCrawl


@dataclass
class Tally:
    files: Counter[str] = field(default_factory=Counter)  # by outcome
    publications: Counter[Facets] = field(default_factory=Counter)
    candidates: Counter[Facets] = field(default_factory=Counter)
    decided: Counter[str] = field(default_factory=Counter)  # by state
    waiting: int = 0  # candidates that nobody has decided on
    needs_ocr: int = 0
    crawls: list[Json] = field(default_factory=list)  # the reports of those that stand

    def __add__(self, other: "Tally") -> "Tally":
        return Tally(*(getattr(self, each.name) + getattr(other, each.name) for each in fields(self)))

    def by(self, facet: str) -> Counter[str | int | None]:
        return counted_by(self.publications, facet)


def tally_of(connection: Connection, agency: StoredAgency) -> Tally:
    publications = census.count_publications(connection, agency.id)
    candidates = Counter({each: count for each, count in publications.items() if is_candidate(each.verdict, (), None)})
    tally = Tally(
        files=Counter(assessments.count_outcomes(connection, agency.id)),
        publications=publications,
        candidates=candidates,
        waiting=candidates.total(),
        needs_ocr=len(assessments.awaiting_ocr(connection, agency.id)),
        crawls=[
            crawl_values.report(connection, agency, each) for each in standing(crawls.of_agency(connection, agency.id))
        ],
    )
    _apply_reviews(connection, agency, tally)
    return tally


def standing(earliest_first: list[StoredCrawl]) -> list[StoredCrawl]:
    """The latest crawl or import of each source. An agency's second site must not hide what stopped its first."""
    latest = {source: crawl for crawl in earliest_first for source in crawl.sources}
    return sorted(set(latest.values()), key=lambda crawl: crawl.harvest.id)


def counted_by(counts: Counter[Facets], facet: str) -> Counter[str | int | None]:
    found: Counter[str | int | None] = Counter()
    for facets, count in counts.items():
        found[getattr(facets, facet)] += count
    return found


def _apply_reviews(connection: Connection, agency: StoredAgency, tally: Tally) -> None:
    in_force = reviews.of_agency(connection, agency.id)
    for id, records, facets in census.with_reviews(connection, agency.id):
        review, was_candidate = in_force.get(id), is_candidate(facets.verdict, records, None)
        if (state := reviews.state_of(review)) != reviews.UNREVIEWED:
            tally.decided[state] += 1
            tally.waiting -= was_candidate
        now = facets._replace(year=review.corrections.get("year", facets.year) if review else facets.year)
        tally.publications[facets] -= 1
        tally.publications[now] += 1
        tally.candidates[facets] -= was_candidate
        tally.candidates[now] += is_candidate(facets.verdict, records, review)
    tally.publications = +tally.publications  # without the facets that are left with none
