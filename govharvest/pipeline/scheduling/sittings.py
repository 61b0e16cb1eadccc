"""One sitting of a scheduled crawl, within its agency's hours, its budget and its turn."""

from dataclasses import dataclass
from datetime import UTC, datetime

from crawler.model import Ending
from govharvest.pipeline.harvesting.planning import CrawlOptions
from govharvest.pipeline.scheduling.terms import Spent, terms_of
from govharvest.workspace.settings import AgencySettings, Settings

BUDGET, HOURS, TURN = "budget", "hours", "turn"


@dataclass(frozen=True, slots=True)
class Sitting:
    pages: int | None
    seconds: float | None
    limited_by: str | None  # what sets those seconds
    closes_at: datetime | None

    @classmethod
    def of(cls, settings: Settings, agency: AgencySettings, spent: Spent, *, forced: bool) -> "Sitting":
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
        return CrawlOptions(max_pages=self.pages, max_hours=self.seconds and self.seconds / 3600)

    def paused_by(self, ending: Ending) -> str | None:
        return {Ending.PAGES: BUDGET, Ending.TIME: self.limited_by}.get(ending)
