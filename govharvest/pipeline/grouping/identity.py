"""Lasting ids: which of the publications found now continues which of those found before."""

import hashlib
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import count

from govharvest.pipeline.grouping.editions import Described, is_same_edition, statements_of
from govharvest.workspace.publications import Publication, PublicationFile

Describe = Callable[[str], Described]  # the file at an address, taken alone


def carry_over(
    found: Sequence[Publication],
    earlier: Sequence[Publication],
    agency: str,
    is_taken: Callable[[str], bool],
    describe: Describe,
) -> list[Publication]:
    """`found` with ids and changes, followed by the earlier publications that have been merged into them."""
    predecessors = _predecessors(found, earlier, describe)
    current, merged = [], []
    for position, now in enumerate(found):
        if before := sorted(predecessors.get(position, []), key=lambda each: _claim(each, now)):
            current.append(_continued(before[0], now))
            merged += [_as_alias(each, current[-1], describe) for each in before[1:]]
        else:
            current.append(replace(now, id=next(each for each in _ids(agency, now) if not is_taken(each))))
    return current + merged


def _predecessors(
    found: Sequence[Publication], earlier: Sequence[Publication], describe: Describe
) -> dict[int, list[Publication]]:
    holding = {mark: position for position, now in enumerate(found) for file in now.files for mark in file.marks}
    headed_by = {mark: position for position, now in enumerate(found) for mark in now.head.marks}
    predecessors: dict[int, list[Publication]] = {}
    headless = []
    for before in earlier:
        if (position := _look_up([before.head], holding)) is not None:
            predecessors.setdefault(position, []).append(before)
        else:
            headless.append(before)
    at_address = {file.key: (position, file) for position, now in enumerate(found) for file in now.files}
    for before in sorted(headless, key=lambda each: each.last_seen, reverse=True):
        if before.head.key in at_address:
            position, there = at_address[before.head.key]
            is_head = there is found[position].head
            if _is_corrected(before, found[position] if is_head else describe(there.key)):
                rivals = predecessors.setdefault(position, [])
                if before.merged_into or not any(_stands_for(each, there) for each in rivals if not each.merged_into):
                    rivals.append(before)
                continue
            if is_head:
                continue  # what was settled for the old edition must not stick to the new
        if not before.merged_into and (position := _look_up(before.files, headed_by)) is not None:
            predecessors.setdefault(position, [before])  # one of its other files has become a head
    _give_back(found, predecessors, headed_by)
    return predecessors


def _give_back(
    found: Sequence[Publication], predecessors: dict[int, list[Publication]], headed_by: dict[str, int]
) -> None:
    """If a publication was given the head of one that it had swallowed, and they part, each takes its own id."""
    for position, rivals in list(predecessors.items()):
        lenders = {each.merged_into for each in rivals if _stands_for(each, found[position].head)}
        for borrower in [each for each in rivals if each.id in lenders]:
            parted = (headed_by[mark] for file in borrower.files for mark in file.marks if mark in headed_by)
            if unclaimed := [each for each in parted if each not in predecessors]:
                rivals.remove(borrower)
                predecessors[unclaimed[0]] = [borrower]


def _is_corrected(before: Publication, now: Described) -> bool:
    return is_same_edition(statements_of(before), before.sketch, now)


def _stands_for(before: Publication, file: PublicationFile) -> bool:
    return before.head.key == file.key or are_among([before.head], [file])


def _look_up(files: Iterable[PublicationFile], positions: dict[str, int]) -> int | None:
    return next((positions[mark] for file in files for mark in file.marks if mark in positions), None)


def _as_alias(before: Publication, whole: Publication, describe: Describe) -> Publication:
    """It keeps track of its head, so as to be known again if that is ever set free."""
    alias = replace(before, listed=False, merged_into=whole.id)
    head = max(whole.files, key=lambda file: (are_among([before.head], [file]), file.key == before.head.key))
    if (head.key, head.sha256) == (before.head.key, before.head.sha256):
        return alias
    now = describe(head.key)
    return replace(
        alias, files=(replace(head, role="head"), *before.files[1:]), metadata=now.metadata, sketch=now.sketch
    )


def _claim(before: Publication, now: Publication) -> tuple[object, ...]:
    """Of several that have become one, the one that sorts first keeps its id."""
    has_the_head = (
        are_among([before.head], [now.head]),
        before.head.key == now.head.key,
        are_among([now.head], before.files),
    )
    return not before.listed, [not each for each in has_the_head], before.first_seen, before.id


def _continued(before: Publication, now: Publication) -> Publication:
    lineage = replace(before.lineage, claims=now.lineage.claims)
    cached = replace(now, verdict=before.verdict, matched_under=before.matched_under, lineage=lineage)
    return replace(cached, id=before.id, first_seen=before.first_seen, change=_change(before, now))


def _change(before: Publication, now: Publication) -> str:
    # Until the next harvest, what was new stays new, also when more of its chapters come in.
    same_harvest = before.last_tried_in == now.last_tried_in and before.change != "vanished"
    if not before.listed or (same_harvest and before.change == "new"):
        return "new"
    if not (are_among(before.files, now.files) and are_among(now.files, before.files)):
        return "revised"
    if before.head.key not in {file.key for file in now.files}:
        return "moved"
    return before.change if same_harvest else "same"


def are_among(files: Iterable[PublicationFile], others: Iterable[PublicationFile]) -> bool:
    marks = {mark for other in others for mark in other.marks}
    return all(marks.intersection(file.marks) for file in files)


def _ids(agency: str, new: Publication) -> Iterator[str]:
    """The first is all but always free. The rest serve when a file returns to an address in its original form."""
    for attempt in count():
        basis = "\n".join((agency, new.head.key, new.head.sha256, str(attempt)))
        yield "gh-" + hashlib.sha256(basis.encode()).hexdigest()[:20]
