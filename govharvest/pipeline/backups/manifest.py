"""A backup's layout, and its manifest. Replacing that one file is what makes a new backup the present one."""

import json
import re
from dataclasses import asdict, dataclass, field
from datetime import datetime
from pathlib import Path, PureWindowsPath
from typing import Any

from govharvest.errors import BadInput, WrongCall
from govharvest.workspace.saving import replacing

MANIFEST_NAME, WARC_NAME = "manifest.json", "warc"
SNAPSHOT_PREFIX = "snapshot-"
_KIND, _FORMAT = "govharvest backup", 1
PERMISSIONS = 0o777


@dataclass(frozen=True, slots=True)
class Entry:
    size: int  # a WARC file may be longer, after a backup that was killed
    sha256: str
    mode: int = 0o644

    def __post_init__(self) -> None:
        are_numbers = type(self.size) is int and self.size >= 0 and type(self.mode) is int
        if not (are_numbers and 0 <= self.mode <= PERMISSIONS and re.fullmatch("[0-9a-f]{64}", self.sha256)):
            raise ValueError("an entry is faulty")


@dataclass(frozen=True, slots=True)
class Manifest:
    number: int
    made_at: str
    version: str  # of govharvest
    origin: str | None  # the start of the first harvest, which tells one workspace from another
    has_warc: bool
    has_catalogs: bool
    files: dict[str, Entry]  # in the snapshot's folder, which is laid out as a workspace
    warc: dict[str, Entry]
    renamed: dict[str, dict[str, str]] = field(default_factory=dict)  # in each file, the names of files now elsewhere
    latest: dict[str, str] = field(default_factory=dict)  # when the last crawl, decision and batch were made
    lacking: int = 0  # WARC files that the workspace had lost, in whole or in part

    @property
    def snapshot(self) -> str:
        return f"{SNAPSHOT_PREFIX}{self.number}"

    @property
    def entries(self) -> dict[str, Entry]:
        """By their paths within the backup."""
        parts = (self.snapshot, self.files), (WARC_NAME, self.warc)
        return {f"{folder}/{name}": entry for folder, entries in parts for name, entry in entries.items()}

    @property
    def size(self) -> int:
        return sum(each.size for each in self.entries.values())


def write_manifest(folder: Path, manifest: Manifest) -> None:
    with replacing(folder / MANIFEST_NAME) as out:
        out.write(json.dumps({"kind": _KIND, "format": _FORMAT, **asdict(manifest)}, indent=1).encode())


def read_manifest(folder: Path) -> Manifest:
    if not (path := folder / MANIFEST_NAME).is_file():
        raise WrongCall(f"There is no finished backup at {folder}; name a folder that `govharvest backup` wrote.")
    try:
        given = json.loads(path.read_bytes())
        if given["kind"] == _KIND and given["format"] > _FORMAT:
            raise BadInput(f"The backup {folder} was made by a newer govharvest; upgrade govharvest to use it.")
        manifest = _parsed(given)
    except (ValueError, TypeError, LookupError, AttributeError, RecursionError):
        raise BadInput(f"{path} is damaged, or is not the manifest of a backup; use another folder.") from None
    for name in (*manifest.files, *manifest.warc):
        if not stays_within(name) or (name in manifest.warc and "/" in name):
            raise BadInput(f"{path} names {name[:200]!r}, which would leave its folder; use another backup.")
    return manifest


def stays_within(name: str) -> bool:
    """On every system, since a backup may be restored on another."""
    parts = re.split(r"[/\\]", name)
    return "\0" not in name and all(part not in ("", ".", "..") and not PureWindowsPath(part).drive for part in parts)


def _parsed(given: dict[str, Any]) -> Manifest:
    if given.pop("kind") != _KIND or given.pop("format") != _FORMAT:
        raise ValueError("it is of another kind")
    for part in ("files", "warc"):
        given[part] = {name: Entry(**each) for name, each in given[part].items()}
    manifest = Manifest(**given)
    names = (name for each in manifest.renamed.values() for name in each.values())
    if {type(manifest.number), type(manifest.lacking)} != {int} or not all(
        isinstance(each, str) for each in (*names, manifest.made_at)
    ):
        raise ValueError("a value is of the wrong kind")
    for time in manifest.latest.values():
        datetime.fromisoformat(time)
    if not manifest.renamed.keys() <= manifest.files.keys():
        raise ValueError("it renames in a file that it lacks")
    return manifest
