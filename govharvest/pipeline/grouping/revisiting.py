"""Setting stored versions side by side."""

import os
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from typing import NamedTuple

from engine.errors import TryAgain
from engine.runner import Failure
from govharvest.errors import WorkspaceUnusable, WrongCall
from govharvest.pipeline.batch import bench_of
from govharvest.pipeline.comparing import Compared, compare_files
from govharvest.pipeline.grouping.checking import contents_of
from govharvest.pipeline.inputs import Input
from govharvest.pipeline.names import PUBLICATION_ID, file_name
from govharvest.pipeline.scoping.finding import keys_for
from govharvest.pipeline.working import stored_file
from govharvest.workspace.folder import Workspace
from govharvest.workspace.lineages import Transition
from govharvest.workspace.publications import Publication
from govharvest.workspace.results import Content
from grouping.versions.relations import EARLIER_VERSION

_A_WEEK = 7 * 86_400


class Stored(NamedTuple):
    label: str
    url: str
    content: Content


def chosen_transition(publication: Publication, given: str, number: int | None) -> Transition:
    """That with this number; else the latest, of the file that is named if it has one, and a suspicious one first."""
    known = publication.lineage.transitions
    if not known and any(each.kind == EARLIER_VERSION for each in publication.lineage.relatives):
        raise WrongCall(f"{publication.id} or its earlier version is in several files; `compare` takes any two files.")
    if not known:
        raise WrongCall(f"{publication.id} has no earlier version here that it could be compared with.")
    if number:
        if number > len(known):
            raise WrongCall(f"{publication.id} has no step {number}; `groups show` lists its {len(known)}.")
        return known[number - 1]
    keys = () if PUBLICATION_ID.fullmatch(given) else keys_for(given)
    urls = {file.url for file in publication.files if file.key in keys}
    return max(reversed(known), key=lambda each: (each.url in urls, each.is_suspicious))


def compare_stored(workspace: Workspace, transition: Transition) -> tuple[list[Input], list[Compared | Failure]]:
    sides = ("earlier", transition.earlier_url), ("later", transition.url)
    with workspace.database.reading() as connection:
        contents = contents_of(connection, transition)
    stored = [Stored(f"{name_at(url)} ({side})", url, each) for (side, url), each in zip(sides, contents, strict=True)]
    with unpacked(workspace, stored) as inputs:
        for each in inputs:
            if each.error:
                raise WorkspaceUnusable(f"{each.url} cannot be compared, since {each.error}; `verify` tells more.")
        return inputs, compare_files(bench_of(workspace, None), inputs, for_report=True)


def name_at(url: str) -> str:
    return file_name(url) or "home page"


@contextmanager
def unpacked(workspace: Workspace, stored: Sequence[Stored]) -> Iterator[list[Input]]:
    """Give the earliest first. One whose copy is damaged has an `error` in place of a path."""
    inputs = []
    with ExitStack() as kept:
        for place, (label, url, content) in enumerate(stored, 1):
            try:
                path = kept.enter_context(stored_file(workspace.archives, content.location))
            except TryAgain as error:
                inputs.append(Input({"file": label}, url=url, error=str(error)))
                continue
            os.utime(path, (place * _A_WEEK,) * 2)  # where they state no order, that of the files' times holds
            inputs.append(Input({"file": label}, path, url=url, charset=content.charset or None))
        yield inputs
