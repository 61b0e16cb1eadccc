"""Whether two files are versions of one work, issues of one serial, or neither."""

from collections.abc import Callable
from dataclasses import dataclass

from grouping.sketches import is_full, resemblance
from grouping.versions.claims import FINAL
from grouping.versions.numbers import Number
from grouping.versions.supersession import SUPERSEDED_BY, SUPERSEDES
from grouping.versions.titles import Likeness, likeness
from grouping.versions.versions import Version

VERSIONS, ISSUES = "versions", "issues"

# Shares of their runs of words. Different works on one template reach the third by their boilerplate alone.
_A_TRACE, _SOME, _MUCH, _NEARLY_ALL = 0.05, 0.15, 0.45, 0.8
_FEWEST_TELLING_WORDS = 4
_TITLES = {
    Likeness.SAME: "they have one title",
    Likeness.EXTENDED: "their titles are nearly the same",
    Likeness.CHANGED: "their titles share most words",
}


@dataclass(frozen=True, slots=True)
class Kinship:
    kind: str
    strength: float
    reasons: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class _Pair:
    title: Likeness
    text: float
    one_number: bool
    akin_numbers: bool
    other_numbers: bool  # both have numbers, and those have nothing to do with each other
    cited: bool  # one says that it supersedes the other, or the reverse
    recalled: bool  # the later names the day of the earlier, as a revision history does
    marked: bool  # they state different versions, or one is a draft
    one_date: bool
    one_address: bool


def kinship(one: Version, other: Version) -> Kinship | None:
    title = likeness(one.title, other.title)
    one_number, akin = _any(Number.names_the_work_of, one, other), _any(Number.is_akin_to, one, other)
    if title is Likeness.OTHER and not (one_number or akin):
        return None
    ours, theirs = one.claims, other.claims
    pair = _Pair(
        title,
        text=resemblance(one.sketch, other.sketch),
        one_number=one_number,
        akin_numbers=akin,
        other_numbers=bool(one.numbers and other.numbers) and not (one_number or akin),
        cited=supersedes(one, other) or supersedes(other, one),
        recalled=_recalls(one, other) or _recalls(other, one),
        marked=ours.marks != theirs.marks or (ours.stage < FINAL) != (theirs.stage < FINAL),
        one_date=len(ours.dated) > 4 and ours.dated == theirs.dated,
        one_address=one.url is not None and one.url == other.url,
    )
    if ours.language and theirs.language and ours.language != theirs.language and pair.text < _SOME:
        return None
    kind = _kind(pair, one, other)
    return Kinship(kind, title + pair.text + 2 * (one_number + pair.cited), _reasons(pair, kind)) if kind else None


def supersedes(later: Version, earlier: Version) -> bool:
    """Whether either says so, by the other's number. A draft that names its own number says nothing of which."""
    if _any(Number.is_just, later, earlier):
        return False
    named = ((later.cited(SUPERSEDES), earlier), (earlier.cited(SUPERSEDED_BY), later))
    return any(cited.is_just(own) for numbers, version in named for cited in numbers for own in version.numbers)


def are_companions(one: Version, other: Version) -> bool:
    """Issued together under different numbers and titles: no chain of likenesses may make them one."""
    together = len(one.claims.dated) > 4 and one.claims.dated == other.claims.dated
    numbered_apart = bool(one.numbers and other.numbers) and not _any(Number.names_the_work_of, one, other)
    return together and numbered_apart and likeness(one.title, other.title) is not Likeness.SAME


def _kind(pair: _Pair, one: Version, other: Version) -> str | None:
    is_another_issue = bool(one.title.issue and other.title.issue) and one.title.issue != other.title.issue
    if is_another_issue and not (pair.cited or (pair.one_number and pair.text >= _SOME)):
        return ISSUES if pair.title is Likeness.SAME else None
    has_text = is_full(one.sketch) and is_full(other.sketch)
    if _are_versions(pair, has_text, len(one.title.words & other.title.words) >= _FEWEST_TELLING_WORDS):
        return VERSIONS
    dates = {one.claims.dated, other.claims.dated} - {""}
    return ISSUES if pair.title is Likeness.SAME and len(dates) == 2 and pair.text >= _A_TRACE else None


def _are_versions(pair: _Pair, has_text: bool, has_telling_title: bool) -> bool:
    stated = pair.cited or pair.recalled
    if pair.one_number:
        # A contract, a docket or a set gives one number to several works.
        return pair.title >= Likeness.EXTENDED or (not pair.one_date and pair.text >= _least_under_one_number(pair))
    if pair.one_date and (pair.other_numbers or pair.akin_numbers):
        return pair.title is Likeness.SAME and pair.text >= _NEARLY_ALL
    if pair.cited:
        return pair.akin_numbers or pair.title >= Likeness.CHANGED
    match pair.title:
        case Likeness.SAME if pair.akin_numbers or pair.marked or stated:
            return has_telling_title or not pair.other_numbers or pair.text >= _SOME
        case Likeness.SAME:
            is_rewritten = has_telling_title and not pair.other_numbers
            return pair.text >= (_SOME if is_rewritten else _MUCH) and (has_text or not pair.other_numbers)
        case Likeness.EXTENDED:
            signs = (pair.marked and not pair.other_numbers) + pair.akin_numbers + stated + pair.one_address
            return has_text and not (pair.one_date and pair.text < _NEARLY_ALL) and pair.text >= _least_with(signs)
        case Likeness.CHANGED:
            signs = pair.marked + pair.akin_numbers + stated + pair.one_address
            return signs >= 2 and not (pair.other_numbers or pair.one_date) and pair.text >= _SOME
        case Likeness.UNKNOWN:
            return has_text and not pair.other_numbers and pair.text >= (_MUCH if pair.marked else _NEARLY_ALL)
    return False


def _least_under_one_number(pair: _Pair) -> float:
    if pair.title is Likeness.OTHER:
        return _SOME if pair.marked or pair.cited else _MUCH
    return 0 if pair.marked or pair.cited else _A_TRACE


def _least_with(signs: int) -> float:
    return (_MUCH + 0.15, _SOME, _A_TRACE, 0, 0)[signs]


def _any(test: Callable[[Number, Number], bool], one: Version, other: Version) -> bool:
    return any(test(ours, theirs) for ours in one.numbers for theirs in other.numbers)


def _recalls(later: Version, earlier: Version) -> bool:
    return later.claims.dated > earlier.claims.dated and earlier.claims.dated in later.claims.mentions


def _reasons(pair: _Pair, kind: str) -> tuple[str, ...]:
    found = {
        _TITLES.get(pair.title, ""): pair.title in _TITLES,
        "they have one report number": pair.one_number,
        "their numbers differ only at the end": pair.akin_numbers and not pair.one_number,
        "one names the other as superseded": pair.cited,
        "the later names the day of the earlier": pair.recalled and kind == VERSIONS,
        "they state different versions": pair.marked and kind == VERSIONS,
        "they come from one address": pair.one_address,
        "they name different issues or dates": kind == ISSUES,
        f"their texts have about {pair.text:.0%} in common": pair.text >= _A_TRACE,
    }
    return tuple(reason for reason, holds in found.items() if holds)
