"""Which of an agency's crawls are old enough to be pruned, and which have been."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime

from sqlalchemy import Connection, select, update

from crawler.model import Ending
from govharvest.workspace import crawls
from govharvest.workspace.crawls import StoredCrawl
from govharvest.workspace.harvests import FAILED
from govharvest.workspace.schema import harvest

COMPARED = 2  # the latest complete crawls, which `changes` sets side by side


@dataclass(frozen=True, slots=True)
class Policy:
    """A crawl is old only if it is so by both."""

    keep: int = 1
    finished_before: datetime | None = None


@dataclass(frozen=True, slots=True)
class Series:
    """The crawls, or imports, of one set of sources, up to the one that follows the last old one."""

    crawls: dict[int, StoredCrawl]
    old: frozenset[int]


def series_of(connection: Connection, agency_id: int, policy: Policy) -> list[Series]:
    """Only those that have old crawls. One that has been pruned stays old, whatever the policy."""
    by_sources: defaultdict[tuple[str, ...], list[StoredCrawl]] = defaultdict(list)
    for each in crawls.of_agency(connection, agency_id):
        by_sources[each.sources].append(each)
    found, done = [], pruned(connection, agency_id)
    for every in by_sources.values():
        ids = [each.harvest.id for each in every]
        if old := _old(every, policy) | done.intersection(ids):
            reached = every[: ids.index(max(old)) + 2]
            found.append(Series({each.harvest.id: each for each in reached}, frozenset(old)))
    return found


def pruned(connection: Connection, agency_id: int) -> set[int]:
    query = select(harvest.c.id).where(harvest.c.agency_id == agency_id, harvest.c.pruned_at.is_not(None))
    return set(connection.execute(query).scalars())


def mark_pruned(connection: Connection, ids: Collection[int]) -> None:
    query = update(harvest).where(harvest.c.id.in_(ids), harvest.c.pruned_at.is_(None))
    connection.execute(query.values(pruned_at=datetime.now(UTC)))


def _old(earliest_first: Sequence[StoredCrawl], policy: Policy) -> set[int]:
    """Crawls that failed do not count among those to keep, or a site's bad week would cost its good crawls."""
    counting = [each for each in earliest_first if each.finished_at and each.ending != FAILED]
    complete = [each for each in counting if each.ending == Ending.COMPLETE]
    kept = [*counting[-max(policy.keep, COMPARED) :], *complete[-COMPARED:]]
    first_kept = min((each.harvest.id for each in kept), default=0)
    return {
        each.harvest.id
        for each in earliest_first
        if each.harvest.id < first_kept and each.finished_at
        if policy.finished_before is None or each.finished_at < policy.finished_before
    }
