"""Which of an agency's WARC files to write anew or remove, and what goes with each."""

from collections.abc import Collection
from dataclasses import dataclass
from itertools import pairwise

from sqlalchemy import Connection

from crawler.archiving.rewriting import referent
from crawler.archiving.store import Archives, StoreUnavailable
from crawler.model import HarvestError, Location
from govharvest.workspace.pruning import contents
from govharvest.workspace.pruning.contents import Contents
from govharvest.workspace.pruning.scratch import Scratch

_LEAST_DEAD = 0.5  # of a file that is worth writing anew


@dataclass(frozen=True, slots=True)
class Step:
    file: Location
    captures: int
    bodies: int
    dead_bytes: int  # an estimate, since only the starts of most records are known
    harvest: int  # the latest of those that lose captures


@dataclass(frozen=True, slots=True)
class _Prospect:
    step: Step
    revisited_in: frozenset[str]  # the files with revisit records of the bodies that would go


def note_hidden_references(connection: Connection, archives: Archives, scratch: Scratch) -> None:
    for place in contents.unexplained_records(connection):
        try:
            if original := referent(archives, place):
                scratch.refer_to(*original)
        except StoreUnavailable:
            raise
        except HarvestError:  # a record that cannot be read has no use for its original
            continue


def plan_files(
    connection: Connection, agency_id: int, old: Collection[int], own: Collection[int], scratch: Scratch
) -> list[Step]:
    """Those that are mostly dead, or would be left with revisits of nothing. Revisits go before their originals."""
    files = {each.file: each for each in contents.files_of(connection, agency_id)}
    open_to_change = {name for name in files if _is_of_old_crawls(contents.contents_of(connection, name), old, own)}
    prospects = {name: _prospect(connection, files[name], open_to_change, scratch) for name in sorted(open_to_change)}
    waiting = [name for name, each in prospects.items() if each.step.dead_bytes >= _LEAST_DEAD * each.step.file.end]
    chosen: dict[str, Step] = {}
    while waiting:
        if (name := waiting.pop()) not in chosen:
            chosen[name] = prospects[name].step
            waiting += prospects[name].revisited_in
    return sorted(chosen.values(), key=lambda each: (each.harvest, each.file.file.partition("-")[2]), reverse=True)


def _is_of_old_crawls(held: Contents, old: Collection[int], own: Collection[int]) -> bool:
    harvests = {each.harvest for each in held.captures if each.harvest in own}
    return all(each in old for each in harvests) and bool(harvests or held.bodies)


def _prospect(connection: Connection, file: Location, open_to_change: set[str], scratch: Scratch) -> _Prospect:
    held = contents.contents_of(connection, file.file)
    going = _unneeded_bodies(connection, held, open_to_change, scratch)
    scratch.let_go(file.file, going)
    # The capture that first brought a body costs nothing while the body stays.
    staying = {each.location.offset: each.sha256 for each in held.bodies if each.sha256 not in going}
    scratch.keep_if_of((each, staying[start]) for each, start in held.captures.items() if start in staying)
    spare = set(scratch.spare_in(file.file))
    dead_bytes = _dead_bytes(held, held.starts_without(spare, going), file.end)
    step = Step(file, len(spare), len(going), dead_bytes, max((each.harvest for each in held.captures), default=0))
    return _Prospect(step, frozenset().union(*going.values()))


def _unneeded_bodies(
    connection: Connection, held: Contents, open_to_change: set[str], scratch: Scratch
) -> dict[str, set[str]]:
    """Each with the files that hold the records of its captures."""
    unnamed = (each for each in held.bodies if not scratch.is_named(each.sha256))
    going = {each.sha256: set[str]() for each in unnamed if not scratch.is_referred_to(each.url, each.captured_at)}
    for sha256, capture, name in contents.captures_with(connection, list(going)):
        if not scratch.is_spare(capture) or (name and name not in open_to_change):
            going.pop(sha256, None)
        elif name and sha256 in going:
            going[sha256].add(name)
    return going


def _dead_bytes(held: Contents, staying: set[int], size: int) -> int:
    if not staying:
        return size
    starts = sorted(held.starts_without((), ()))
    return sum(end - start for start, end in pairwise([*starts, size]) if start not in staying)
