"""Dates in any usual spelling, English and Spanish. No part of a date is ever filled in from the clock."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

_MONTH = (
    r"(?:jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?|sep(?:t|tember)?|oct(?:ober)?"
    r"|nov(?:ember)?|dec(?:ember)?|enero|febrero|marzo|abril|mayo|junio|julio|agosto|sep?tiembre|octubre|noviembre"
    r"|diciembre)\b\.?"
)
_PERIOD = rf"(?:{_MONTH}|spring|summer|fall|autumn|winter|primavera|verano|otoño|invierno)"
_DAY = r"[0-3]?\d(?:st|nd|rd|th)?"
YEAR = r"(?:1[89]|20)\d\d"
_DATE = re.compile(
    rf"""(?<![\w./-])(?:
        (?:{_DAY}[ -](?:de\ )?)?{_PERIOD}(?:\ ?[/–-]\ ?{_PERIOD})?(?:\ {_DAY}\b)?,?[ -]?(?:del?\ |of\ )?(?P<a>{YEAR})
      | {_DAY}[ -]{_MONTH}[ -](?P<b>\d\d)
      | (?P<c>{YEAR})(?:-[01]\d-[0-3]\d(?:T[\d:.+Z-]{{5,24}})?|/[01]?\d/[0-3]?\d|\ ?年\ ?\d\d?\ ?月)
      | (?:0?[1-9]|1[0-2])(?P<mark>[/-])(?:0?[1-9]|[12]\d|3[01])(?P=mark)(?P<d>{YEAR}|\d\d)
      | (?:0?[1-9]|1[0-2])/(?P<e>{YEAR})
    )(?![\w/]|[.-]\d)""",
    re.IGNORECASE | re.VERBOSE,
)
_BARE_YEAR = re.compile(rf"(?<![\w./#-]){YEAR}(?![\w/–-]|\.\d)")
_TWO_DIGITS = re.compile(r"\d\d")
_LAST_YEAR = 2049
_MOST_IN_A_LINE = 4  # more make a table or a chronology


@dataclass(frozen=True, slots=True)
class Date:
    text: str
    year: int
    start: int
    end: int
    bare: bool = False  # a year alone, which could be any number


def find_dates(text: str) -> Iterator[Date]:
    """Those with a month or season, or failing any, the bare years."""
    if not _TWO_DIGITS.search(text):
        return
    full = [(match, next(filter(None, match.group(*"abcde")))) for match in _DATE.finditer(text)]
    found = full or [(match, match[0]) for match in _BARE_YEAR.finditer(text)]
    for match, digits in found if len(found) <= _MOST_IN_A_LINE else ():
        year = int(digits)
        if year < 100:
            year += 2000 if 2000 + year <= _LAST_YEAR else 1900
        if year <= _LAST_YEAR:
            yield Date(match[0], year, *match.span(), bare=not full)


def without_dates(text: str) -> str:
    return _DATE.sub(" ", text) if _TWO_DIGITS.search(text) else text
