"""Publications in the making: sets of files that merge as proposals come, unless they contradict one another."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field

from grouping.divisions import in_heading, slotted_in
from grouping.model import ABSENT, Bundle, Divisions, Evidence, Member, Proposal

JOINED, KNOWN, IN_CONFLICT = "joined", "joined already", "in conflict"
_FEWEST_CHAPTERS_THAT_VOUCH = 3


@dataclass(eq=False, slots=True)
class Work:
    members: Divisions
    named_head: Member | None = None
    contents_page: Member | None = None
    landing_page: Member | None = None
    other_formats: set[Member] = field(default_factory=set)
    left_out: Divisions = field(default_factory=dict)  # proposed for it, and absent, rejected or put elsewhere
    reasons: list[str] = field(default_factory=list)
    evidence: list[Evidence] = field(default_factory=list)
    bundle: Bundle | None = None

    @property
    def head(self) -> Member:
        return self.named_head or next(iter(self.members))

    @property
    def is_publication(self) -> bool:
        """A run of chapters is a publication even if each looks like nothing alone."""
        chapters = [member for member, each in self.members.items() if each and each.kind == "chapter"]
        vouched = sum(not member.is_web_page for member in chapters) >= _FEWEST_CHAPTERS_THAT_VOUCH
        return self.head.scope != "special" and (vouched or any(member.accepted for member in self.members))

    def may_take(self, other: "Work") -> bool:
        return not (self.bundle and other.bundle) or self.bundle is other.bundle


class Works:
    def __init__(self, members: Iterable[Member], bundles: Iterable[Bundle]) -> None:
        self._of = {member: Work({member: None}) for member in members}
        for bundle in bundles:
            if files := [each for each in bundle.files if each.member in self._of]:
                work = Work({each.member: in_heading(each.label or "") for each in files}, bundle=bundle)
                work.named_head = next((each.member for each in files if each.role == "head"), None)
                work.other_formats = {each.member for each in files if each.role == "format"}
                work.reasons.append(bundle.reason)
                self._of.update(dict.fromkeys(work.members, work))

    def __iter__(self) -> Iterator[Work]:
        return iter(dict.fromkeys(self._of.values()))

    def join(self, proposal: Proposal, evidence: Evidence) -> str:
        # What is joined already comes first, so that the order of a contents page outlasts later proposals.
        proposed = dict.fromkeys(self._of[each] for each in proposal.divisions if not each.rejected)
        works = sorted(proposed, key=lambda work: -len(work.members))
        if len(works) == 1 and not works[0].bundle and not any(each.rejected for each in proposal.divisions):
            return KNOWN
        decided = next((work for work in works if work.bundle), None)
        works = [work for work in works if not decided or decided.may_take(work)]
        members = _in_order(works, proposal)
        heads = {head for head in (proposal.head, *(work.named_head for work in works)) if head in members}
        if not works or (len(works) > 1 and (len(heads) > 1 or _has_twins(members, works, proposal))):
            return IN_CONFLICT
        work, *others = works
        for other in others:
            self._absorb(work, other)
        left_out = {member: each for member, each in proposal.divisions.items() if member not in members}
        if others or any(member.scope == ABSENT and member not in work.left_out for member in left_out):
            work.members, work.named_head = members, work.named_head or next(iter(heads), None)
            work.contents_page = work.contents_page or proposal.contents_page
            work.reasons.append(proposal.reason)
            work.evidence.append(evidence)
        if work.bundle:  # the rules join nothing there, but the page still lists it
            work.contents_page = work.contents_page or proposal.contents_page
        work.left_out |= left_out
        return JOINED if others else KNOWN if len(proposed) == 1 else IN_CONFLICT

    def settle_heads(self) -> None:
        """The head is the file that bears the title of the whole."""
        several = [work for work in self if len(work.members) > 1]
        listing = Counter(work.contents_page for work in several)
        for work in several:
            page = work.contents_page if listing[work.contents_page] == 1 else None
            page = page if page and len(self._of[page].members) == 1 and work.may_take(self._of[page]) else None
            work.named_head = work.named_head or _titled(work)
            may_yield = work.head.is_web_page and not work.bundle
            if page and not page.rejected and (work.named_head is None or (page.accepted and may_yield)):
                work.named_head = page
                self._absorb(work, self._of[page])
            elif page:
                self._beside(work, page)

    def attach(self, page: Member, namesakes: Sequence[Member]) -> None:
        """A page or web book with the title of one publication is its landing page, or its other format."""
        works = {self._of[each] for each in namesakes if self._of[each].head is each and self._of[each].is_publication}
        own = self._of[page]
        if len(works) == 1 and own not in works and own.head is page and all(each.is_web_page for each in own.members):
            self._beside(works.pop(), page)

    def _beside(self, work: Work, page: Member) -> None:
        own = self._of[page]
        if own.is_publication and work.may_take(own):
            work.named_head = work.head
            work.other_formats.add(page)
            work.reasons.append(f"{page.url} is the same work as a web page")
            self._absorb(work, own)
        elif page.scope == "out" and not own.is_publication:
            work.landing_page = work.landing_page or page

    def _absorb(self, work: Work, other: Work) -> None:
        work.members |= other.members
        work.other_formats |= other.other_formats
        work.left_out |= other.left_out
        work.reasons += other.reasons
        work.evidence += other.evidence
        work.named_head = work.named_head or other.named_head
        work.contents_page = work.contents_page or other.contents_page
        work.bundle = work.bundle or other.bundle
        self._of.update(dict.fromkeys(other.members, work))


def _in_order(works: Sequence[Work], proposal: Proposal) -> Divisions:
    """The largest set keeps its order."""
    given = [
        [(member, each or proposal.divisions.get(member)) for member, each in work.members.items()] for work in works
    ]
    if not given or len(given[0]) == 1:
        return dict(each for members in given for each in members)
    return dict(slotted_in(given[0], (each for members in given[1:] for each in members)))


def _has_twins(members: Divisions, works: Sequence[Work], proposal: Proposal) -> bool:
    """Two first chapters or covers in one format mean two works, unless the rules have seen both and let that pass."""
    first_with: dict[tuple[str, str], tuple[Work, Member]] = {}
    for work in works:
        for member in work.members:
            if (division := members[member]) and division.place:
                holder, twin = first_with.setdefault((member.format, division.place), (work, member))
                if holder is not work and not (member in proposal.divisions and twin in proposal.divisions):
                    return True
    return False


def _titled(work: Work) -> Member | None:
    """The whole in one file, else the cover, else the first volume or file that bears its title."""
    ranked = sorted(((each.order, n, member) for n, (member, each) in enumerate(work.members.items()) if each))
    opening = next(iter(work.members))
    first = ranked[0][2] if ranked else opening
    division = work.members[first]
    if division and division.kind in ("whole", "cover"):
        return first
    if opening.scope == "in" and work.members[opening] is None:
        return opening
    volumes = (member for _, _, member in ranked if (each := work.members[member]) and each.kind == "volume")
    if (titled := next(volumes, first)).scope == "in":
        return titled
    page = work.contents_page
    if first.scope == "in" or page is None:
        return first
    names = {*page.names, *(head for each in work.members if each is not first for head in each.traits.running_heads)}
    return first if division and division.kind == "contents" and first.names & names else None
