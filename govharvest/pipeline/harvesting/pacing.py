"""Assessing while a crawl runs, so that a crawl of weeks has results from its first minutes."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from govharvest.pipeline.assessing import assessor_for
from govharvest.pipeline.examining import Equipment
from govharvest.pipeline.grouping.assembling import update_publications
from govharvest.pipeline.harvesting.crawling import Crawl
from govharvest.pipeline.progress import Update
from govharvest.pipeline.verdicts import open_matcher
from govharvest.workspace import assessments, news
from govharvest.workspace.agencies import StoredAgency
from govharvest.workspace.folder import Workspace

_REST = 2  # times as long as a pass took to go over all the agency's files, which it does however few are new


class Pacer:
    def __init__(self, workspace: Workspace, agency: StoredAgency, equipment: Equipment, crawl: Crawl) -> None:
        self.documents_read = 0
        self._workspace, self._agency, self._equipment, self._crawl = workspace, agency, equipment, crawl
        self._least_rest = workspace.settings.crawl.assess_seconds
        self._due = time.monotonic() + self._least_rest
        with workspace.database.reading() as connection:
            self._decisions = news.latest_decisions(connection)

    def keep_pace(self, tick: Callable[[], None]) -> None:
        if time.monotonic() < self._due:
            return
        with self._workspace.database.reading() as connection:
            before, self._decisions = self._decisions, news.latest_decisions(connection)
            has_news = self._decisions != before or assessments.any_waiting(connection, self._agency.id)
        seconds = self._assess(_Unseen(tick)) if has_news else 0  # the pass after the crawl sees to the rest
        self._crawl.queue_requisites()
        self._due = time.monotonic() + max(self._least_rest, _REST * seconds)

    def _assess(self, unseen: "_Unseen") -> float:
        """How long it took, without the reading."""
        with assessor_for(self._workspace, self._agency, self._equipment) as assessor:
            self.documents_read += assessor.read_files(unseen)
            began = time.monotonic()
            assessor.assess_files(unseen)
        with open_matcher(self._workspace) as matcher:
            rules, since = self._equipment.grouping_rules, self._crawl.started_at
            update_publications(self._workspace.database, self._agency, rules, matcher, unseen, since)
        return time.monotonic() - began


@dataclass(frozen=True, slots=True)
class _Unseen:
    """Progress that only keeps the crawl's own moving."""

    tick: Callable[[], None]

    @contextmanager
    def stage(self, name: str) -> Iterator[Update]:
        yield lambda _done, _total: self.tick()

    def note(self, message: str) -> None:
        pass
