"""A book made of web pages that lead to one another by "next" links."""

import re
from collections.abc import Iterator, Mapping, Sequence

from grouping.divisions import in_address
from grouping.model import Join, Member, Target

_NEXT = re.compile(r"\W*(?:next|siguiente)(?: (?:page|chapter|section|p[aá]gina|cap[ií]tulo)\b|:|\W*$)", re.IGNORECASE)
_LEAST_SHARE_OF_PARTS = 0.25


def next_page(page: Member, targets: Sequence[Target]) -> Member | None:
    for target in targets:
        if target.member.is_web_page and ("next" in target.link.rel.split() or _NEXT.match(target.link.text)):
            return target.member if in_address(target.member.key).folder == in_address(page.key).folder else None
    return None


def joins(following: Mapping[Member, Member]) -> Iterator[Join]:
    followers = set(following.values())
    seen: set[Member] = set()
    for first in (page for page in following if page not in followers):
        chain = [first]
        while (page := following.get(chain[-1])) and page not in seen:
            seen.add(page)
            chain.append(page)
        # Blog posts, result lists and a newsletter's issues are chained too, but do not read as parts.
        parts = sum(page.scope == "part" or page.traits.division is not None for page in chain)
        if len(chain) >= 2 and parts >= max(1, _LEAST_SHARE_OF_PARTS * len(chain)):
            divisions = {page: page.traits.division for page in chain}
            yield Join(divisions, f'{len(chain)} pages lead to one another by "next" links', head=first)
