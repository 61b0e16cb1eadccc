"""One file for each thing that is said: its copies and other formats are set aside before parts are joined."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace

from grouping.model import Bundle, Member, Placed
from grouping.renditions import renditions

_SCOPE_PRECEDENCE = ("special", "in", "part", "out")


class Shapes:
    def __init__(self, members: Iterable[Member], bundles: Sequence[Bundle]) -> None:
        self.copies = _copies(members)  # of each file, at other addresses
        placed = {each.member.content for bundle in bundles for each in bundle.files}
        self.formats = renditions([member for member in self.copies if not member.rejected], placed)
        best = {other: member for member, others in self.formats.items() for other in others}
        self.distinct = [member for member in self.copies if member not in best]
        self.originals = {
            each.key: best.get(first, first) for first, others in self.copies.items() for each in (first, *others)
        }
        self.bundles = [replace(bundle, files=self._distinct_among(bundle.files)) for bundle in bundles]

    def _distinct_among(self, files: Iterable[Placed]) -> tuple[Placed, ...]:
        found: dict[Member, Placed] = {}
        for each in files:
            if not (member := self.originals[each.member.key]).rejected:
                found.setdefault(member, replace(each, member=member))
        return tuple(found.values())


def _copies(members: Iterable[Member]) -> dict[Member, list[Member]]:
    alike = defaultdict(list)
    for member in sorted(members, key=lambda member: member.key):
        alike[member.content].append(member)
    ranked = (sorted(each, key=_preference) for each in alike.values())
    return {first: others for first, *others in ranked}


def _preference(member: Member) -> tuple[int, bool, int]:
    return _SCOPE_PRECEDENCE.index(member.scope), member.key.startswith("file:"), len(member.key)
