"""The files of scope rules that lie in the workspace. No other is ever shown or written."""

import hashlib
from dataclasses import dataclass
from itertools import count
from pathlib import Path

from engine.typed_files import read_typed
from govharvest.errors import NotFound
from govharvest.workspace.folder import Workspace
from govharvest.workspace.rule_versions import Versions


@dataclass(frozen=True, slots=True)
class OwnFile:
    name: str  # relative to the workspace
    path: Path
    text: str  # empty if there is no such file yet
    is_named: bool  # in the settings
    base: str  # it changes with every save, and with every edit by hand


def own_file(workspace: Workspace, name: str | None = None) -> OwnFile:
    """By default the one that is read last, since only that has the last word; or a new one, to be read last."""
    names, versions = own_names(workspace), Versions(workspace.rule_versions)
    if not name:
        last = _name_within(workspace, workspace.rule_files[-1]) if workspace.rule_files else None
        name = last or _new_name(workspace)
    elif name not in (*names, _new_name(workspace)) and not _was_saved(workspace, versions, name):
        raise NotFound(f"{name[:80]!r} is not one of the rule files in the workspace's folder.")
    path = workspace.root / name
    text = read_typed(path) if path.exists() else ""
    base = f"{versions.last_number()}-{hashlib.sha256(text.encode()).hexdigest()[:16]}"
    return OwnFile(name, path, text, name in names, base)


def own_names(workspace: Workspace) -> list[str]:
    """Of those that the settings name, in their order."""
    return list(dict.fromkeys(filter(None, (_name_within(workspace, path) for path in workspace.rule_files))))


def _name_within(workspace: Workspace, path: Path) -> str | None:
    """Links are followed, since one may lead out of the workspace."""
    path, root = path.resolve(), workspace.root.resolve()
    is_own = path.is_relative_to(root) and path.suffix.lower() == ".toml" and path != workspace.settings_path.resolve()
    return path.relative_to(root).as_posix() if is_own else None


def _new_name(workspace: Workspace) -> str:
    names = (f"scope-rules-{number}.toml" if number > 1 else "scope-rules.toml" for number in count(1))
    return next(name for name in names if not ((path := workspace.root / name).exists() or path.is_symlink()))


def _was_saved(workspace: Workspace, versions: Versions, name: str) -> bool:
    return versions.latest_of(name) is not None and _name_within(workspace, workspace.root / name) == name
