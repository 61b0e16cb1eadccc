"""One step of a prune: the new file is made durable, one transaction turns the rows to it, and the old one waits."""

import os
from pathlib import Path

from crawler.archiving.rewriting import copy_needed
from crawler.archiving.store import local_folder, move_in, remove_file, writing_to
from crawler.archiving.writing import successor_name
from crawler.model import Location
from govharvest.pipeline.pruning.leftovers import Leftovers
from govharvest.workspace.folder import Workspace
from govharvest.workspace.pruning import contents
from govharvest.workspace.pruning.contents import StillNeeded
from govharvest.workspace.pruning.scratch import Scratch

_DRAFT_NAME = ".pruning.partial"  # one prune runs at a time, so the next finds what a killed one left


def draft_path(workspace: Workspace) -> Path:
    return local_folder(workspace.archives) / _DRAFT_NAME


def replace_file(workspace: Workspace, old: Location, scratch: Scratch) -> int | None:
    """The size of the new file, which is 0 if none was needed. None if something has come to need the old one."""
    captures, hashes = set(scratch.spare_in(old.file)), scratch.going_from(old.file)
    with workspace.database.reading() as connection:
        starts = contents.contents_of(connection, old.file).starts_without(captures, set(hashes))
    leftovers, name = Leftovers(workspace), successor_name(old.file)
    leftovers.mark(name)
    moved = _write(workspace, old, starts, name) if starts else {}
    leftovers.mark(old.file)
    try:
        with workspace.database.writing() as connection:
            contents.replace_file(connection, old.file, captures, hashes, moved)
    except StillNeeded:
        remove_file(workspace.archives, name)
        return None
    leftovers.mark(old.file)  # its grace runs from now
    return max((each.end for each in moved.values()), default=0)


def _write(workspace: Workspace, old: Location, starts: set[int], name: str) -> dict[int, Location]:
    draft = draft_path(workspace)
    try:
        with writing_to(draft.parent):
            draft.parent.mkdir(exist_ok=True)
            with draft.open("wb") as out:
                moved = copy_needed(workspace.archives, old, starts, name, out)
                out.flush()
                os.fsync(out.fileno())
        move_in(workspace.archives, name, draft)
    finally:
        draft.unlink(missing_ok=True)
    return moved
