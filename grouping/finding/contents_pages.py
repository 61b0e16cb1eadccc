"""A page that lists a work's divisions: "Cover", "Chapter 1", "Chapter 2", "Appendix A"."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace

from grouping.divisions import Division
from grouping.finding.targets import named_in, wording
from grouping.model import ABSENT, LISTS_THEM, Member, Proposal, Target
from grouping.traits import folded


@dataclass
class _Run:
    """Links in a row that may belong to one work."""

    lead: Member | None = None  # a publication that is linked just before its divisions
    divisions: dict[Member, Division | None] = field(default_factory=dict)
    title: str = ""  # of the work, where the links give it
    link_texts: list[str] = field(default_factory=list)

    @property
    def named(self) -> list[Division]:
        return [division for division in self.divisions.values() if division]

    def starts_again_at(self, title: str, division: Division) -> bool:
        if title and self.title and title != self.title:
            return True
        if division.kind in ("cover", "contents") and any(each.number for each in self.named):
            return True
        return any(each.label == division.label or each.kind == division.kind == "whole" for each in self.named)


def proposals(page: Member, targets: Sequence[Target]) -> Iterator[Proposal]:
    # A work that is offered both as web pages and as PDF files has two lists, often interleaved.
    listed = [each for each in targets if not each.link.navigation]
    documents, web_pages = (
        [run for run in _runs([each for each in listed if each.member.is_web_page == wanted]) if run.divisions]
        for wanted in (False, True)
    )
    if len(documents) == len(web_pages) == 1 and _is_offered_twice(documents[0], web_pages[0]):
        documents[0].divisions |= web_pages[0].divisions
        documents[0].link_texts += web_pages.pop().link_texts
    return filter(None, (_proposal(page, run) for run in (*documents, *web_pages)))


def _is_offered_twice(documents: _Run, web_pages: _Run) -> bool:
    ours, theirs = ({each.label for each in run.named if each.number is not None} for run in (documents, web_pages))
    is_whole = not ours and any(each.kind == "whole" for each in documents.named)
    return len(theirs) >= 2 and documents.title in ("", web_pages.title) and (is_whole or len(ours & theirs) >= 2)


def _runs(targets: Sequence[Target]) -> Iterator[_Run]:
    labels: dict[Member, tuple[str, Division | None, str]] = {}
    for target in targets:
        if not labels.get(target.member, ("", None))[1]:
            labels[target.member] = *named_in(target.link), wording(target.link)
    run = _Run()
    for member, (title, division, text) in labels.items():
        if division is not None:
            if run.starts_again_at(folded(title), division):
                yield run
                run = _Run()
            run.divisions[member], run.title = division, run.title or folded(title)
            run.link_texts.append(text)
        elif member.scope == "in" and not _repeats_running_head(member, run):
            yield run
            run = _Run(lead=member)
        elif run.divisions and _belongs_unlabelled(member, run):
            run.divisions[member] = None
            run.link_texts.append(text)
    yield run


def _repeats_running_head(member: Member, run: _Run) -> bool:
    chapters = [each for each, division in run.divisions.items() if division and division.kind == "chapter"]
    shared = {head for each in chapters for head in each.traits.running_heads} & set(member.traits.running_heads)
    return bool(shared) and not member.report_numbers


def _belongs_unlabelled(member: Member, run: _Run) -> bool:
    beside = member.address.folder == next(iter(run.divisions)).address.folder
    return beside and (member.scope == "part" or _repeats_running_head(member, run))


def _proposal(page: Member, run: _Run) -> Proposal | None:
    lead = run.lead if run.lead and _leads(run.lead, run) else None
    divisions = {lead: None, **run.divisions} if lead else run.divisions
    if len(divisions) < 2 or all(each.scope == ABSENT for each in divisions):
        return None
    reason = f"{page.url} {LISTS_THEM} ({', '.join(each.label for each in run.named[:3])})"
    return Proposal("contents page", divisions, reason, lead, page, tuple(run.link_texts))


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
