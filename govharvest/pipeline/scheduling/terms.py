"""The terms on which an agency is crawled: its interval, hours and budget."""

from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from typing import Any

from govharvest.workspace.hours import Hours, parse_windows, parse_zone
from govharvest.workspace.intervals import Interval, parse_interval, parse_length
from govharvest.workspace.schedule_settings import Schedule
from govharvest.workspace.scheduled_runs import FAILURES, History, Outcome
from govharvest.workspace.settings import AgencySettings

_LONGEST_BACK_OFF = timedelta(days=1)
_MOST_DOUBLINGS = 17  # from a second to a day
_WAIT_FOR_A_LOCK = timedelta(minutes=5)


@dataclass(frozen=True, slots=True)
class Spent:
    """Of the budget that began at `since`. Each run of a crawl hands it on to the next."""

    since: datetime
    pages: int = 0
    seconds: float = 0

    @classmethod
    def of(cls, details: dict[str, Any]) -> "Spent | None":
        kept = details.get("spent")
        return cls(datetime.fromisoformat(kept["since"]), kept["pages"], kept["seconds"]) if kept else None

    @property
    def as_details(self) -> dict[str, Any]:
        return {"spent": {"since": self.since.isoformat(), "pages": self.pages, "seconds": self.seconds}}


@dataclass(frozen=True, slots=True)
class Terms:
    every: Interval | None
    hours: Hours
    max_pages: int  # 0 is no limit
    max_seconds: float
    budget_per: Interval

    def spent(self, history: History, now: datetime) -> Spent:
        spent = Spent.of(history.latest.details) if history.latest else None
        return spent if spent and now < self.renewal(spent) else Spent(now)

    def renewal(self, spent: Spent) -> datetime:
        return self.budget_per.after(spent.since, self.hours.zone)

    def is_used_up(self, spent: Spent) -> bool:
        return 0 < self.max_pages <= spent.pages or 0 < self.max_seconds <= spent.seconds


def schedule_of(defaults: Schedule, agency: AgencySettings) -> Schedule:
    own = {name: value for name, value in vars(agency).items() if value is not None and hasattr(defaults, name)}
    return replace(defaults, **own) if own else defaults


def terms_of(defaults: Schedule, agency: AgencySettings) -> Terms:
    own = schedule_of(defaults, agency)
    hours = Hours(parse_windows(own.hours), parse_zone(own.time_zone))
    return Terms(parse_interval(own.every), hours, own.max_pages, own.max_hours * 3600, parse_length(own.budget_per))


def retry_at(history: History, schedule: Schedule) -> datetime | None:
    """When a task may be tried again, unless it was complete. One crash or loss of the database is not waited out."""
    last = history.latest
    if last is None or last.outcome == Outcome.COMPLETE:
        return None
    ended_at, first_wait = last.ended_at or last.started_at, parse_length(schedule.retry_after).length
    if last.outcome == Outcome.POSTPONED:
        return ended_at + min(first_wait, _WAIT_FOR_A_LOCK)
    if last.outcome in FAILURES and (history.failures > 1 or not last.details.get("passing")):
        wait: timedelta = min(first_wait, _LONGEST_BACK_OFF) * 2 ** min(history.failures - 1, _MOST_DOUBLINGS)
        return ended_at + max(first_wait, min(wait, _LONGEST_BACK_OFF))
    return ended_at
