"""Whether two titles name one work, once all that names a version or an issue is set aside."""

import re
from dataclasses import dataclass
from enum import IntEnum

from rapidfuzz import fuzz

from engine.metadata.values.dates import YEAR, find_dates, without_dates
from engine.metadata.values.title_checks import names_a_periodical
from engine.metadata.vocabulary import words
from grouping.versions.claims import BARE_VERSION, MARKS, Claims

_IDLE = frozenset(
    "a an and at by for from in of on or s the to u us with de del el en la las los para y "  # noqa: SIM905
    "draft final revised updated update edition version revision".split()
)
# A new version often trades one of these for another.
_GENRES = frozenset(
    "guide guidance guideline guidebook handbook manual standard requirement policy procedure report "  # noqa: SIM905
    "recommendation specification document overview program federal national".split()
)
# A title with one of these names a companion of the title without it.
_COMPANIONS = frozenset(
    "appendix appendice annex addendum supplement supplemental summary attachment volume vol part chapter "  # noqa: SIM905
    "template checklist faq slide presentation highlight comment response companion".split()
)
_ISSUE = re.compile(
    rf"\b(?:(?:vol(?:ume)?\.? ?\w+,? )?(?:no|number|issue|n[uú]mero)\.? ?\d+|(?:fy|cy|fiscal year) ?'?\d{{2,4}}"
    rf"|(?:first|second|third|fourth|[1-4]\w\w) quarter|q[1-4]|(?<![:/.-]){YEAR}(?:[-–/]\d{{2,4}})?)\b",
    re.IGNORECASE,
)
_COVER_ISSUE = re.compile(r"\bvol(?:ume)? \w+ (?:no|number|issue) \d+\b")
_QUARTERS = {"first": 1, "second": 2, "third": 3, "fourth": 4}
_MISSPELT = 85


class Likeness(IntEnum):
    OTHER = 0  # each has a telling word that the other's cover lacks, and they share few
    CHANGED = 1  # the same, but they share most
    UNKNOWN = 2
    EXTENDED = 3
    SAME = 4


@dataclass(frozen=True, slots=True)
class Title:
    words: frozenset[str]
    issue: tuple[int, ...]  # the numbers in "May 2021" or "Vol. 4, No. 2"
    cover: str  # without spaces, which a PDF's text adds and drops freely
    is_periodical: bool

    @property
    def telling_words(self) -> frozenset[str]:
        return self.words - _GENRES


def read_title(claims: Claims) -> Title:
    text = f"{claims.title} : {claims.subtitle}"
    is_periodical = names_a_periodical(text)
    for mark in (*MARKS.values(), BARE_VERSION):
        text = mark.sub(" ", text)
    dated = [date.iso for date in find_dates(text) if not date.bare]
    text = without_dates(text)
    named = [*dated, *_ISSUE.findall(text.lower())] or _COVER_ISSUE.findall(claims.cover)[:1]
    counted = re.findall(r"\d{1,9}|" + "|".join(_QUARTERS), " ".join(named))
    issue = tuple(_QUARTERS.get(each) or int(each) for each in counted)
    kept = (word for word in words(_ISSUE.sub(" ", text)) if word not in _IDLE)
    return Title(frozenset(map(_singular, kept)), issue, claims.cover.replace(" ", ""), is_periodical)


def likeness(one: Title, other: Title) -> Likeness:
    if not (one.words and other.words):
        return Likeness.UNKNOWN
    ours, theirs = _lacking(one, other), _lacking(other, one)
    shared = len(one.words & other.words)
    if not (ours or theirs):
        return Likeness.SAME if shared else Likeness.UNKNOWN
    if any(word in _COMPANIONS or word.isdigit() for word in ours | theirs):
        return Likeness.OTHER
    if shared >= 2 and (not (ours and theirs) or ours | theirs <= _GENRES):
        return Likeness.EXTENDED
    if not (ours and theirs):
        return Likeness.UNKNOWN  # one of them was misread, or is a single word
    return Likeness.CHANGED if shared >= 2 and 2 * shared >= min(len(one.words), len(other.words)) else Likeness.OTHER


def _lacking(title: Title, other: Title) -> set[str]:
    """Its words that the other has neither in its title nor on its cover. A short one is found anywhere by chance."""
    return {
        word
        for word in title.words - other.words
        if len(word) < 3
        or word.isdigit()
        or not (word in other.cover or any(fuzz.ratio(word, each) >= _MISSPELT for each in other.words - title.words))
    }


def _singular(word: str) -> str:
    return word[:-1] if len(word) > 3 and word.endswith("s") and not word.endswith("ss") else word
