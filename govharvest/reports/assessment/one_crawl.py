"""A crawl's own report, with its changes from the crawl before."""

from collections import Counter
from dataclasses import dataclass
from typing import Literal, get_args

from crawler.model import Ending
from govharvest.errors import WrongCall
from govharvest.pipeline.harvesting.changing import Change, Comparison
from govharvest.reports import crawls
from govharvest.reports.assessment.activity import find_crawl
from govharvest.reports.values import Json
from govharvest.workspace.crawls import StoredCrawl
from govharvest.workspace.folder import Workspace

ChangeName = Literal["new", "revised", "moved", "vanished", "unchecked"]


@dataclass(frozen=True, slots=True)
class CrawlAccount:
    report: Json
    later: StoredCrawl
    earlier: StoredCrawl | None
    changes: list[Change]

    def changes_value(self, change: str | None, offset: int, limit: int) -> Json:
        counts = Counter(each.change for each in self.changes)
        wanted = [each for each in self.changes if change in (None, each.change)]
        return {
            "from": self.earlier and self.earlier.harvest.id,
            "to": self.later.harvest.id,
            "counts": {name: counts[name] for name in get_args(ChangeName)} if self.earlier else None,
            "cautions": self._cautions(),
            "total": len(wanted),
            "items": [crawls.change_line(each) for each in wanted[offset : offset + limit]],
        }

    def _cautions(self) -> list[str]:
        if self.earlier is None:
            return []
        upshots = (
            (self.later, "nothing is said to have vanished"),
            (self.earlier, "what is new may only not have been reached by it"),
        )
        return [
            f"Crawl {crawl.harvest.id} is not complete, so {upshot}."
            for crawl, upshot in upshots
            if crawl.ending != Ending.COMPLETE
        ]


def account_of(workspace: Workspace, number: int) -> CrawlAccount:
    owner, later = find_crawl(workspace, number)
    try:
        earlier = crawls.crawl_before(workspace, owner, later, None)
    except WrongCall:  # it is the agency's first
        earlier = None
    with workspace.database.reading() as connection:
        changes = list(Comparison(connection, earlier, later).changes(with_same=False)) if earlier else []
        return CrawlAccount(crawls.report(connection, owner, later), later, earlier, changes)
