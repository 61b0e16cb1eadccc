"""What a cited or a held report is known by, and whether two are one."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import lru_cache

from catalog_match.keys import numbers as number_keys
from catalog_match.keys.addresses import doi_key, url_key
from catalog_match.keys.numbers import Number
from catalog_match.keys.titles import DISTINCTIVE_WORDS, telling_words
from catalog_match.keys.words import REMEMBERED, STOP_WORDS, is_year, words
from engine.entities.government.addresses import address_in
from engine.entities.government.reports import Report

_SHARE_OF_A_TITLE = 0.7
_SHORTEST_MAIN_TITLE = 3  # words before a colon


@dataclass(frozen=True, slots=True)
class Marks:
    titles: tuple[str, ...] = ()  # whole, and without the subtitle
    title_words: frozenset[str] = frozenset()
    is_distinctive: bool = False
    year: int | None = None
    numbers: tuple[Number, ...] = ()
    doi: str | None = None
    urls: tuple[str, ...] = ()
    issuer: str | None = None

    def lookups(self) -> Iterator[str]:
        """Two that are one share a key."""
        yield from filter(None, (self.doi, *self.urls))
        yield from (f"number {' '.join(each.own)}" for each in self.numbers)
        yield from (f"title {each}" for each in self.titles)


def marks_of(
    title: str | None,
    year: int | None,
    numbers: Iterable[str] = (),
    doi: str | None = None,
    urls: Iterable[str] = (),
    issuer: str | None = None,
) -> Marks:
    return Marks(
        *_of_title(title or ""),
        year,
        tuple(number_keys.numbers(numbers)),
        doi_key(doi) if doi else None,
        tuple(filter(None, map(url_key, urls))),
        issuer,
    )


def marks_of_cited(report: Report) -> Marks:
    """The address of a list of publications is cited for each of them, so only a document's counts."""
    address = address_in(report.url, "")
    urls = [address.url] if address and address.is_of_a_document else []
    title = report.title or (None if report.report_numbers or report.doi or urls else report.text)
    return marks_of(title, report.year, report.report_numbers, report.doi, urls, report.authority)


def shared_proof(one: Marks, other: Marks) -> str | None:
    """ "doi", "address", "number" or "title" if they are one report. Another year or number is another report."""
    if one.doi and other.doi:
        return "doi" if one.doi == other.doi else None
    if contradict(one, other):
        return None
    if set(one.urls) & set(other.urls):
        return "address"
    if any(_is_one_number(a, b, one, other) for a in one.numbers for b in other.numbers):
        return "number"
    return "title" if _is_one_title(one, other) else None


def contradict(one: Marks, other: Marks) -> bool:
    if one.doi and other.doi:
        return one.doi != other.doi
    is_renumbered = one.numbers and other.numbers and not number_keys.shared(one.numbers, list(other.numbers))
    return bool(is_renumbered or (one.year and other.year and one.year != other.year))


def _is_one_number(a: Number, b: Number, one: Marks, other: Marks) -> bool:
    """Circular 1200 is not Bulletin 1200, so either the series agrees too, or the title."""
    if not a.agrees_with(b):
        return False
    has_a_series = len(a.parts) > len(a.own) and a.is_specific
    if has_a_series and a.parts == b.parts and (one.issuer == other.issuer or not (one.issuer and other.issuer)):
        return True
    if one.title_words and other.title_words:
        fewer = min(len(one.title_words), len(other.title_words))
        return len(one.title_words & other.title_words) >= _SHARE_OF_A_TITLE * fewer
    return a.is_specific and len(a.own) > 1 and not is_year(a.own[0])


def _is_one_title(one: Marks, other: Marks) -> bool:
    """Two subtitles under one title are two reports; but one citation may leave the subtitle out."""
    if not (one.titles and other.titles and (one.titles[0] in other.titles or other.titles[0] in one.titles)):
        return False
    if one.is_distinctive and other.is_distinctive:
        return True
    return one.year == other.year and one.issuer == other.issuer


@lru_cache(REMEMBERED)
def _of_title(title: str) -> tuple[tuple[str, ...], frozenset[str], bool]:
    whole, main = _telling(title), _telling(title.partition(":")[0]) if ":" in title else ()
    forms = [whole, *([main] if telling_words(main) >= _SHORTEST_MAIN_TITLE else [])]
    keys = tuple(dict.fromkeys("".join(each) for each in forms if each))
    return keys, frozenset(whole), telling_words(whole) >= DISTINCTIVE_WORDS


def _telling(title: str) -> tuple[str, ...]:
    return tuple(word for word in words(title) if word not in STOP_WORDS)
