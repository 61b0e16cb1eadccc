"""Gathering the rules' proposals into publications."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence

from rapidfuzz import fuzz

from grouping import contents_pages, neighbours
from grouping.model import Group, Join, Member, Placed, References, Target
from grouping.renditions import renditions
from grouping.traits import folded
from grouping.web_books import WebBooks
from grouping.works import Work, Works

_SCOPE_PRECEDENCE = ("special", "in", "part", "out")
_SAME_TITLE = 95


def assemble(members: Iterable[Member], references: References) -> list[Group]:
    """The publications among these files. `references` gives a web page's links, and is asked once for each page.

    A file is in one group at most. The order in which the files come makes no difference.
    """
    copies = _copies(members)
    formats = renditions([member for member in copies if not member.rejected])
    best = {other: member for member, others in formats.items() for other in others}
    distinct = [member for member in copies if member not in best]
    originals = {each.key: best.get(first, first) for first, others in copies.items() for each in (first, *others)}
    listed: list[Join] = []
    books = WebBooks()
    namesakes: dict[Member, list[Member]] = {}
    for page in (member for member in copies if member.is_web_page):
        links = ((originals.get(link.key), link) for link in references(page))
        targets = [Target(member, link) for member, link in links if member and member is not page]
        listed += contents_pages.joins(page, targets)
        books.see(page, targets)
        if same := _namesakes(page, targets):
            namesakes[page] = same

    works = Works(distinct)
    # The longest lists go first: a page that cites two chapters knows less than the contents page.
    listed.sort(key=lambda join: -len(join.divisions))
    for join in (*contents_pages.without_shared_files(listed), *books.joins(), *neighbours.joins(distinct)):
        works.join(join)
    works.settle_heads()
    for page, files in namesakes.items():
        works.attach(page, files)
    return [_group(work, copies, formats) for work in works if work.is_publication]


def _copies(members: Iterable[Member]) -> dict[Member, list[Member]]:
    """Each distinct file, with its copies at other addresses."""
    alike = defaultdict(list)
    for member in sorted(members, key=lambda member: member.key):
        alike[member.content].append(member)
    ranked = (sorted(each, key=_preference) for each in alike.values())
    return {first: others for first, *others in ranked}


def _preference(member: Member) -> tuple[int, bool, int]:
    return _SCOPE_PRECEDENCE.index(member.scope), member.key.startswith("file:"), len(member.key)


def _namesakes(page: Member, targets: Sequence[Target]) -> list[Member]:
    """The documents that a page links to, and whose title it bears."""
    documents = dict.fromkeys(each.member for each in targets if not (each.member.is_web_page or each.link.navigation))
    # A file that was not read may have its title from this very page, and cannot be shown to be the page's text.
    known = (each for each in documents if not (each.traits.unread and page.accepted))
    return [each for each in known if each.title and page.title and _same_title(each.title, page.title)]


def _same_title(one: str, other: str) -> bool:
    one, other = folded(one), folded(other)
    numbers = [[word for word in title.split() if word.isdigit()] for title in (one, other)]
    return numbers[0] == numbers[1] and fuzz.ratio(one, other) >= _SAME_TITLE


def _group(work: Work, copies: Mapping[Member, Sequence[Member]], formats: Mapping[Member, Sequence[Member]]) -> Group:
    own = list(_placed(work))
    rendered = [
        Placed(other, "part" if each.role == "part" else "format", each.label)
        for each in own
        for other in formats.get(each.member, ())
    ]
    placed = own + rendered
    others = [Placed(copy, "copy", each.label) for each in placed for copy in copies[each.member]]
    reasons = list(work.reasons)
    if rendered:
        reasons.append("the same work is offered in more than one format")
    reasons += [
        f"{each.url} is left out until a person has looked at it" for each in work.members if each.scope == "special"
    ]
    if others:
        reasons.append("the same content is at more than one address")
    return Group((*placed, *others), work.landing_page, tuple(reasons))


def _placed(work: Work) -> Iterator[Placed]:
    for member in sorted(work.members, key=lambda member: member is not work.head):
        division = work.members[member]
        role = "head" if member is work.head else "format" if member in work.other_formats else "part"
        if member.scope != "special":
            yield Placed(member, role, division.label if division else None)
