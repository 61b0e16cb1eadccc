"""Files that follow one another with no word such as "chapter": by a count in their names or links, or by their pages.

Thirty reports do so too, so the shipped rules join these only on further signs.
"""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence

from grouping.finding.targets import wording
from grouping.model import ABSENT, LISTS_THEM, Member, Proposal, Target

_COUNTED_NAME = re.compile(r"(?P<stem>.*?) ?(?<!\d)(?P<count>\d{1,3})(?: ?of ?\d{1,3})?")
_COUNTING_NAME = re.compile(r"(?P<stem>)(?P<count>\d{1,2}) ?[^\W\d].*")
_COUNTED_LINK = re.compile(r"(?:(?P<word>[^\W\d]{3,12}) )?(?P<count>\d{1,2})(?![\d/]|[.-]\d)")
_MOST_BLANK_PAGES = 2


def continues(earlier: Member, later: Member) -> bool:
    last, first = earlier.traits.last_page, later.traits.first_page
    return last is not None and first is not None and last > 0 and 1 <= first - last <= 1 + _MOST_BLANK_PAGES


def in_folder(folder: Sequence[Member]) -> Iterator[Proposal]:
    counted: dict[str, list[tuple[int, Member]]] = defaultdict(list)
    for member in folder:
        name = member.address.stem
        if not member.address.division and (match := _COUNTED_NAME.fullmatch(name) or _COUNTING_NAME.fullmatch(name)):
            counted[match["stem"]].append((int(match["count"]), member))
    for stem, found in counted.items():
        if _counts_from_the_start([count for count, _ in found]):
            divisions = {member: member.division for _, member in sorted(found, key=lambda each: each[0])}
            yield Proposal("numbered names", divisions, "their file names count them off", stem=stem)
    for chain in _chains(folder):
        yield Proposal(
            "page numbers", {each: each.division for each in chain}, "each goes on from the last one's pages"
        )


def on_page(page: Member, targets: Sequence[Target]) -> Iterator[Proposal]:
    listed: dict[Member, str] = {}
    for target in targets:
        if not target.link.navigation and target.member.scope != ABSENT:
            listed[target.member] = listed.get(target.member) or wording(target.link)
    counted: dict[tuple[str, bool], dict[Member, int]] = defaultdict(dict)
    together = defaultdict(list)
    for member, text in listed.items():
        if match := _COUNTED_LINK.match(text):
            counted[(match["word"] or "").lower(), member.is_web_page][member] = int(match["count"])
        if not member.is_web_page:
            together[member.address.folder].append(member)
    for counts in counted.values():
        if _counts_from_the_start(list(counts.values())):
            yield _listed("numbered links", page, list(counts), listed)
    yield from (_listed("one page", page, members, listed) for members in together.values() if len(members) > 1)


def _listed(found_by: str, page: Member, members: list[Member], texts: Mapping[Member, str]) -> Proposal:
    divisions = {member: member.division for member in members}
    return Proposal(found_by, divisions, f"{page.url} {LISTS_THEM}", None, page, tuple(texts[each] for each in members))


def _counts_from_the_start(counts: list[int]) -> bool:
    return 2 <= len(counts) == len(set(counts)) and min(counts) <= 1 and max(counts) <= 1.5 * len(counts)


def _chains(folder: Sequence[Member]) -> Iterator[list[Member]]:
    """In a full folder many files end on page 12, so one is taken only if no other would do as well."""
    ending = defaultdict(list)
    for member in folder:
        for head in (None, *member.traits.running_heads):
            ending[member.traits.last_page, head].append(member)
    followers = defaultdict(list)
    for member in folder:
        lasts = range((first := member.traits.first_page or 0) - 1 - _MOST_BLANK_PAGES, first)
        for head in (*member.traits.running_heads, None):
            before = [each for last in lasts for each in ending.get((last, head), ())[:2] if continues(each, member)]
            if len(before) == 1 and before[0] is not member:
                followers[before[0]].append(member)
                break
    following = {member: after[0] for member, after in followers.items() if len(after) == 1}
    later = set(following.values())
    for member in following:
        if member not in later:
            chain = [member]
            while chain[-1] in following:
                chain.append(following[chain[-1]])
            yield chain
