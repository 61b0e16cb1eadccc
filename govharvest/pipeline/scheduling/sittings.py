"""One sitting of a scheduled crawl, within its agency's hours, its budget and its turn."""

from dataclasses import dataclass
from datetime import UTC, datetime

from sqlalchemy import select

from crawler.model import Ending
from govharvest.pipeline.harvesting.planning import CrawlOptions
from govharvest.pipeline.scheduling.terms import Spent, terms_of
from govharvest.pipeline.sources import checked_seed
from govharvest.workspace import schema
from govharvest.workspace.folder import Workspace
from govharvest.workspace.harvests import Harvest
from govharvest.workspace.scheduled_runs import History
from govharvest.workspace.settings import AgencySettings, Settings

BUDGET, HOURS, TURN = "budget", "hours", "turn"


@dataclass(frozen=True, slots=True)
class Allowance:
    pages: int | None
    seconds: float | None
    limited_by: str | None  # what sets those seconds
    closes_at: datetime | None

    @classmethod
    def of(cls, settings: Settings, agency: AgencySettings, spent: Spent, *, forced: bool) -> "Allowance":
        terms, now = terms_of(settings.schedule, agency), datetime.now(UTC)
        opens_at, closes_at = (now, None) if forced else terms.hours.opening(now)
        limits = [(terms.max_seconds - spent.seconds, BUDGET)] if terms.max_seconds else []
        if closes_at:
            limits.append((0 if opens_at > now else (closes_at - now).total_seconds(), HOURS))
        if settings.schedule.turn_hours and not forced:
            limits.append((settings.schedule.turn_hours * 3600, TURN))
        seconds, limited_by = min(limits) if limits else (None, None)
        return cls(max(1, terms.max_pages - spent.pages) if terms.max_pages else None, seconds, limited_by, closes_at)

    @property
    def is_over(self) -> bool:
        return self.seconds is not None and self.seconds <= 0

    @property
    def options(self) -> CrawlOptions:
        return CrawlOptions(
            max_pages=self.pages, max_hours=self.seconds and self.seconds / 3600, stop_at=self.closes_at
        )

    def paused_by(self, ending: Ending) -> str | None:
        if ending == Ending.TIME and self.closes_at and self.closes_at <= datetime.now(UTC):
            return HOURS
        return {Ending.PAGES: BUDGET, Ending.TIME: self.limited_by}.get(ending)


def finished_meanwhile(workspace: Workspace, agency: AgencySettings, history: History) -> Harvest | None:
    """The crawl that earlier runs left open, if it has ended: by hand, or just before a kill."""
    done = history.last_complete
    if not (earlier := [run for run in history.runs if not done or run.id > done.id]):
        return None
    harvest, seeds = schema.harvest.c, sorted(set(map(checked_seed, agency.seeds)))
    query = select(schema.harvest).join(schema.agency).where(schema.agency.c.name == agency.name, ~harvest.added)
    with workspace.database.reading() as connection:
        last = connection.execute(query.order_by(harvest.id.desc()).limit(1)).first()
    if last and last.ending == Ending.COMPLETE and last.sources == seeds and last.finished_at:
        return Harvest(last.id, last.agency_id) if last.finished_at >= earlier[0].started_at else None
    return None
