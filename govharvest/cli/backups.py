"""`backup`, `restore` and `move`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from govharvest.cli.options import JsonOption, WorkspaceOption
from govharvest.cli.printing import print_json, say, warn
from govharvest.errors import DamageFound, WrongCall
from govharvest.reports.plurals import counted

if TYPE_CHECKING:
    from govharvest.pipeline.backups.manifest import Manifest
    from govharvest.workspace.copying.tables import Copied

FolderArgument = Annotated[Path, typer.Argument(metavar="FOLDER", help="The backup's folder.", show_default=False)]


def register(app: typer.Typer) -> None:
    for each in (backup, restore, move):
        app.command()(each)


def backup(
    folder: FolderArgument,
    workspace: WorkspaceOption,
    no_warc: Annotated[bool, typer.Option("--no-warc", help="Leave the WARC files out.")] = False,
    no_catalogs: Annotated[bool, typer.Option("--no-catalogs", help="Leave the catalogs out.")] = False,
    as_json: JsonOption = False,
) -> None:
    """Back a workspace up, or bring its backup up to date. Runs and reviews may go on meanwhile."""
    from govharvest.cli.bars import Bars
    from govharvest.pipeline.backups.making import back_up
    from govharvest.workspace.folder import open_workspace

    with open_workspace(workspace) as opened:
        made = back_up(opened, folder, Bars(), warc=not no_warc, catalogs=not no_catalogs)
    warn(*made.warnings, *made.faults)
    if as_json:
        own = {"warc_bytes_copied": made.warc_bytes_copied, "warnings": made.warnings, "faults": made.faults}
        print_json(_line(folder, made.manifest) | own)
    else:
        copied = f"; {_megabytes(made.warc_bytes_copied)} of WARC were new" if made.manifest.has_warc else ""
        say(f"Backed {workspace} up to {folder}: {_content(made.manifest)}{copied}.")
    if made.faults:
        raise DamageFound(
            f"The backup was made without all of {counted(len(made.faults), 'WARC file')}; "
            "`govharvest verify` tells what the workspace has lost."
        )


def restore(
    folder: FolderArgument,
    workspace: Annotated[
        Path | None, typer.Option("--workspace", "-w", metavar="NEW", help="A new or empty folder.")
    ] = None,
    database: Annotated[str, typer.Option(metavar="URL", help="An empty PostgreSQL database for the tables.")] = "",
    storage: Annotated[str, typer.Option(metavar="URL", help="An empty folder or store for the WARC files.")] = "",
    check: Annotated[bool, typer.Option("--check", help="Only check the backup against its manifest.")] = False,
    as_json: JsonOption = False,
) -> None:
    """Make a new workspace of a backup."""
    from govharvest.cli.bars import Bars
    from govharvest.pipeline.backups import checking, restoring

    if check and not (workspace or database or storage):
        manifest = checking.checked(folder, Bars())
        if manifest.lacking:
            raise DamageFound(
                f"The backup {folder} was made without all of {counted(manifest.lacking, 'WARC file')}, and the rest "
                "is sound; `govharvest verify` tells what the workspace has lost."
            )
        told = f"The backup {folder}, of {manifest.made_at}, is sound: {_content(manifest)}."
        print_json(_line(folder, manifest)) if as_json else say(told)
        return
    if check or not workspace:
        raise WrongCall("Give either --workspace, with the new folder, or --check alone.")
    places = restoring.Places(database and _database_url(database, "--database"), storage.strip())
    restored = restoring.restore(folder, workspace, places, Bars())
    warnings = _remarks(places.database, restored.copied)
    if restored.was_begun:
        warnings.append("An earlier restore had built the whole workspace, and was finished with its own options.")
    if restored.lacking:
        lacking = counted(len(restored.lacking), "WARC file")
        warnings.append(f"The workspace lacks {lacking}, such as {restored.lacking[0]}; put them in its store.")
    warn(*warnings)
    if as_json:
        own = {"workspace": str(workspace), "lacking": restored.lacking, "altered": restored.copied.altered}
        print_json(_line(folder, restored.manifest) | own | {"warnings": warnings})
    else:
        say(f"Restored {workspace} as of {restored.manifest.made_at}: {_content(restored.manifest)}.")


def move(
    to: Annotated[str, typer.Option(metavar="URL", help="An empty PostgreSQL database.", show_default=False)],
    workspace: WorkspaceOption,
    as_json: JsonOption = False,
) -> None:
    """Move a workspace's tables from SQLite to PostgreSQL."""
    from govharvest.cli.bars import Bars
    from govharvest.pipeline.backups import moving

    moved = moving.move(workspace, url := _database_url(to, "--to"), Bars())
    warn(*(warnings := _remarks(url, moved.copied)))
    aside = moved.set_aside and str(moved.set_aside)
    if as_json:
        tables = {name: each.rows for name, each in moved.copied.digests.items()}
        own = {"rows": moved.copied.rows, "tables": tables, "altered": moved.copied.altered, "set_aside": aside}
        print_json({"workspace": str(workspace), "url": moved.url, **own, "warnings": warnings})
        return
    if moved.copied.digests:
        say(f"Copied and checked {counted(moved.copied.rows, 'row')}.")
    say(f"The tables of {workspace} are in {moved.url}.")
    if aside:
        say(f"Start any review server again. {aside} is no longer used, and may be deleted once you have a backup.")


def _database_url(given: str, option: str) -> str:
    from govharvest.pipeline.backups.targets import is_database_url

    if not is_database_url(given.strip()):
        raise WrongCall(f"{option} must be an address such as postgresql://govharvest@db.library.example/govharvest.")
    return given.strip()


def _remarks(url: str, copied: "Copied") -> list[str]:
    from govharvest.pipeline.backups.targets import without_password

    remarks = [
        f"PostgreSQL cannot hold {counted(count, 'value')} in the table {table}, and has null in their place."
        for table, count in sorted(copied.altered.items())
    ]
    if without_password(url) != url:
        remarks.append("The password was not written to the settings; put it in ~/.pgpass or in PGPASSWORD.")
    return remarks


def _line(folder: Path, manifest: "Manifest") -> dict[str, object]:
    return {
        "backup": str(folder),
        "made_at": manifest.made_at,
        "files": len(manifest.files),
        "warc_files": len(manifest.warc),
        "bytes": manifest.size,
        "has_warc": manifest.has_warc,
        "has_catalogs": manifest.has_catalogs,
    }


def _content(manifest: "Manifest") -> str:
    files = f"{counted(len(manifest.warc), 'WARC file')} and {counted(len(manifest.files), 'other file')}"
    return f"{files}, {_megabytes(manifest.size)}"


def _megabytes(size: int) -> str:
    return f"{size / 1e6:,.1f} MB"
