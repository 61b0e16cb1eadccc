"""Two editions or languages of one work that lie side by side, chapter for chapter."""

from collections import defaultdict
from collections.abc import Callable, Hashable

from grouping.model import Divisions, Member, repeated_labels

_SIGNS: tuple[Callable[[Member], Hashable], ...] = (
    lambda member: member.address.variant,
    lambda member: (member.address.folder, member.address.variant),
    lambda member: member.address.stem,
    lambda member: member.language,
)


def tracks(divisions: Divisions) -> list[Divisions]:
    """Parted by the first sign under which no division comes twice. If none does, or none would help, all in one."""
    for sign in _SIGNS if repeated_labels(divisions) else ():
        parted: dict[Hashable, Divisions] = defaultdict(dict)
        for member, division in divisions.items():
            parted[sign(member)][member] = division
        is_clean = not any(repeated_labels(each) for each in parted.values())
        if is_clean and sum(len(each) for each in parted.values() if len(each) > 1) >= 0.8 * len(divisions):
            return list(parted.values())
    return [divisions]
