"""Checking a whole workspace, or a bag. A fault never ends a check."""

from collections.abc import Iterator
from contextlib import closing, suppress
from pathlib import Path

from govharvest.errors import BadInput
from govharvest.pipeline.progress import Progress
from govharvest.reports.bags.reading import UNREADABLE, open_bag
from govharvest.reports.fixity import stores
from govharvest.reports.fixity.archives import check_archives
from govharvest.reports.fixity.findings import Finding, Tally
from govharvest.workspace import fixity, settings
from govharvest.workspace.database import Database
from govharvest.workspace.folder import Workspace, check_is_workspace, check_server, database_address
from govharvest.workspace.settings_file import read_settings


def check_workspace(root: Path, tally: Tally, progress: Progress) -> Iterator[Finding]:
    """Not by `open_workspace`, which would migrate an earlier format, and stop at a damaged database."""
    check_is_workspace(root)
    with closing(Database(database_address(root))) as database:
        if isinstance(database.address, str):
            check_server(root, database)
        with suppress(*fixity.UNSOUND):
            database.is_current()  # which refuses a newer format
        workspace = Workspace(root, database, settings.Settings())
        try:
            workspace.settings = read_settings(workspace.settings_path)
        except BadInput as error:
            yield Finding("settings", settings.FILE_NAME, str(error).rstrip("."))
        causes = set()
        for check in (stores.check_database, stores.check_labelled, stores.check_batches, stores.check_catalogs):
            try:
                yield from check(workspace, tally)
            except fixity.UNSOUND as error:
                fixity.raise_if_cut(error)
                if (cause := str(getattr(error, "orig", "it holds values that make no sense"))) not in causes:
                    causes.add(cause)
                    yield Finding("database", workspace.database_name, f"it cannot be read ({' '.join(cause.split())})")
        yield from check_archives(workspace, tally, progress)


def check_bag(path: Path, tally: Tally) -> Iterator[Finding]:
    tally.bags += 1
    try:
        with open_bag(path) as bag:
            yield from (Finding("bag", f"{path}/{name}", problem) for name, problem in bag.faults())
            tally.bytes += bag.size_read
    except UNREADABLE as error:
        yield Finding("bag", str(path), f"it cannot be read as a bag ({error})")
