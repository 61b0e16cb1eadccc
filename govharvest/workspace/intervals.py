"""Intervals as people write them: "30 days", "2w", "monthly"."""

import calendar
import re
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta, tzinfo
from functools import lru_cache

_NEVER = ("", "never", "off")
_WORDS = {
    "hourly": "1 hour",
    "daily": "1 day",
    "nightly": "1 day",
    "weekly": "1 week",
    "fortnightly": "2 weeks",
    "monthly": "1 month",
    "quarterly": "3 months",
    "yearly": "1 year",
    "annually": "1 year",
}
_DAY = 86_400
_SECONDS = {
    "s|secs?|seconds?": 1,
    "mins?|minutes?": 60,
    "h|hrs?|hours?": 3600,
    "d|days?": _DAY,
    "w|wks?|weeks?": 7 * _DAY,
}
_MONTHS = {"mos?|months?": 1, "quarters?": 3, "y|yrs?|years?": 12}
_LONGEST = timedelta(days=100 * 366)


@dataclass(frozen=True, slots=True)
class Interval:
    months: int = 0
    seconds: float = 0

    @property
    def length(self) -> timedelta:
        """With a month as 30 days."""
        return timedelta(days=30 * self.months, seconds=self.seconds)

    def after(self, moment: datetime, zone: tzinfo | None) -> datetime:
        """Days and months go by the zone's clock, to the minute, so that a daily timer never comes a second early."""
        if self.seconds % _DAY:
            return moment + self.length
        local = moment.astimezone(zone).replace(tzinfo=zone, second=0, microsecond=0)
        year, month = divmod(local.year * 12 + local.month - 1 + self.months, 12)
        day = min(local.day, calendar.monthrange(year, month + 1)[1])
        return (local.replace(year, month + 1, day) + timedelta(seconds=self.seconds)).astimezone(UTC)


@lru_cache(256)
def parse_interval(given: str) -> Interval | None:
    """None for "never". An "m" is refused, since it may be minutes or months."""
    text = " ".join(given.lower().split()).removeprefix("every ")
    if text in _NEVER:
        return None
    if found := re.fullmatch(r"([0-9]{1,6}(?:\.[0-9]{1,6})?)? ?([a-z]+)", _WORDS.get(text, text)):
        number, unit = float(found[1] or 1), found[2]
        seconds = sum(number * size for names, size in _SECONDS.items() if re.fullmatch(names, unit))
        months = sum(number * size for names, size in _MONTHS.items() if re.fullmatch(names, unit))
        interval = Interval(int(months), seconds)
        if not months % 1 and timedelta(seconds=1) <= interval.length <= _LONGEST:
            return interval
    raise ValueError(f'"{given[:80]}" is not an interval such as "30 days", "2w", "90 minutes", "monthly" or "never"')


def parse_length(given: str) -> Interval:
    if interval := parse_interval(given):
        return interval
    raise ValueError(f'"{given}" is not a length of time, such as "1 day" or "15 minutes"')
