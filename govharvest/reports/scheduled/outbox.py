"""The folder that holds an agency's report and batches."""

import hashlib
import re
import unicodedata
from pathlib import Path

from govharvest.errors import BadInput
from govharvest.workspace.folder import Workspace

_MOST_LETTERS = 50


def folder_of(workspace: Workspace, name: str) -> Path:
    """Of two agencies whose names give the same folder, the later one's has a mark added."""
    slug = _slug(name)
    first = next((each.name for each in workspace.settings.agencies if _slug(each.name) == slug), name)
    mark = "" if first == name else f"-{hashlib.sha256(name.encode()).hexdigest()[:6]}"
    return workspace.path_of(workspace.settings.schedule.folder) / f"{slug}{mark}"


def made_folder(workspace: Workspace, name: str) -> Path:
    if workspace.owns(folder := folder_of(workspace, name)):
        raise BadInput(f"{folder} belongs to the workspace; name another folder under [schedule].")
    folder.mkdir(parents=True, exist_ok=True)
    return folder


def _slug(name: str) -> str:
    plain = unicodedata.normalize("NFKD", name).encode("ascii", "ignore").decode().lower()
    return re.sub("[^a-z0-9]+", "-", plain)[:_MOST_LETTERS].strip("-") or "agency"
