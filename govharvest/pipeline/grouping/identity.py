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
        if before := _by_claim(predecessors.get(position, []), now):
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
        if (position := _look_up([before.anchor, before.head], holding)) is not None:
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
                if before.merged_into or not any(_is_at(each, there) for each in rivals if not each.merged_into):
                    rivals.append(before)
                continue
            if is_head:
                continue  # what was settled for the old edition must not stick to the new
        if not before.merged_into and (position := _look_up(before.files, headed_by)) is not None:
            predecessors.setdefault(position, [before])  # one of its other files has become a head
    return predecessors


def _is_corrected(before: Publication, now: Described) -> bool:
    return is_same_edition(statements_of(before), before.sketch, now)


def _is_at(before: Publication, file: PublicationFile) -> bool:
    return any(_likeness(before.head, file))


def _likeness(earlier: PublicationFile, file: PublicationFile) -> tuple[bool, bool]:
    return are_among([earlier], [file]), earlier.key == file.key


def _anchor_in(now: Publication, before: Publication) -> PublicationFile:
    """Failing its anchor, its head; failing that too, the new head."""
    return max(now.files, key=lambda file: (*_likeness(before.anchor, file), *_likeness(before.head, file)))


def _look_up(files: Iterable[PublicationFile], positions: dict[str, int]) -> int | None:
    return next((positions[mark] for file in files for mark in file.marks if mark in positions), None)


def _as_alias(before: Publication, whole: Publication, describe: Describe) -> Publication:
    """It keeps track of its file, so as to be known again if that is ever set free."""
    head = replace(_anchor_in(whole, before), role="head")
    grouping = replace(before.grouping, anchor=head if before.grouping.anchor or whole.grouping.anchor else None)
    alias = replace(before, listed=False, merged_into=whole.id, grouping=grouping)
    if (head.key, head.sha256) == (before.head.key, before.head.sha256):
        return alias
    now = describe(head.key)
    others = (each for each in before.files[1:] if each.key != head.key)
    return replace(alias, files=(head, *others), metadata=now.metadata, sketch=now.sketch)


def _by_claim(rivals: Sequence[Publication], now: Publication) -> list[Publication]:
    """Of several that have become one, the first keeps its id. Once no decision shapes it, that of its head returns."""
    is_restored = not now.grouping.anchor and any(each.grouping.anchor for each in rivals)

    def weakness(before: Publication) -> tuple[object, ...]:
        strengths = (
            is_restored and are_among([before.anchor], [now.head]),
            before.listed,
            *_likeness(before.head, now.head),
            are_among([now.head], before.files),
        )
        return [not each for each in strengths], before.first_seen, before.id

    return sorted(rivals, key=weakness)


def _continued(before: Publication, now: Publication) -> Publication:
    lineage = replace(before.lineage, claims=now.lineage.claims)
    grouping = replace(now.grouping, anchor=now.grouping.anchor and _anchor_in(now, before))
    kept = replace(now, verdict=before.verdict, matched_under=before.matched_under, lineage=lineage, grouping=grouping)
    return replace(kept, id=before.id, first_seen=before.first_seen, change=_change(before, now))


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
