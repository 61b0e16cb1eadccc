"""Whether two files are versions of one work, issues of one serial, or neither."""

from collections.abc import Callable
from dataclasses import dataclass

from grouping.sketches import is_full, resemblance
from grouping.versions.claims import Claims
from grouping.versions.numbers import Number
from grouping.versions.supersession import SUPERSEDED_BY, SUPERSEDES
from grouping.versions.titles import Likeness, likeness
from grouping.versions.versions import Version

VERSIONS, ISSUES = "versions", "issues"

# Shares of their runs of words. Different works on one template reach the fourth by their boilerplate alone.
_A_TRACE, _SOME, _MORE, _MUCH, _MOST, _NEARLY_ALL = 0.05, 0.15, 0.25, 0.4, 0.6, 0.8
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
    counted_on: bool  # such a statement shows that the end of their numbers counts versions
    revised_number: bool  # one number, with different revisions or changes
    recalled: bool  # the later names the days that the earlier names, as a revision history does
    marked: bool  # they state different versions, or one is a draft or has errata
    one_date: bool
    other_dates: bool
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
        counted_on=akin and (_counts_on(one, other) or _counts_on(other, one)),
        revised_number=one_number and not _any(Number.is_just, one, other),
        recalled=_recalls(one, other) or _recalls(other, one),
        marked=_are_marked(ours, theirs),
        one_date=_have_one_date(ours, theirs),
        other_dates=len({*ours.dated_like(theirs)}) == 2,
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
    together = _have_one_date(one.claims, other.claims)
    numbered_apart = bool(one.numbers and other.numbers) and not _any(Number.names_the_work_of, one, other)
    return together and numbered_apart and likeness(one.title, other.title) is not Likeness.SAME


def _kind(pair: _Pair, one: Version, other: Version) -> str | None:
    issues = {one.title.issue, other.title.issue}
    is_periodical = one.title.is_periodical and pair.other_dates and not pair.marked
    is_another_issue = is_periodical or (len(issues) == 2 and all(issues))
    if is_another_issue and not (pair.cited or (pair.one_number and pair.text >= _SOME and not is_periodical)):
        return ISSUES if pair.title is Likeness.SAME else None
    least = _least_text(pair, has_telling_title=len(one.title.words & other.title.words) >= _FEWEST_TELLING_WORDS)
    if least is not None and pair.text >= least:
        # A few words in common, such as those on a scan's cover sheet, prove nothing.
        is_measured = is_full(one.sketch) and is_full(other.sketch)
        return VERSIONS if is_measured or not least or pair.title is Likeness.SAME else None
    return ISSUES if pair.title is Likeness.SAME and pair.other_dates and pair.text >= _A_TRACE else None


def _least_text(pair: _Pair, has_telling_title: bool) -> float | None:
    """How much of their texts two files must share to be versions, given all else. None if no amount would do."""
    if pair.cited and (pair.akin_numbers or pair.title >= Likeness.CHANGED):
        return 0
    if (pair.counted_on or pair.revised_number) and not pair.one_date:
        return 0
    if pair.one_number:
        return _least_under_one_number(pair)
    if pair.one_date and (pair.other_numbers or pair.akin_numbers or pair.title is not Likeness.SAME):
        if pair.title is Likeness.SAME and pair.marked:
            return _MUCH
        return _NEARLY_ALL if pair.title >= Likeness.EXTENDED else None
    # Any two works on one template may state different versions, or be numbered 12A and 12B.
    weak, strong = pair.marked or pair.akin_numbers, pair.one_address + (pair.recalled and pair.marked)
    signs = weak + strong - pair.other_numbers
    match pair.title:
        case Likeness.SAME if pair.other_numbers:
            return _SOME if pair.marked or has_telling_title else _MUCH
        case Likeness.SAME if not (signs or pair.other_dates):
            return _MUCH  # a report's summary and its slides bear its title too
        case Likeness.SAME:
            return _by_signs(signs + has_telling_title, None, _SOME, _A_TRACE, 0)
        case Likeness.EXTENDED:
            return _by_signs(signs, _MOST, _MUCH, _MORE, _A_TRACE)
        case Likeness.CHANGED:
            return _by_signs(signs, None, None, _MOST if pair.other_dates else None, _SOME)
        case Likeness.UNKNOWN:
            return _by_signs(signs, None, _NEARLY_ALL, _MUCH, _SOME)
    return _MUCH if signs >= 3 else None


def _by_signs(signs: int, *least: float | None) -> float | None:
    """`least` is for one sign against, for none, for one, and for more."""
    return least[min(signs + 1, len(least) - 1)]


def _least_under_one_number(pair: _Pair) -> float | None:
    """A contract, a docket or a set gives one number to several works."""
    if pair.title is Likeness.SAME:
        return 0
    if pair.one_date and not pair.marked:
        return _MOST if pair.title >= Likeness.UNKNOWN else _NEARLY_ALL
    if pair.title is Likeness.OTHER:
        return _SOME if pair.marked else _MORE
    return 0 if pair.marked else _A_TRACE


def _are_marked(ours: Claims, theirs: Claims) -> bool:
    """Not where the higher version is the older: those are two works, each with a count of its own."""
    if (ours.stage, ours.errata) != (theirs.stage, theirs.errata):
        return True
    our_date, their_date = ours.dated_like(theirs)
    our_count, their_count = ours.marks.get("version"), theirs.marks.get("version")
    if our_count and their_count and our_count != their_count and our_date != their_date:
        return (our_count < their_count) == (our_date < their_date)
    return ours.marks != theirs.marks


def _have_one_date(ours: Claims, theirs: Claims) -> bool:
    our_date, their_date = ours.dated_like(theirs)
    return len(our_date) > len("2001") and our_date == their_date


def _any(test: Callable[[Number, Number], bool], one: Version, other: Version) -> bool:
    return any(test(ours, theirs) for ours in one.numbers for theirs in other.numbers)


def _counts_on(one: Version, other: Version) -> bool:
    """ "430.1C cancels 430.1B" also makes 430.1 a version of it, whatever its title was."""
    cited = (*one.cited(SUPERSEDES), *one.cited(SUPERSEDED_BY))
    return any(
        own.steps_to(named) == own.steps_to(theirs) != ()
        for own in one.numbers
        for named in cited
        for theirs in other.numbers
    )


def _recalls(later: Version, earlier: Version) -> bool:
    day, named = earlier.claims.dated, set(later.claims.mentions)
    history = [each for each in earlier.claims.mentions if each <= day]
    return later.claims.dated > day and day in named and 3 * len(named.intersection(history)) >= 2 * len(history)


def _reasons(pair: _Pair, kind: str) -> tuple[str, ...]:
    found = {
        _TITLES.get(pair.title, ""): pair.title in _TITLES,
        "they have one report number": pair.one_number,
        "their numbers differ only at the end": pair.akin_numbers and not pair.one_number,
        "one names the other as superseded": pair.cited,
        "one names another under their number as superseded": pair.counted_on and not pair.cited,
        "the later names the day of the earlier": pair.recalled and pair.marked and kind == VERSIONS,
        "they state different versions": pair.marked and kind == VERSIONS,
        "they come from one address": pair.one_address,
        "they name different issues or dates": kind == ISSUES,
        f"their first and last pages have about {pair.text:.0%} of their text in common": pair.text >= _A_TRACE,
    }
    return tuple(reason for reason, holds in found.items() if holds)
