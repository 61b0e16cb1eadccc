"""Which of two versions came first: by what they say, then by the dates of their files, then by their content."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations
from typing import Any

from grouping.versions.kinship import supersedes
from grouping.versions.versions import Version

_MOST_SET_AGAINST_EACH_OTHER = 40


@dataclass(frozen=True, slots=True)
class Precedence:
    is_earlier: bool
    reason: str
    stated: bool  # by the documents, for a reader to see


def in_order(versions: Sequence[Version]) -> list[Version]:
    """Not every two can be told apart by the same sign, so each is ranked by how many of the others it follows."""
    dated = sorted(versions, key=lambda each: (each.claims.dated, each.claims.file_dates, each.sha256))
    if len(dated) > _MOST_SET_AGAINST_EACH_OTHER:
        return sorted(
            dated, key=lambda each: (each.claims.dated, each.title.issue, [one.rank for one in each.numbers[:1]])
        )
    follows = dict.fromkeys(dated, 0)
    for one, other in combinations(dated, 2):
        follows[other if precedence(one, other).is_earlier else one] += 1
    return sorted(dated, key=follows.__getitem__)


def precedence(one: Version, other: Version) -> Precedence:
    for signs, stated in ((_statements, True), (_circumstances, False)):
        for ours, theirs, reason in signs(one, other):
            if ours != theirs:
                return Precedence(ours < theirs, reason, stated)
    return Precedence(one.sha256 < other.sha256, "nothing tells which is the later", stated=False)


def _statements(one: Version, other: Version) -> Iterator[tuple[Any, Any, str]]:
    ours, theirs = one.claims, other.claims
    yield supersedes(one, other), supersedes(other, one), "the earlier is named as superseded"
    akin = [(a, b) for a in one.numbers for b in other.numbers if a.is_akin_to(b)][:1]
    yield from ((a.step, b.step, "its number is the later") for a, b in akin)
    # Revisions and changes are counted afresh under a new number, and changes under a new revision.
    for kind in (
        "version",
        "edition",
        *(("revision", "change") if akin or not (one.numbers and other.numbers) else ()),
    ):
        if kind in ours.marks and kind in theirs.marks:
            yield ours.marks[kind], theirs.marks[kind], f"its {kind} is the later"
        elif kind in ours.marks or kind in theirs.marks:
            break
    dates = ours.dated_like(theirs)
    if akin and len(dates[0]) <= len("2001"):  # a year alone may be that of any line on the cover
        yield ours.marks.get("change", ()), theirs.marks.get("change", ()), "its change is the later"
    yield *dates, "its date is the later"
    if one.title.issue and other.title.issue:
        yield one.title.issue, other.title.issue, "its issue is the later"
    yield from ((a.rank, b.rank, "its number is the later") for a, b in akin)
    for kind in ("version", "edition", "revision", "change"):
        yield ours.marks.get(kind, ()), theirs.marks.get(kind, ()), f"its {kind} is the later"
    yield ours.stage, theirs.stage, "it follows a draft"
    yield ours.errata, theirs.errata, "it has errata"


def _circumstances(one: Version, other: Version) -> Iterator[tuple[Any, Any, str]]:
    ours, theirs = one.claims, other.claims
    if ours.file_dates and theirs.file_dates:
        yield ours.file_dates, theirs.file_dates, "by its properties, its file is the later"
    # Files that were copied together have the times of that copying.
    if one.modified and other.modified and abs(one.modified - other.modified).days >= 1:
        yield one.modified, other.modified, "its file is the later"
    yield ours.mentions[-1:], theirs.mentions[-1:], "it names a later day"
    yield one.named, other.named, "it was named second, and nothing else tells"
    if one.modified and other.modified:
        yield one.modified, other.modified, "its file is the later"
