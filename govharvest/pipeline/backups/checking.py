"""A backup against its manifest."""

from pathlib import Path

from govharvest.errors import DamageFound
from govharvest.pipeline.backups.manifest import WARC_NAME, Entry, Manifest, read_manifest
from govharvest.pipeline.backups.streams import Count, Passage, counting
from govharvest.pipeline.progress import Progress
from govharvest.workspace.folder import DATABASE_NAME

_MOST_NAMED = 5


def checked(folder: Path, progress: Progress) -> Manifest:
    manifest = read_manifest(folder)
    with counting(progress, "Checking the backup", manifest.size) as count:
        damaged = [name for name, entry in manifest.entries.items() if not _is_sound(folder, name, entry, count)]
    if DATABASE_NAME not in manifest.files:
        damaged.append(DATABASE_NAME)
    if damaged:
        raise damage_in(folder, damaged)
    return manifest


def damage_in(folder: Path, names: list[str]) -> DamageFound:
    more = f" and {len(names) - _MOST_NAMED:,} more" if len(names) > _MOST_NAMED else ""
    return DamageFound(
        f"The backup {folder} does not match its manifest in {', '.join(names[:_MOST_NAMED])}{more}; use another, or "
        "delete what is damaged and back up to it again."
    )


def _is_sound(folder: Path, name: str, entry: Entry, count: Count) -> bool:
    """A backup has no links, and one could lead to any file of this machine."""
    path = folder / name
    if not path.is_file() or path.resolve() != folder.resolve() / name:
        return False
    with path.open("rb") as file:
        return Passage(count).carry(file, until=entry.size if name.startswith(f"{WARC_NAME}/") else None).matches(entry)
