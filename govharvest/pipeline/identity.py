"""Lasting ids: which of the publications found now continues which of those found before."""

import hashlib
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from itertools import count

from engine.metadata.model import Metadata
from govharvest.workspace.publications import Publication
from grouping.traits import folded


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
    holding = {file.content: position for position, now in enumerate(found) for file in now.files}
    predecessors: dict[int, list[Publication]] = {}
    for before in earlier:
        if before.head.content in holding:
            predecessors.setdefault(holding[before.head.content], []).append(before)
    at_address = {now.head.key: position for position, now in enumerate(found)}
    headed_by = {now.head.content: position for position, now in enumerate(found)}
    headless = [each for each in earlier if each.head.content not in holding and not each.merged_into]
    for before in sorted(headless, key=lambda each: each.last_seen, reverse=True):
        if (position := at_address.get(before.head.key)) is None:
            # It has lost its head, and one of its other files has taken that place.
            position = next((headed_by[file.content] for file in before.files if file.content in headed_by), None)
        elif _edition(found[position].metadata) != _edition(before.metadata):
            continue  # or "already catalogued" would hide next year's report.pdf
        if position is not None:
            predecessors.setdefault(position, [before])
    return predecessors


def _edition(metadata: Metadata) -> tuple[object, ...]:
    statements = metadata.title, metadata.subtitle, metadata.date, metadata.edition, *sorted(metadata.report_numbers)
    return metadata.year, *(folded(each or "") for each in statements)


def _claim(before: Publication, now: Publication) -> tuple[object, ...]:
    """Of several that have become one, the one that sorts first keeps its id."""
    return not before.listed, before.head.content != now.head.content, before.first_seen, before.id


def _continued(before: Publication, now: Publication) -> Publication:
    kept = {"id": before.id, "first_seen": before.first_seen, "verdict": before.verdict}
    return replace(now, **kept, matched_under=before.matched_under, change=_change(before, now))  # type: ignore[arg-type]


def _change(before: Publication, now: Publication) -> str:
    # Until the next harvest, what was new stays new, also when more of its chapters come in.
    same_harvest = before.last_seen_in == now.last_seen_in and before.change != "vanished"
    if not before.listed or (same_harvest and before.change == "new"):
        return "new"
    if {file.content for file in before.files} != {file.content for file in now.files}:
        return "revised"
    if before.head.key not in {file.key for file in now.files}:
        return "moved"
    return before.change if same_harvest else "same"


def _ids(agency: str, new: Publication) -> Iterator[str]:
    """The first is all but always free. The rest serve when a file returns to an address in its original form."""
    for attempt in count():
        basis = "\n".join((agency, new.head.key, new.head.sha256, str(attempt)))
        yield "gh-" + hashlib.sha256(basis.encode()).hexdigest()[:20]
