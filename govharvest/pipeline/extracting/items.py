"""What a batch works on: named files, the files of folders, or a workspace's publications."""

from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING

from crawler.model import Location
from govharvest.errors import NotFound
from govharvest.pipeline.inputs import Input, file_input

if TYPE_CHECKING:
    from govharvest.workspace.folder import Workspace


@dataclass(frozen=True, slots=True)
class Item:
    given: Input
    location: Location | None = None  # of a stored copy
    sha256: str | None = None  # where it is known beforehand


def loose_items(inputs: Iterable[Input], skip: Iterable[Path]) -> Iterator[Item]:
    """A folder stands for the files under it, but for those under `skip`."""
    for given in inputs:
        if not (given.path and _is_folder(given.path)):
            yield Item(given)
            continue
        from crawler.importing.folder import walk

        top = given.path.resolve()
        for path, problem in walk(top, {each.resolve() for each in skip}):
            name: dict[str, object] = {"file": str(given.path / path.relative_to(top))}
            yield Item(replace(given, name=name, path=None if problem else path, url=None, error=problem))


def _is_folder(path: Path) -> bool:
    try:
        return path.is_dir()
    except OSError:  # whoever reads it will say why
        return False


def stored_items(workspace: "Workspace", agency: str | None, ids: Collection[str] | None) -> list[Item]:
    from govharvest.workspace import extractable, publications

    agencies = [each.id for each in workspace.agencies(agency)]
    with workspace.database.reading() as connection:

        def present_id(given: str) -> str:
            owner = publications.owner_of(connection, given)
            found = publications.by_id(connection, owner, given) if owner in agencies else None
            if not (found and found.listed):
                raise NotFound(f"{workspace.root} lists no publication {given}.")
            return found.id

        present = None if ids is None else list(map(present_id, ids))
        files = extractable.published(connection, agencies, present)
        loose = [] if agency or ids is not None else extractable.loose_paths(connection, workspace.root)
    return [Item(file_input(str(path))) for path in loose] + [
        Item(
            Input({"file": each.url, "id": each.publication_id}, charset=each.charset or None),
            each.location,
            each.sha256,
        )
        for each in files
    ]
