"""What tells one issue of a serial from the next."""

import re

from catalog_match.drafting.fields import phrase, year_of
from catalog_match.drafting.model import Candidate
from catalog_match.transcription import bare
from engine.metadata.values.title_checks import names_a_periodical

_SEASON = (
    "(?:January|February|March|April|May|June|July|August|September|October|November|December|"
    "(?:Jan|Feb|Mar|Apr|Jun|Jul|Aug|Sept?|Oct|Nov|Dec)\\.?|spring|summer|fall|autumn|winter|"
    "(?:first|second|third|fourth|1st|2nd|3rd|4th) quarter|Q[1-4])"
)
_YEAR = r"(?:19|20)\d\d(?:[/–-](?:19|20)?\d\d)?"
_DAY = rf"{_SEASON}(?: \d\d?\b)?"
_DATE = rf"(?:{_DAY}(?: ?[/–-] ?{_DAY})?,? )?(?:(?:FY|CY) ?|(?:fiscal|calendar) years? )?{_YEAR}"
_NUMBERING = r"(?:volume|vol\.?|issue(?: no\.)?|number|no\.) ?#?(?:\d{1,4}|(?-i:[IVXL]{1,7}))"
_ORDINAL = r"\d{1,3}(?:st|nd|rd|th)(?= annual| biennial)"
_ONE = rf"(?:{_DATE}|{_NUMBERING}|{_ORDINAL})"
# The year of a law is part of its name.
_DESIGNATION = re.compile(
    rf"(?<![\w/-])(?<!Act of ){_ONE}(?:(?:[,;]? | ?[–-] ?| to | through ){_ONE})*(?![\w/-])", re.IGNORECASE
)
_LINKED = re.compile(r"(?i)\b(?:for|of|in|ending|ended|year|from|de|del|para)$")
_PERIODIC_KINDS = ("newsletter", "statistical release")


def looks_like_an_issue(candidate: Candidate) -> bool:
    metadata = candidate.metadata
    has_its_own_issn = metadata.issn and not (metadata.series or metadata.report_numbers or metadata.doi)
    is_periodic = candidate.has_other_issues or candidate.kind in _PERIODIC_KINDS
    return bool(is_periodic or has_its_own_issn or names_a_periodical(_whole_title(candidate)))


def designation(candidate: Candidate) -> str:
    """The issue's numbering and date, as its title gives them; or else its date."""
    metadata = candidate.metadata
    in_title = ", ".join(dict.fromkeys(_DESIGNATION.findall(_whole_title(candidate))))
    found = phrase(in_title) or phrase(metadata.date) or str(year_of(metadata) or "")
    return found[:1].upper() + found[1:]


def without_issue(title: str) -> str:
    """A mark of omission stands for a date or number, unless it opened the title or merely followed it."""

    def omitted(found: re.Match[str]) -> str:
        before, after = title[: found.start()].strip(" ("), title[found.end() :].strip(" )")
        return "..." if _LINKED.search(before) or (before and after) else ""

    shorter, count = _DESIGNATION.subn(omitted, title)
    if not count:
        return title
    shorter = bare(re.sub(r" ?\(\)", "", shorter).strip(" ,:;–—-"))
    return shorter[:1].upper() + shorter[1:] if title[:1].isupper() or title[:1].isdigit() else shorter


def _whole_title(candidate: Candidate) -> str:
    return f"{phrase(candidate.metadata.title)} : {phrase(candidate.metadata.subtitle)}"
