"""Recognising a thesis's title page, and reading its fields."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import takewhile

from engine.metadata.layout import Sheet, Spot
from engine.metadata.offers import Value
from engine.metadata.theses.advisors import find_advisor
from engine.metadata.theses.authors import find_authors
from engine.metadata.theses.degrees import find_degree, find_program
from engine.metadata.theses.institutions import find_institution
from engine.metadata.theses.lines import Cue, Finding, Passage, read_cues
from engine.metadata.theses.roles import Role
from engine.metadata.theses.titles import find_title
from engine.metadata.theses.years import find_date
from engine.metadata.vocabulary import squeezed

_MOST_LINES = 60
_MOST_BEFORE_STATEMENT = 700  # characters
_NEXT_PART = re.compile(r"(?:abstract|resumen|(?:table of )?contents|acknowledge?ments?|introduction)[.:]?", re.I)
_DERIVED = re.compile(r"(?:based (?:up)?on|adapted from|(?:portion|part|version) of|also)\s(?:an?|the)?\s?$", re.I)
_SUBMITTED = re.compile("submitted|presented", re.IGNORECASE)
_STATEMENTS = (Role.KIND, Role.REQUIREMENT)


@dataclass(frozen=True)
class TitlePage:
    findings: dict[str, Finding[Value]]  # by field
    subtitle: str
    authors: tuple[str, ...]
    advisor: Finding[str] | None
    marks: int  # how many of the marks of a thesis it bears


def head(sheet: Sheet) -> list[Spot]:
    """A format without pages runs its title page into what follows."""
    spots = sheet.spots[:_MOST_LINES]
    return [*spots[:3], *takewhile(lambda spot: not _NEXT_PART.fullmatch(spot.text), spots[3:])]


def read_title_page(spots: Sequence[Spot]) -> TitlePage | None:
    cues = read_cues(spots)
    if not _states_a_thesis(cues):
        return None
    authors = find_authors(cues)
    names = authors.value if authors else ()
    byline = [cue for cue in cues if authors and (cue in authors.cues or _repeats(cue, names[0]))]
    title, subtitle = find_title(cues, [*byline, *_campus(cues)], byline) or (None, "")
    apart = [*(title.cues if title else ()), *_earlier_degrees(cues, byline)]
    rest = [cue for cue in cues if cue not in apart and (cue not in byline or cue.role is not Role.FREE)]
    passage = Passage(rest)
    degree, degree_end = find_degree(passage) or (None, None)
    institution = find_institution(passage)
    roles = {cue.role for cue in cues}
    marks = sum(map(bool, (Role.KIND in roles, Role.REQUIREMENT in roles, degree, institution, authors)))
    is_called_one = any(
        cue.role is Role.KIND and re.search("(?i)thesis|tesi|sertaci|sertati", cue.mended) for cue in cues
    )
    if marks < 3 or not (is_called_one or (degree and (authors or _SUBMITTED.search(passage.text)))):
        return None
    findings: dict[str, Finding[Value] | None] = {
        "title": title,
        "authors": authors,
        "degree": degree,
        "program": find_program(passage, degree_end),
        "institution": institution,
        "date": find_date(rest),
    }
    found = {field: finding for field, finding in findings.items() if finding}
    return TitlePage(found, subtitle, names, find_advisor(rest, names), marks)


def _campus(cues: Sequence[Cue]) -> Sequence[Cue]:
    """The lines into which a university's name runs on, such as a town that could pass for the start of the title."""
    named = find_institution(Passage(cues))
    return named.cues[1:] if named and named.cues[0].role is Role.BODY else ()


def _repeats(cue: Cue, name: str) -> bool:
    """A name may stand under the title, and again where the author signs."""
    return cue.role is Role.FREE and squeezed(cue.printed.partition(",")[0]) == squeezed(name.partition(",")[0])


def _states_a_thesis(cues: Sequence[Cue]) -> bool:
    """A set phrase starts a line near the top. A report that was drawn from a thesis, or cites one, is not one."""
    before = list(takewhile(lambda cue: cue.role not in _STATEMENTS, cues))
    if len(before) == len(cues) or (before and _DERIVED.search(before[-1].mended + " ")):
        return False
    return sum(len(cue.printed) for cue in before if cue.role is Role.FREE) <= _MOST_BEFORE_STATEMENT


def _earlier_degrees(cues: Sequence[Cue], byline: Sequence[Cue]) -> list[Cue]:
    """They may take several lines each, between the author's name and the next set phrase."""
    marked = [cue for cue in cues if cue.role is Role.EARLIER_DEGREE]
    below = cues[cues.index(byline[0]) + 1 :] if byline else []
    between = list(takewhile(lambda cue: cue.role not in _STATEMENTS, below))
    starts = (index for index, cue in enumerate(between) if _names_a_degree(cue))
    start = next(starts, None) if len(between) < len(below) else None
    if start is None:
        return marked
    if any(cue.role is Role.EARLIER_DEGREE for cue in between):  # the first may be past recognising
        start = next((index for index, cue in enumerate(between[:start]) if cue.role is not Role.DATE), start)
    listed = takewhile(lambda cue: not re.match(r"(?i)(?:the )?(?:department|dept)", cue.mended), between[start:])
    return [*marked, *listed]


def _names_a_degree(cue: Cue) -> bool:
    return cue.role in (Role.EARLIER_DEGREE, Role.DEGREE) or bool(
        re.match(r"[ABMS][.,] ?[A-Z][a-z]{0,3}\.", cue.printed)
    )
