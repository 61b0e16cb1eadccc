"""Dates in any usual spelling, English and Spanish. No part of a date is ever filled in from the clock."""

import calendar
import re
from collections.abc import Iterator
from dataclasses import dataclass

_MONTHS = (
    *("jan(?:uary)?|ene(?:ro)?", "feb(?:ruary|rero)?", "mar(?:ch|zo)?", "apr(?:il)?|abr(?:il)?", "mayo?"),
    *("june?|junio", "july?|julio", "aug(?:ust)?|agosto", "sep(?:t|tember)?|sep?tiembre", "oct(?:ober|ubre)?"),
    *("nov(?:ember|iembre)?", "dec(?:ember)?|dic(?:iembre)?"),
)
_MONTH = rf"(?:{'|'.join(_MONTHS)})(?![a-z])\.?"
_NUMBERED_MONTH = re.compile(rf"(?<![a-z])(?:{'|'.join(f'({month})' for month in _MONTHS)})(?![a-z])", re.IGNORECASE)
_PERIOD = rf"(?:{_MONTH}|spring|summer|fall|autumn|winter|primavera|verano|otoño|invierno)"
_DAY = r"[0-3]?\d(?:st|nd|rd|th|º)?"
_MM, _DD = r"(?:0?[1-9]|1[0-2])", r"(?:0?[1-9]|[12]\d|3[01])"
YEAR = r"(?:1[89]|20)\d\d"


def _spellings(alternatives: str) -> re.Pattern[str]:
    """Each alternative has its year in a group, which is the last of its groups to close."""
    return re.compile(rf"(?<![\w./-])(?:{alternatives})(?![\w/]|[.-]\d)", re.IGNORECASE | re.VERBOSE)


_DATE = _spellings(
    rf"""(?:{_DAY}[ -]?(?:de\ |(?:day\ )?of\ )?)?{_PERIOD}(?:\ ?[/–-]\ ?{_PERIOD})?(?:\ {_DAY}\b)?
            (?:\ ?,)?[ -]?(?:del?\ |of\ )?({YEAR})
      | (?=[\dx])(?:
            {_DAY}[ -]?{_MONTH}[ -]?(\d\d)
          | ({YEAR})(?:-[01]\d-[0-3]\d(?:T[\d:.+Z-]{{5,24}})?|/[01]?\d/[0-3]?\d|\.[01]\d\.[0-3]\d|\ ?年\ ?\d\d?\ ?月)
          | ({YEAR}),?[ -](?-i:(?=[A-Z])){_MONTH}(?:[ -]{_DAY}\b)?(?![\ ,./–-]{{0,3}}(?:\d|{_MONTH}))
          | {_MM}(?P<mark>[/-]){_DD}(?P=mark)({YEAR}|\d\d)
          | (?:{_DD}|xx|00)(?P<dot>[/.-])(?:{_MM}|xx|00)(?P=dot)({YEAR})
          | {_MM}/({YEAR})
        )"""
)
# Anywhere but in a place for a date, these would more likely be something else.
_TERSE_DATE = _spellings(
    rf"""({YEAR})(?:(?:0\d|1[0-2])(?:[0-3]\d(?:\d{{6}}Z?)?)?|[/.-]{_MM}(?:[/.-](?:{_DD}|xx))?|\ [01]\d\ [0-3]\d)
      | (?:(?:{_DD}|xx|00)\ )?{_MM}[ .-]({YEAR}) | {_MM}[ .]{_DD}[ .]({YEAR}) | {_MM}[/-](?:xx|00)[/-]({YEAR})
      | {_DD}[/.-]{_DD}[/.-](\d\d) | {_MM}/([4-9]\d)
      | {_MONTH}\ {_DAY},\ ?['’]?(\d\d) | {_PERIOD},?\ ?(?:['’-]|(?=[04-9]))(\d\d)
      | (?:{YEAR}[/–-]|(?:FY|CY|c))({YEAR})"""
)
_BARE_YEAR = re.compile(rf"(?<![\w./#-])({YEAR})(?![\w/–-]|\.\d)")
_TWO_DIGITS = re.compile(r"\d\d")
_MISREAD_YEAR = re.compile(r"(?:[1lI][89]|2[0Oo])[\dOolI]{2}(?![\dA-Za-z])")
_AS_DIGITS = str.maketrans("OolI", "0011")
_LAST_YEAR = 2049
_MOST_IN_A_LINE = 4  # more make a table or a chronology
_LONGEST_CELL = 400


@dataclass(frozen=True, slots=True)
class Date:
    text: str
    year: int
    start: int
    end: int
    bare: bool = False  # a year alone, which could be any number
    month: int | None = None
    day: int | None = None

    @property
    def iso(self) -> str:
        """As far as it is printed beyond doubt: "2004", "2004-03" or "2004-03-15"."""
        return "-".join(f"{part:02}" for part in (self.year, self.month, self.day) if part)


def find_dates(text: str) -> Iterator[Date]:
    """Those with a month or season, or failing any, the bare years."""
    if not _TWO_DIGITS.search(text):
        return
    found = list(_DATE.finditer(text)) or list(_BARE_YEAR.finditer(text))
    if len(found) <= _MOST_IN_A_LINE:
        yield from filter(None, map(_date, found))


def without_dates(text: str) -> str:
    return _DATE.sub(" ", text) if _TWO_DIGITS.search(text) else text


def read_date(text: str) -> Date | None:
    """The first date of a text that is known to hold one. Its `text` is mended where OCR has spaced or misread it."""
    line = re.sub(r"(?<=[\dxX]) ?[–—‐−-] ?(?=[\dxX])", "-", " ".join(text[:_LONGEST_CELL].split()))
    readings = (_first_date(line), _first_date(_respaced(line)))
    return max(filter(None, readings), key=lambda date: len(date.iso), default=None)


def _first_date(text: str) -> Date | None:
    matches = (match for pattern in (_DATE, _TERSE_DATE, _BARE_YEAR) for match in pattern.finditer(text))
    return next(filter(None, map(_date, matches)), None)


def _respaced(text: str) -> str:
    """ "J u n e 1 5, l98 5" becomes "June 15, 1985"."""
    solid = _MISREAD_YEAR.sub(lambda year: year[0].translate(_AS_DIGITS), text.replace(" ", ""))
    spaced = re.sub(rf"(?i)(?<![a-z])({_PERIOD},?)(?:(\d\d?)(?={YEAR}))?", r" \1 \2 ", solid)
    return " ".join(spaced.replace(",", ", ").split())


def _date(match: re.Match[str]) -> Date | None:
    group = match.lastindex or 0
    year = int(match[group])
    if year < 100:
        year += 2000 if 2000 + year <= _LAST_YEAR else 1900
    if year > _LAST_YEAR:
        return None
    month, day = _month_and_day(
        match.string[match.start() : match.start(group)], match.string[match.end(group) : match.end()]
    )
    if not 1 <= month <= 12:
        month = day = 0
    elif day > calendar.monthrange(year, month)[1]:
        day = 0
    return Date(match[0], year, *match.span(), match.re is _BARE_YEAR, month or None, day or None)


def _month_and_day(before_year: str, after_year: str) -> tuple[int, int]:
    """0 for what is not given, or not beyond doubt."""
    rest = f"{before_year} {after_year}"
    if re.search(YEAR, before_year):  # a span of years
        return 0, 0
    numbers = [int(number) if number.isdigit() else 0 for number in re.findall(r"(?i)\d\d?|xx", rest)]
    first, second = [*numbers, 0, 0][:2]
    if months := [month.lastindex or 0 for month in _NUMBERED_MONTH.finditer(rest)]:
        return (months[0], first) if len(months) == 1 else (0, 0)
    if re.search("[a-z]{4}", rest, re.IGNORECASE):  # a season
        return 0, 0
    if after_year or len(numbers) == 1 or not second:
        return first, second
    if not 1 <= first <= 12 or ("." in before_year and second <= 12):
        return second, first
    # Report documentation pages ask for DD-MM-YYYY, and are as often given MM-DD-YYYY.
    in_doubt = first != second and second <= 12 and re.fullmatch(r"\d\d[ -]\d\d[ -]", before_year)
    return (0, 0) if in_doubt else (first, second)
