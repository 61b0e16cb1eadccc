"""Publications in the making: sets of files that merge as proposals come, unless they contradict one another."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field

from grouping.divisions import Division
from grouping.model import Join, Member

_FEWEST_CHAPTERS_THAT_VOUCH = 3


@dataclass(eq=False)
class Work:
    members: dict[Member, Division | None]
    named_head: Member | None = None
    contents_page: Member | None = None
    landing_page: Member | None = None
    other_formats: set[Member] = field(default_factory=set)
    reasons: list[str] = field(default_factory=list)

    @property
    def head(self) -> Member:
        return self.named_head or next(iter(self.members))

    @property
    def is_publication(self) -> bool:
        """A run of chapters is a publication even if each looks like nothing alone."""
        chapters = [member for member, each in self.members.items() if each and each.kind == "chapter"]
        vouched = sum(not member.is_web_page for member in chapters) >= _FEWEST_CHAPTERS_THAT_VOUCH
        return self.head.scope != "special" and (vouched or any(member.accepted for member in self.members))


class Works:
    def __init__(self, members: Iterable[Member]) -> None:
        self._of = {member: Work({member: None}) for member in members}

    def __iter__(self) -> Iterator[Work]:
        return iter(dict.fromkeys(self._of.values()))

    def join(self, join: Join) -> None:
        # What is joined already comes first, so that the order of a contents page outlasts later proposals.
        joined = dict.fromkeys(self._of[each] for each in join.divisions if not each.rejected)
        works = sorted(joined, key=lambda work: -len(work.members))
        members = {
            member: each or join.divisions.get(member) for work in works for member, each in work.members.items()
        }
        heads = {head for head in (join.head, *(work.named_head for work in works)) if head and not head.rejected}
        if len(works) < 2 or len(heads) > 1 or _has_twins(members):
            return
        contents_page = next((work.contents_page for work in works if work.contents_page), join.contents_page)
        reasons = [*(reason for work in works for reason in work.reasons), join.reason]
        merged = Work(members, next(iter(heads), None), contents_page, reasons=list(dict.fromkeys(reasons)))
        self._of.update(dict.fromkeys(members, merged))

    def settle_heads(self) -> None:
        """The head is the file that bears the title of the whole."""
        several = [work for work in self if len(work.members) > 1]
        listing = Counter(work.contents_page for work in several)
        for work in several:
            page = work.contents_page if listing[work.contents_page] == 1 else None
            page = page if page and len(self._of[page].members) == 1 else None
            work.named_head = work.named_head or _titled(work)
            if page and not page.rejected and (work.named_head is None or (page.accepted and work.head.is_web_page)):
                work.named_head = page
                self._add(work, page)
            elif page:
                self._beside(work, page)

    def attach(self, page: Member, namesakes: Sequence[Member]) -> None:
        """A page with the title of the one publication that it links to is its landing page, or its other format."""
        works = {self._of[each] for each in namesakes if self._of[each].head is each and self._of[each].is_publication}
        if len(works) == 1 and len(self._of[page].members) == 1:
            self._beside(works.pop(), page)

    def _beside(self, work: Work, page: Member) -> None:
        if page.accepted:
            work.named_head = work.head
            work.other_formats.add(page)
            work.reasons.append(f"{page.url} is the same work as a web page")
            self._add(work, page)
        elif page.scope == "out":
            work.landing_page = work.landing_page or page

    def _add(self, work: Work, member: Member) -> None:
        work.members[member] = None
        self._of[member] = work


def _has_twins(members: dict[Member, Division | None]) -> bool:
    """Two first chapters, covers or wholes in one format mean two works, or two editions."""
    unique = [
        (member.format, each.kind if each.opens_the_work else each.label)
        for member, each in members.items()
        if each and (each.opens_the_work or each.number is not None)
    ]
    return len(set(unique)) < len(unique)


def _titled(work: Work) -> Member | None:
    """The whole in one file, else the cover, else front matter or a first division that reads as a publication."""
    ranked = sorted(((each.order, n, member) for n, (member, each) in enumerate(work.members.items()) if each))
    if not ranked:
        return None
    first = ranked[0][2]
    division = work.members[first]
    if first.scope == "in" or (division and division.kind in ("whole", "cover")) or work.contents_page is None:
        return first
    return None
