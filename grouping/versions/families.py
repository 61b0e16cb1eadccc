"""Families of versions, and runs of a serial's issues."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

from grouping.versions.candidates import candidate_pairs
from grouping.versions.kinship import VERSIONS, Kinship, are_companions, kinship
from grouping.versions.ordering import in_order, precedence
from grouping.versions.versions import Version

Tie = tuple[Version, Version, Kinship]
_MOST_CHECKED = 10  # of each family's members, before two are joined


@dataclass(frozen=True, slots=True)
class Place:
    version: Version
    order: int  # from 1; identical files share one
    reasons: tuple[str, ...] = ()
    announced: bool = False  # it states a later version or date than the one before it


@dataclass(frozen=True, slots=True)
class Family:
    places: tuple[Place, ...]  # the earliest first

    @property
    def id(self) -> str:
        return f"family-{self.places[0].version.sha256[:12]}"


def families(versions: Sequence[Version]) -> list[Family]:
    """Each is in exactly one. The order in which they come makes no difference."""
    identical = defaultdict(list)
    for each in sorted(versions, key=lambda each: (each.sha256, each.key)):
        identical[each.sha256].append(each)
    distinct = [first for first, *_ in identical.values()]
    return [
        Family(tuple(each for place in family.places for each in _with_copies(place, identical[place.version.sha256])))
        for family in gathered(distinct, ties_among(distinct), VERSIONS)
    ]


def ties_among(versions: Sequence[Version]) -> list[Tie]:
    """The strongest first."""
    ties = [(one, other, found) for one, other in candidate_pairs(versions) if (found := kinship(one, other))]
    return sorted(ties, key=lambda tie: -tie[2].strength)


def gathered(versions: Sequence[Version], ties: Sequence[Tie], kind: str) -> list[Family]:
    """By the ties of one kind."""
    with_kin = {each: [each] for each in versions}
    reasons: dict[Version, tuple[str, ...]] = {}
    for one, other, found in ties:
        larger, smaller = sorted((with_kin[one], with_kin[other]), key=len, reverse=True)
        if found.kind == kind and larger is not smaller and not _would_mix_works(larger, smaller):
            larger += smaller
            with_kin.update(dict.fromkeys(smaller, larger))
            reasons.setdefault(one, found.reasons)
            reasons.setdefault(other, found.reasons)
    return [Family(tuple(_places(kin, reasons))) for each, kin in with_kin.items() if kin[0] is each]


def _would_mix_works(ours: Sequence[Version], theirs: Sequence[Version]) -> bool:
    return any(are_companions(one, other) for one in ours[:_MOST_CHECKED] for other in theirs[:_MOST_CHECKED])


def _places(kin: Sequence[Version], reasons: dict[Version, tuple[str, ...]]) -> Iterator[Place]:
    ordered = in_order(kin)
    yield Place(ordered[0], 1, reasons.get(ordered[0], ()))
    for order, (before, version) in enumerate(pairwise(ordered), start=2):
        step = precedence(before, version)
        why = step.reason if step.is_earlier else "the signs of its order disagree"
        yield Place(version, order, (*reasons[version], why), step.stated)


def _with_copies(place: Place, identical: Sequence[Version]) -> Iterator[Place]:
    reasons = (*place.reasons, *["another of the files has the same bytes"] * (len(identical) > 1))
    return (Place(each, place.order, reasons, place.announced) for each in identical)
