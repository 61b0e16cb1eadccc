"""Addresses that one program makes in endless supply, and the steps between them."""

import re
from datetime import UTC, datetime
from functools import lru_cache

from crawler.model import Link, turns_a_page
from crawler.urls import origin_of, path_of

_MONTH = r"(?:jan|feb|ma[ry]|apr|ju[nl]|aug|sept?|oct|nov|dec)(?:r?uary|ch|il|e|y|ust|[oe]m?ber)?"
_CALENDAR = re.compile(
    r"calendar|[?&]\w{0,12}(?:month|date|day|week)="
    rf"|(?:(?<!\d)(?:19|20)\d\d[-/](?:0?[1-9]|1[0-2]|{_MONTH})(?:[-/]\d\d?)?|/{_MONTH}[-/](?:19|20)\d\d)/?$",
    re.IGNORECASE,
)
_SEARCH_PATH = re.compile(r"/(?:search|browse|filters?|facets?|results|tags?)/", re.IGNORECASE)
_NUMBER = re.compile(r"(\d{1,9})")
_YEAR = re.compile(r"(?<![\d%])(2[0-9]{3})(?!\d)")
_YEARS_AHEAD = 5
_PAGER = re.compile(
    r"(?:(?:go to )?(?:the )?(?:next|prev|previous|older|newer|more)(?: \w+)?|(?:página )?(?:siguiente|anterior)"
    r"|(?:page |página )?\d{1,6}|(?:load|show) more(?: \w+)?)"
)
_ARROWS = " <>«»‹›←→[]()."
_PAGE_PARAMETER = re.compile(r"[?&](?:\w{0,12}page\w{0,6}|p|pg|start\w{0,6}|offset|skip)=\d+", re.IGNORECASE)


@lru_cache(maxsize=1024)
def family_of(url: str) -> str:
    """A host's calendars are one family; otherwise, addresses that differ only in numbers, query or search terms."""
    origin, path = origin_of(url), path_of(url)
    if _CALENDAR.search(url, len(origin)):
        return f"{origin} calendar"
    search = _SEARCH_PATH.search(path)
    return origin + _NUMBER.sub("#", path[: search.end()] if search else path)


def is_calendar(family: str) -> bool:
    return family.endswith(" calendar")


def is_far_ahead(url: str) -> bool:
    years = _YEAR.findall(url, len(origin_of(url)))
    return bool(years) and min(map(int, years)) > datetime.now(UTC).year + _YEARS_AHEAD


def combines_filters(url: str) -> bool:
    path = path_of(url)
    search = _SEARCH_PATH.search(path)
    terms = path[search.end() :].strip("/").count("/") + 1 if search else 0
    query = _PAGE_PARAMETER.sub("", url[len(origin_of(url)) + len(path) :]).lower()
    return terms + query.count("=") + query.count(",") + query.count("%2c") >= 2


def is_pager(link: Link) -> bool:
    words = link.text.lower().strip(_ARROWS)
    return bool(turns_a_page(link.rel) or _PAGER.fullmatch(words) or (link.text and not words))


def is_same_list(url: str, other: str) -> bool:
    """Whether they differ in a page number or an offset alone."""
    return _PAGE_PARAMETER.sub("", url).replace("?", "&") == _PAGE_PARAMETER.sub("", other).replace("?", "&")


def new_parameters(url: str, other: str) -> list[str]:
    """The "name=value" pairs of `other` whose names `url` lacks, other than page numbers."""
    own = {pair.partition("=")[0] for pair in url.partition("?")[2].split("&")}
    pairs = (pair for pair in other.partition("?")[2].split("&") if not _PAGE_PARAMETER.fullmatch(f"&{pair}"))
    return [pair for pair in pairs if pair and pair.partition("=")[0] not in own]


def is_successor(url: str, other: str) -> bool:
    """Whether `other` is the same but for one number, which is the next."""
    ours, theirs = _NUMBER.split(url), _NUMBER.split(other)
    if len(ours) != len(theirs) or ours[::2] != theirs[::2]:
        return False
    return [int(b) - int(a) for a, b in zip(ours[1::2], theirs[1::2], strict=True) if a != b] == [1]
