"""The hours in which a site may be crawled: "22:00-06:00", "Mon-Fri 7pm-7am; Sat-Sun"."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import UTC, date, datetime, time, timedelta, tzinfo
from functools import lru_cache
from typing import NamedTuple
from zoneinfo import ZoneInfo, available_timezones

_DAYS = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")
_WORDS = {
    r"weekdays?": "mon-fri",
    r"weekends?": "sat-sun",
    r"always|daily": "mon-sun",
    r"midnight": "0:00",
    "noon": "12:00",
}
_TIME = r"[0-9]{1,2}(?::[0-9]{2})?(?: ?[ap]m)?"
_PART = re.compile(rf"(?:(?P<times>{_TIME}-{_TIME})|(?P<days>[a-z]+(?:-[a-z]+)?))(?:[ ,]+|$)")
_MINUTES_IN_A_DAY = 24 * 60
_DAYS_AHEAD = 16  # a weekly window may fall in the hour that daylight time skips


class Window(NamedTuple):
    day: int  # on which it opens; Monday is 0
    opens: int  # in minutes from that day's midnight
    closes: int


class Opening(NamedTuple):
    opens_at: datetime
    closes_at: datetime | None


@dataclass(frozen=True, slots=True)
class Hours:
    windows: tuple[Window, ...] = ()  # with none, it is always open
    zone: tzinfo | None = None  # None is this machine's

    def opening(self, moment: datetime) -> Opening:
        """What is left of the one that the moment is in, or else the next. Windows that touch are one."""
        if not self.windows:
            return Opening(moment, None)
        spans = (span for span in self._spans(moment.astimezone(self.zone).date()) if span[1] > moment)
        opens, closes = next(spans)
        for later_opens, later_closes in spans:
            if later_opens > closes:
                return Opening(max(opens, moment), closes)
            closes = max(closes, later_closes)
        is_unbroken = closes - opens > timedelta(weeks=1)
        return Opening(max(opens, moment), None if is_unbroken else closes)

    def _spans(self, today: date) -> Iterator[tuple[datetime, datetime]]:
        for day in (today + timedelta(days=ahead) for ahead in range(-1, _DAYS_AHEAD)):
            for window in (each for each in self.windows if each.day == day.weekday()):
                opens, closes = self._moment(day, window.opens), self._moment(day, window.closes)
                if opens < closes:
                    yield opens, closes

    def _moment(self, day: date, minutes: int) -> datetime:
        """When the zone's clocks first show this time or a later one."""
        shown = datetime.combine(day, time(), self.zone) + timedelta(minutes=minutes)
        while shown.astimezone(UTC).astimezone(self.zone).time() != shown.time():
            shown += timedelta(minutes=1)
        return shown.astimezone(UTC)


@lru_cache(256)
def parse_windows(given: Sequence[str]) -> tuple[Window, ...]:
    windows: set[Window] = set()
    for piece in filter(str.strip, ";".join(given).split(";")):
        try:
            windows.update(_windows(_tidied(piece)))
        except ValueError:
            examples = '"22:00-06:00", "Mon-Fri 19:00-07:00" or "Sat-Sun"'
            raise ValueError(f'"{piece.strip()[:80]}" is not a window such as {examples}') from None
    return tuple(sorted(windows))


@lru_cache(256)
def parse_zone(given: str) -> tzinfo | None:
    if not given:
        return None
    try:
        return ZoneInfo(given)
    except (KeyError, ValueError, OSError):
        if name := next(
            (each for each in available_timezones() if each.lower() == given.lower().replace(" ", "_")), None
        ):
            return ZoneInfo(name)
    raise ValueError(f'"{given[:80]}" is not a time zone such as "America/New_York" or "UTC"')


def _tidied(piece: str) -> str:
    text = re.sub(r" ?[-\u2010-\u2015] ?| to ", "-", " ".join(piece.lower().split()))
    for word, meaning in _WORDS.items():
        text = re.sub(rf"\b(?:{word})\b", meaning, text)
    return text


def _windows(text: str) -> Iterator[Window]:
    """Days hold for the times that follow them."""
    if _PART.sub("", text):
        raise ValueError
    days: list[int] = []
    times: list[tuple[int, int]] = []
    for part in _PART.finditer(text):
        if part["times"]:
            times.append(_times(*part["times"].split("-")))
            continue
        if times and not days:  # "22:00-06:00 Sat" may mean either one window or two
            raise ValueError
        if times:
            yield from (Window(day, *each) for day in days for each in times)
            days, times = [], []
        first, last = _day(part["days"].partition("-")[0]), _day(part["days"].rpartition("-")[2])
        days += [(first + ahead) % 7 for ahead in range((last - first) % 7 + 1)]
    yield from (Window(day, *each) for day in days or range(7) for each in times or [(0, _MINUTES_IN_A_DAY)])


def _day(name: str) -> int:
    (day,) = (number for number, each in enumerate(_DAYS) if len(name) > 1 and f"{each}s".startswith(name))
    return day


def _times(first: str, last: str) -> tuple[int, int]:
    opens, closes = _minutes(first), _minutes(last)
    if opens == closes or (last.endswith("m") and first.isdigit()):  # "9-5pm"
        raise ValueError
    opens %= _MINUTES_IN_A_DAY
    return opens, closes if closes > opens else closes + _MINUTES_IN_A_DAY


def _minutes(text: str) -> int:
    hour, _, minute = text.rstrip(" apm").partition(":")
    hours, minutes = int(hour), int(minute or 0)
    if text.endswith("m"):
        if not 1 <= hours <= 12:
            raise ValueError
        hours = hours % 12 + (12 if text.endswith("pm") else 0)
    if minutes > 59 or hours * 60 + minutes > _MINUTES_IN_A_DAY:
        raise ValueError
    return hours * 60 + minutes
