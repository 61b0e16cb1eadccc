"""The committee that issues a congressional hearing or print, whose publisher is only its printer."""

import re
from collections.abc import Iterator

from engine.metadata.offers import Offer
from engine.metadata.statements.leaves import Leaves

_COMMITTEE = re.compile(
    r"(?:(?P<sub>SUBCOMMITTEE ON [A-Z ,'’-]{3,120}?) (?i:of the) )?"
    r"(?P<full>(?:PERMANENT )?(?:SELECT |SPECIAL )?COMMITTEE ON [A-Z ,'’-]{3,120}?),? "
    r"(?:UNITED STATES (?P<senate>SENATE)|(?:U\.S\. )?HOUSE OF REPRESENTATIVES)"
)


def offer_committee(leaves: Leaves) -> Iterator[Offer]:
    cover = leaves.layout.opening
    if cover.is_sparse and (found := _COMMITTEE.search(" ".join(spot.text for spot in cover.spots))):
        levels = ("United States", "Congress", "Senate" if found["senate"] else "House", found["full"], found["sub"])
        spots = [spot for spot in cover.spots if spot.text in found[0]]
        if spots:
            yield from leaves.offer("authority", ". ".join(filter(None, levels)), 1, spots)
