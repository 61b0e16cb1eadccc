"""Noting each file that stands where another stood, as a step that is to be tested."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from govharvest.pipeline.grouping.relating import announces
from govharvest.workspace.lineages import Transition
from govharvest.workspace.publications import Publication, PublicationFile
from grouping.model import Member

_MOST_KEPT = 20  # of each kind: suspicious, and not


def with_overwrites(
    current: Sequence[Publication], earlier: Sequence[Publication], members: Mapping[str, Member]
) -> list[Publication]:
    """Each with the overwritings of its files: those that were known, and the new ones."""
    holders = {mark: each for each in current if each.is_present for file in each.files for mark in file.marks}
    successors = {each.id: each.merged_into or each.id for each in current}
    steps: dict[str, list[Transition]] = defaultdict(list)
    for before in earlier:
        for holder, step in _known(before, holders):
            steps[holder or successors.get(before.id, before.id)].append(step)
    for owner, step in _new(current, earlier, members):
        own = steps[successors.get(owner, owner)]
        if step.files not in [each.files for each in own if each.url == step.url][-1:]:
            own.append(step)
    return [_with(each, steps.get(each.id, [])) for each in current]


def _known(before: Publication, holders: Mapping[str, Publication]) -> list[tuple[str | None, Transition]]:
    """With the publication that holds its file now, since a flag must go with the file through a merge or a split."""
    steps = [each for each in before.lineage.transitions if each.overwritten]
    holder_of = {
        name: holders[mark].id
        for file in (before.files if steps else ())
        for mark in file.marks
        if mark in holders
        for name in (file.url, file.sha256)
    }
    for step in reversed(steps):  # the file may have moved between two corrections
        if holder := holder_of.get(step.sha256) or holder_of.get(step.url):
            holder_of |= {step.sha256: holder, step.earlier_sha256: holder}
    return [(holder_of.get(step.sha256), step) for step in steps]


def _new(
    current: Sequence[Publication], earlier: Sequence[Publication], members: Mapping[str, Member]
) -> Iterator[tuple[str, Transition]]:
    """With the id of the publication that it concerns."""
    listed = [each for each in earlier if each.listed]
    listed.sort(key=lambda each: (each.is_present, each.last_seen, each.first_seen))
    stood = {file.key: (before, file) for before in listed for file in (*before.grouping.withdrawn, *before.files)}
    standing = {(file.key, file.sha256): each for each in current if each.is_present for file in each.files}
    still_there = {mark for member in members.values() for mark in member.marks}
    for key, (before, old) in stood.items():
        member = members.get(key)
        if member is None or old.is_same_as(member) or member.scope == "special":
            continue
        if now := standing.get((key, member.sha256)):
            if before.last_seen <= now.last_seen:
                yield now.id, _step(before, old, member, announced=announces(before, now))
        elif before.is_present and still_there.isdisjoint(old.marks):  # and what took its place is no publication
            yield before.id, _step(before, old, member, announced=False)


def _step(before: Publication, old: PublicationFile, now: Member, *, announced: bool) -> Transition:
    return Transition(before.id, old.url, old.sha256, now.url, now.sha256, overwritten=True, announced=announced)


def _with(publication: Publication, overwrites: Sequence[Transition]) -> Publication:
    """A page that changes at every crawl must neither grow without end nor push a flag out."""
    distinct = list(dict.fromkeys(overwrites))  # a kill can leave a step with both its old and its new holder
    settled = [each for each in distinct if not each.is_due]
    by_kind = ([each for each in settled if each.is_suspicious == wanted] for wanted in (True, False))
    dropped = {each for kind in by_kind for each in kind[:-_MOST_KEPT]}
    others = (each for each in publication.lineage.transitions if not each.overwritten)
    transitions = (*(each for each in distinct if each not in dropped), *others)
    if transitions == publication.lineage.transitions:
        return publication
    return replace(publication, lineage=replace(publication.lineage, transitions=transitions))
