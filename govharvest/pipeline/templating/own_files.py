"""The files of a workspace's own templates: finding one by its name, and writing one."""

import os
import re
from dataclasses import dataclass
from pathlib import Path

from engine.metadata.templates import Template, all_templates
from engine.typed_files import MOST_BYTES, read_typed
from govharvest.errors import Conflict, NotFound, WrongCall
from govharvest.pipeline.digests import digest
from govharvest.pipeline.templating.drafts import Draft
from govharvest.workspace.folder import Workspace
from govharvest.workspace.saving import replacing

_NAME = re.compile(r"[a-z0-9][a-z0-9_-]{0,59}")


@dataclass(frozen=True, slots=True)
class Saved:
    template: Template
    text: str

    @property
    def version(self) -> str:
        return digest(self.text)[:16]


def folder_of(workspace: Workspace) -> Path:
    return workspace.resources / "templates"


def templates_of(workspace: Workspace) -> list[Saved]:
    """Its own, and then the shipped ones. Raises FaultyFile."""
    return [Saved(each, read_typed(each.file)) for each in all_templates(folder_of(workspace))]


def saved_as(workspace: Workspace, name: str) -> Saved:
    if (found := _find(workspace, name)) is None:
        raise NotFound(f"There is no template {name[:60]!r}.")
    return found


def check_name(name: str) -> None:
    if not _NAME.fullmatch(name):
        raise WrongCall(f"{name[:70]!r} cannot be a template's name; use up to 60 small letters, figures and hyphens.")


def place_for(workspace: Workspace, draft: Draft, replaces: str | None) -> Path:
    """A template with its name is replaced only if `replaces` is that template's version."""
    if len(draft.text) > MOST_BYTES:
        raise WrongCall("The template is larger than the limit of 1 MB.")
    existing = _find(workspace, draft.name)
    if existing and not replaces:
        raise Conflict(f"There is already a template {draft.name!r}; choose another name, or edit that one.")
    if existing and replaces != existing.version:
        raise Conflict(f"The template {draft.name!r} has changed since it was shown to you; nothing was saved.")
    if existing and not existing.template.shipped:
        if (own := existing.template.file).suffix.lower() != Path(draft.file_name).suffix:
            raise WrongCall(f"The template must stay in the language of its file, {own.name}.")
        return own
    check_name(draft.name)
    if os.path.lexists(path := folder_of(workspace) / draft.file_name):
        raise Conflict(f"The workspace already has a file {path.name} among its templates; choose another name.")
    return path


def write(path: Path, draft: Draft) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    with replacing(path) as out:
        out.write(draft.text.replace("\r\n", "\n").encode(errors="replace"))


def _find(workspace: Workspace, name: str) -> Saved | None:
    found = next((each for each in all_templates(folder_of(workspace)) if each.id == name), None)
    return Saved(found, read_typed(found.file)) if found else None
