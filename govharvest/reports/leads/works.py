"""Gathering the citations of one report, whatever their styles."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from itertools import islice

from engine.entities.government.reports import Report
from govharvest.reports.leads.marks import Marks, contradict, marks_of_cited, shared_proof

MOST_COMPARED = 50  # under one key, and in one work; "Annual report" may be the title of thousands
_FILLED = ("title", "authors", "year", "issuer", "authority", "report_numbers", "doi", "url")


@dataclass(eq=False, slots=True)
class Work:
    marks: list[Marks] = field(default_factory=list)  # each way in which it is cited, the fullest first
    reports: list[Report] = field(default_factory=list)
    citations: list[int] = field(default_factory=list)

    def described(self) -> Report:
        """By its commonest title's fullest citation, with what only the others give."""
        if len(self.reports) == 1:
            return self.reports[0]
        titles = Counter(each.title for each in self.reports if each.title)
        ranked = sorted(self.reports, key=lambda each: -titles.get(each.title or "", 0))
        values = {name: next(filter(None, (getattr(each, name) for each in ranked)), None) for name in _FILLED}
        grounds = {kind: ground for each in ranked[::-1] for kind, ground in each.grounds}
        given = {name: value for name, value in values.items() if value}
        return replace(ranked[0], **given, grounds=tuple(grounds.items()))

    def admits(self, marks: Marks) -> bool:
        own = self.marks[:MOST_COMPARED]
        if marks.doi and any(marks.doi == each.doi for each in own):
            return True
        return any(shared_proof(marks, each) for each in own) and not any(contradict(marks, each) for each in own)


def works_of(cited: Mapping[Report, list[int]]) -> list[Work]:
    """From each distinct citation and the rows that make it. One that would fit several works stays apart."""
    alike: dict[Marks, list[Report]] = defaultdict(list)
    for report in cited:
        alike[marks_of_cited(report)].append(report)
    works: list[Work] = []
    under: dict[tuple[str, int | None], dict[Work, None]] = defaultdict(dict)
    for marks in sorted(alike, key=_fullest_first):
        keys = list(marks.lookups())
        years = (marks.year, 0) if marks.year and not marks.doi else (marks.year, None)
        near = (under.get((key, year), {}) for key in keys for year in years)
        fitting = [each for each in _distinct(near) if each.admits(marks)]
        if not (work := _joined(fitting)):
            works.append(work := Work())
        # A wrong year or number beside the right DOI must not keep other citations out.
        if not (work.marks and contradict(replace(marks, doi=None), work.marks[0])):
            work.marks.append(marks)
        work.reports += alike[marks]
        work.citations += (row for report in alike[marks] for row in cited[report])
        for key in keys:
            under[key, marks.year or 0][work] = under[key, None][work] = None
    return [each for each in works if each.marks]


def _fullest_first(marks: Marks) -> tuple[bool, ...]:
    return not marks.year, not marks.numbers, not marks.doi, not marks.titles, not marks.urls


def _distinct(groups: Iterable[dict[Work, None]]) -> dict[Work, None]:
    return {work: None for each in groups for work in islice(reversed(each), MOST_COMPARED)}


def _joined(fitting: list[Work]) -> Work | None:
    """A citation with a number and an address may show that two works are one."""
    if not fitting:
        return None
    first, *rest = fitting
    heads = [each.marks[0] for each in fitting]
    if rest and any(contradict(one, other) for one in heads for other in heads):
        return None
    for other in rest:
        first.marks += other.marks
        first.reports += other.reports
        first.citations += other.citations
        other.marks = []  # it admits nothing more
    return first
