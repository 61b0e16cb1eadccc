"""A page that lists a work's divisions: "Cover", "Chapter 1", "Chapter 2", "Appendix A"."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import pairwise

from grouping.divisions import OPENERS, Division, in_heading
from grouping.finding.targets import named_in, wording
from grouping.finding.tracks import tracks
from grouping.model import ABSENT, LISTS_THEM, Divisions, Member, Proposal, Target, repeated_labels
from grouping.traits import folded

_COUNTED = re.compile(r"(\d\d?)(?:\.0?)? +(?:- )?[^\W\d]")


@dataclass(frozen=True, slots=True)
class _Item:
    member: Member
    title: str  # of the work, where the link gives it
    division: Division | None
    text: str


@dataclass
class _Run:
    """Links in a row that may belong to one work."""

    lead: Member | None = None  # a publication that is linked just before its divisions
    divisions: Divisions = field(default_factory=dict)
    title: str = ""
    link_texts: list[str] = field(default_factory=list)
    labels: set[str] = field(default_factory=set)
    kinds: set[str] = field(default_factory=set)
    running_heads: set[str] = field(default_factory=set)  # of its chapters
    last_number: int = 0

    @property
    def named(self) -> list[Division]:
        return [division for division in self.divisions.values() if division]

    @property
    def has_opening(self) -> bool:
        return not self.kinds.isdisjoint(OPENERS)

    def add(self, item: _Item, division: Division | None) -> None:
        self.divisions[item.member], self.title = division, self.title or item.title
        self.link_texts.append(item.text)
        if division:
            self.labels.add(division.label)
            self.kinds.add(division.kind)
            self.last_number = division.number or self.last_number
            self.running_heads.update(item.member.traits.running_heads if division.kind == "chapter" else ())

    def starts_again_at(self, title: str, division: Division, is_last: bool) -> bool:
        if title and self.title and title != self.title:
            return True
        if division.kind in ("cover", "contents") and self.last_number:
            return self.has_opening or not is_last  # a list in the order of the alphabet has its contents last
        return division.label in self.labels or (division.kind == "whole" and "whole" in self.kinds)

    def counts_on_to(self, item: _Item) -> Division | None:
        """After a cover, "1. Tides" and "2.0 Buoys" are chapters."""
        if self.has_opening and (counted := _COUNTED.match(item.text)) and int(counted[1]) == self.last_number + 1:
            return in_heading(f"chapter {counted[1]}") if _lies_beside(item.member, self) else None
        return None


def proposals(page: Member, targets: Sequence[Target]) -> Iterator[Proposal]:
    # A work that is offered both as web pages and as PDF files has two lists, often interleaved.
    items = _items([each for each in targets if not each.link.navigation])
    documents, web_pages = (
        [
            run
            for track in _tracks([each for each in items if each.member.is_web_page == wanted])
            for run in _runs(track)
        ]
        for wanted in (False, True)
    )
    if len(documents) == len(web_pages) == 1 and _is_offered_twice(documents[0], web_pages[0]):
        documents[0].divisions |= web_pages[0].divisions
        documents[0].link_texts += web_pages.pop().link_texts
    return filter(None, (_proposal(page, run) for run in (*documents, *web_pages)))


def _items(targets: Sequence[Target]) -> list[_Item]:
    items: dict[Member, _Item] = {}
    for target in targets:
        if target.member not in items or not items[target.member].division:
            title, division = named_in(target.link)
            items[target.member] = _Item(target.member, folded(title), division, wording(target.link))
    return list(items.values())


def _tracks(items: list[_Item]) -> list[list[_Item]]:
    """Two editions in the columns of a table are two lists. Lists that follow one another need no parting."""
    items = _under_volumes(items)
    parted = tracks({each.member: each.division or each.member.division for each in items})
    track_of = {member: number for number, track in enumerate(parted) for member in track}
    if sum(track_of[one.member] != track_of[other.member] for one, other in pairwise(items)) <= len(parted):
        return [items]
    # Beside "Chapter 1", the link to its translation reads only "Español".
    named = {each.member: replace(each, division=each.division or each.member.division) for each in items}
    return [[named[member] for member in track] for track in parted]


def _under_volumes(items: list[_Item]) -> list[_Item]:
    """Where each volume counts its chapters afresh, a chapter is known by both numbers."""
    narrowed, volume = [], None
    for each in items:
        if each.division and each.division.kind in ("volume", "part"):
            volume = each.division
        elif volume and each.division and each.division.number:
            narrowed.append(replace(each, division=volume.narrowed(each.division.label)))
            continue
        narrowed.append(each)
    before, after = (repeated_labels({each.member: each.division for each in listed}) for listed in (items, narrowed))
    return narrowed if before and not after else items


def _is_offered_twice(documents: _Run, web_pages: _Run) -> bool:
    ours, theirs = ({each.label for each in run.named if each.number is not None} for run in (documents, web_pages))
    is_whole = not ours and any(each.kind == "whole" for each in documents.named)
    return len(theirs) >= 2 and documents.title in ("", web_pages.title) and (is_whole or len(ours & theirs) >= 2)


def _runs(items: Sequence[_Item]) -> list[_Run]:
    runs = [run := _Run()]
    last = next((each for each in reversed(items) if each.division), None)
    for item in items:
        if division := item.division or run.counts_on_to(item):
            if run.starts_again_at(item.title, division, item is last):
                runs.append(run := _Run())
            run.add(item, division)
        elif item.member.scope == "in" and not _repeats_running_head(item.member, run):
            runs.append(run := _Run(lead=item.member))
        elif run.divisions and _belongs_unlabelled(item.member, run):
            run.add(item, None)
    return [each for each in runs if each.divisions]


def _repeats_running_head(member: Member, run: _Run) -> bool:
    return not (run.running_heads.isdisjoint(member.traits.running_heads) or member.report_numbers)


def _belongs_unlabelled(member: Member, run: _Run) -> bool:
    return _lies_beside(member, run) and (member.scope == "part" or _repeats_running_head(member, run))


def _lies_beside(member: Member, run: _Run) -> bool:
    return member.address.folder == next(iter(run.divisions)).address.folder


def _proposal(page: Member, run: _Run) -> Proposal | None:
    lead = run.lead if run.lead and _leads(run.lead, run) else None
    divisions = {lead: None, **_in_reading_order(run)} if lead else _in_reading_order(run)
    if len(divisions) < 2 or all(each.scope == ABSENT for each in divisions):
        return None
    reason = f"{page.url} {LISTS_THEM} ({', '.join(each.label for each in run.named[:3])})"
    return Proposal("contents page", divisions, reason, lead, page, tuple(run.link_texts))


def _in_reading_order(run: _Run) -> Divisions:
    """The page's own, unless it lists plain chapters as 1, 10, 11, 2."""
    listed = list(run.divisions.items())
    chapters = {
        n: (member.is_web_page, each.order)
        for n, (member, each) in enumerate(listed)
        if each and each.kind == "chapter"
    }
    if not chapters or max(chapters) - min(chapters) >= len(chapters):
        return run.divisions
    ordered = (listed[place] for place in sorted(chapters, key=chapters.__getitem__))
    return dict([*listed[: min(chapters)], *ordered, *listed[max(chapters) + 1 :]])


def _leads(lead: Member, run: _Run) -> bool:
    """The publication linked before a list may just be the one above it on an index page."""
    if lead.is_web_page or any(each.kind in ("whole", "cover") for each in run.named):
        return False
    first = next(iter(run.divisions))
    if lead.address.folder != first.address.folder:
        return False
    # An appendix needs a report to belong to. Chapters and volumes can be a whole work between them.
    dependent = not run.title and all(each.is_accessory for each in run.named)
    return (dependent and all(each.scope != "in" for each in run.divisions)) or _is_named_in(lead, first, run.title)


def _is_named_in(lead: Member, piece: Member, link_title: str) -> bool:
    named = f"{piece.address.stem} ".startswith(f"{lead.address.stem} ")
    return named or bool(lead.names & {link_title, *piece.names, *piece.traits.running_heads})


def without_shared_files(lists: Sequence[Proposal]) -> list[Proposal]:
    """A glossary that the pages of several reports link to belongs to none of them, and must not make them one."""
    first_with: dict[Member, Proposal] = {}
    shared = set()
    for listed in lists:
        for member, division in listed.divisions.items():
            if member is not listed.head and (division is None or division.is_accessory):
                other = first_with.setdefault(member, listed)
                if other is not listed and not (_backbone(other) & _backbone(listed)):
                    shared.add(member)
    kept = ({member: each for member, each in listed.divisions.items() if member not in shared} for listed in lists)
    return [replace(listed, divisions=divisions) for listed, divisions in zip(lists, kept, strict=True)]


def _backbone(listed: Proposal) -> set[Member]:
    divisions = listed.divisions.items()
    own = {member for member, each in divisions if member is listed.head or (each and not each.is_accessory)}
    return own or set(listed.divisions)
