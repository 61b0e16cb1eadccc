"""What the pages and the API both take to overrule the rules."""

from collections.abc import Sequence
from typing import Annotated, Literal

from fastapi import Path, Query

from govharvest.errors import WrongCall
from govharvest.pipeline.scoping import deciding
from govharvest.pipeline.scoping.deciding import Committed
from govharvest.workspace.folder import Workspace
from govharvest.workspace.labels import Label

MOST_FILES, MOST_IN_A_NOTE, HIGHEST_ID = 500, 2000, 10**15
Ruling = Literal["in", "part", "out", "special", "rules"]
FileId = Annotated[int, Path(ge=1, le=HIGHEST_ID, description="Its `id` in the list of files.")]
Beside = Annotated[int | None, Query(ge=1, le=HIGHEST_ID, description="The `next` or `previous` of another page.")]
Search = Annotated[str, Query(max_length=2000, description="Only those whose address holds this.")]


def overrule(workspace: Workspace, ids: Sequence[int], ruling: Ruling, note: str, by: str) -> Committed:
    if not 0 < len(ids) <= MOST_FILES:
        raise WrongCall(f"Choose from 1 to {MOST_FILES} files; nothing was recorded.")
    if len(note) > MOST_IN_A_NOTE:
        raise WrongCall(f"The note is longer than the limit of {MOST_IN_A_NOTE:,} characters; nothing was recorded.")
    label = Label(None if ruling == "rules" else ruling, "overrule", by, note=" ".join(note.split()) or None)
    return deciding.commit(workspace, [(each, label) for each in deciding.specimens_of(workspace, ids)])
