"""The links between publications that stay separate entries: versions, issues, translations and successors."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

from grouping.versions.families import Family, Place, gathered, ties_among
from grouping.versions.kinship import ISSUES, VERSIONS, supersedes
from grouping.versions.ordering import precedence
from grouping.versions.supersession import SUPERSEDED_BY, SUPERSEDES
from grouping.versions.translations import translations
from grouping.versions.versions import Version

EARLIER_VERSION, LATER_VERSION, OTHER_VERSION = "earlier version", "later version", "other version"
EARLIER_ISSUE, LATER_ISSUE, TRANSLATION = "earlier issue", "later issue", "translation"
_MOST_UNDER_ONE_NUMBER = 20


@dataclass(frozen=True, slots=True)
class Link:
    kind: str  # what `to` is, or for a supersession what the publication does
    to: Version
    reasons: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class Relations:
    families: list[Family]  # of two or more
    links: dict[Version, list[Link]]


def relations_among(versions: Sequence[Version], offered: Iterable[tuple[Version, Version]] = ()) -> Relations:
    """Only neighbours are linked, so that a serial of 500 issues has 1,000 links and not 250,000."""
    ties = ties_among(versions)
    families, runs = (
        [
            each
            for each in gathered(list(dict.fromkeys(one for tie in ties for one in tie[:2])), ties, kind)
            if each.places[1:]
        ]
        for kind in (VERSIONS, ISSUES)
    )
    links: dict[Version, list[Link]] = defaultdict(list)

    def link(one: Version, other: Version, kinds: tuple[str, str], reasons: Sequence[str]) -> None:
        if not any(each.to is other for each in links[one]):
            links[one].append(Link(kinds[0], other, tuple(reasons)))
            links[other].append(Link(kinds[1], one, tuple(reasons)))

    for before, after in _neighbours(families):
        kinds = (
            (LATER_VERSION, EARLIER_VERSION)
            if after.announced or _has_replaced(before, after)
            else (OTHER_VERSION,) * 2
        )
        link(before.version, after.version, kinds, after.reasons)
    family_of = {place.version: family for family in families for place in family.places}
    for one, other in _successions(versions):
        if one not in family_of or family_of[one] is not family_of.get(other):
            link(one, other, (SUPERSEDES, SUPERSEDED_BY), ["one names the other as superseded"])
    for before, after in _neighbours(runs):
        link(before.version, after.version, (LATER_ISSUE, EARLIER_ISSUE), after.reasons)
    for (one, other), reasons in translations(versions, offered).items():
        link(one, other, (TRANSLATION, TRANSLATION), reasons)
    return Relations(families, dict(links))


def _neighbours(families: Iterable[Family]) -> Iterator[tuple[Place, Place]]:
    return (pair for family in families for pair in pairwise(family.places))


def _has_replaced(before: Place, after: Place) -> bool:
    earlier, later = before.version, after.version
    return earlier.url is not None and earlier.url == later.url and precedence(earlier, later).is_earlier


def _successions(versions: Sequence[Version]) -> Iterator[tuple[Version, Version]]:
    """The later, then the earlier. Of several that bear the cited number, the nearest in time is meant."""
    bearing = defaultdict(list)
    for version in versions:
        for code in {number.code for number in version.numbers}:
            bearing[code].append(version)
    for version in versions:
        for number in version.cited(SUPERSEDES):
            named = [
                each for each in bearing.get(number.code, ())[:_MOST_UNDER_ONE_NUMBER] if supersedes(version, each)
            ]
            yield from [(version, max(named, key=_date))] if named else ()
        for number in version.cited(SUPERSEDED_BY):
            named = [
                each for each in bearing.get(number.code, ())[:_MOST_UNDER_ONE_NUMBER] if supersedes(each, version)
            ]
            yield from [(min(named, key=_date), version)] if named else ()


def _date(version: Version) -> tuple[str, str]:
    return version.claims.dated, version.key
