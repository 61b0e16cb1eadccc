"""Lasting ids: which of the publications found now continues which of those found before."""

import hashlib
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import count

from engine.metadata.model import Metadata
from govharvest.workspace.publications import Publication, PublicationFile
from grouping.sketches import resemblance
from grouping.traits import folded

Edition = tuple[tuple[str, ...], str]  # its statements, and the sketch of its text
_LEAST_RESEMBLANCE = 0.5


def carry_over(
    found: Sequence[Publication], earlier: Sequence[Publication], agency: str, is_taken: Callable[[str], bool]
) -> list[Publication]:
    """`found` with ids and changes, followed by the earlier publications that have been merged into them."""
    predecessors = _predecessors(found, earlier)
    current, merged = [], []
    for position, now in enumerate(found):
        if before := sorted(predecessors.get(position, []), key=lambda each: _claim(each, now)):
            current.append(_continued(before[0], now))
            merged += [replace(each, listed=False, merged_into=before[0].id) for each in before[1:]]
        else:
            current.append(replace(now, id=next(each for each in _ids(agency, now) if not is_taken(each))))
    return current + merged


def _predecessors(found: Sequence[Publication], earlier: Sequence[Publication]) -> dict[int, list[Publication]]:
    holding = {mark: position for position, now in enumerate(found) for file in now.files for mark in file.marks}
    predecessors: dict[int, list[Publication]] = {}
    headless = []
    for before in earlier:
        if (position := _look_up([before.head], holding)) is not None:
            predecessors.setdefault(position, []).append(before)
        elif not before.merged_into:
            headless.append(before)
    at_address = {now.head.key: position for position, now in enumerate(found)}
    headed_by = {mark: position for position, now in enumerate(found) for mark in now.head.marks}
    for before in sorted(headless, key=lambda each: each.last_seen, reverse=True):
        if (position := at_address.get(before.head.key)) is None:
            if (position := _look_up(before.files, headed_by)) is not None:  # one of its other files has become a head
                predecessors.setdefault(position, [before])
        # Agencies overwrite files, and what was settled for the old edition must not stick to the new.
        elif is_same_edition(_edition(before), _edition(found[position])):
            rivals = predecessors.setdefault(position, [])
            if not any(_has_the_head_of(each, found[position]) for each in rivals):
                rivals.append(before)
    return predecessors


def _has_the_head_of(before: Publication, now: Publication) -> bool:
    return before.head.key == now.head.key or are_among([before.head], [now.head])


def _look_up(files: Iterable[PublicationFile], positions: dict[str, int]) -> int | None:
    return next((positions[mark] for file in files for mark in file.marks if mark in positions), None)


def is_same_edition(before: Edition, now: Edition) -> bool:
    return before[0] == now[0] and resemblance(before[1], now[1]) >= _LEAST_RESEMBLANCE


def statements_of(said: Metadata, format: str) -> tuple[str, ...]:
    """What a file says of itself. A web page's date is often just that of its last edit."""
    dates = () if format == "html" else (str(said.year), said.date)
    statements = said.title, said.subtitle, said.edition, *dates, *sorted(said.report_numbers)
    return tuple(folded(each or "") for each in statements)


def _edition(publication: Publication) -> Edition:
    return statements_of(publication.metadata, publication.format), publication.sketch


def _claim(before: Publication, now: Publication) -> tuple[object, ...]:
    """Of several that have become one, the one that sorts first keeps its id."""
    has_its_bytes = are_among([before.head], [now.head])
    return not before.listed, not has_its_bytes, before.head.key != now.head.key, before.first_seen, before.id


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
