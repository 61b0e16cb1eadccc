"""A WACZ package of what was harvested from the web."""

import errno
from pathlib import Path

from crawler.archiving.wacz import Counts, NoCaptures, packing
from crawler.model import HarvestError
from govharvest import __version__
from govharvest.errors import GovharvestError, WorkspaceBusy
from govharvest.reports.values import Json
from govharvest.workspace import harvests, web_archives
from govharvest.workspace.agencies import StoredAgency
from govharvest.workspace.folder import Workspace
from govharvest.workspace.saving import replacing
from govharvest.workspace.storage import check_in_place


def write_wacz(workspace: Workspace, agency: str | None, output: Path) -> Json:
    agencies = workspace.agencies(agency)
    check_in_place(workspace.archives, workspace.settings.storage, workspace.database)
    try:
        counts = _write(workspace, agencies, output)
    except NoCaptures:
        whose = f" for {agencies[0].name}" if agency else ""
        raise GovharvestError(
            f"{workspace.root} holds nothing from the web{whose}; crawl a site or import a web archive first."
        ) from None
    except OSError as error:
        if error.errno in (errno.ENOSPC, errno.EDQUOT):
            raise GovharvestError(
                f"{output} cannot be written, since its disk is full; make room, or name a file on another disk."
            ) from error
        raise GovharvestError(f"{output} cannot be written: {error.strerror or error}.") from error
    return {
        "output": str(output),
        "bytes": output.stat().st_size,
        "warc_files": counts.warc_files,
        "captures": counts.captures,
        "pages": counts.pages,
        "borrowed_records": counts.borrowed,
        "local_records_left_out": counts.left_out,
        "revisits_without_original": counts.without_original,
    }


def _write(workspace: Workspace, agencies: list[StoredAgency], output: Path) -> Counts:
    ids = [each.id for each in agencies]
    # The name that stands in for an unnamed agency can be a path on this machine.
    names = "; ".join(each.name for each in agencies if each.named)
    title = f"Web archive: {names}" if names else "Web archive"
    with packing(workspace.archives, output.resolve().parent) as package:
        # One view, given up before the copying: while it lasts, a running crawl's write-ahead log can only grow.
        with workspace.database.reading() as connection:
            stretches = web_archives.stretches(connection, ids)
            package.offer(web_archives.bodies_elsewhere(connection, ids))
            package.borrow(web_archives.records_elsewhere(connection, ids))
            for each in ids:
                package.list_pages(web_archives.start_pages(connection, each))
                package.list_pages(web_archives.publication_pages(connection, each))
            known = set(harvests.committed_ends(connection))
        try:
            with replacing(output) as out:
                return package.write(out, stretches, title, f"govharvest {__version__}")
        except HarvestError as error:
            with workspace.database.reading() as connection:
                if known <= harvests.committed_ends(connection).keys():
                    raise
            raise WorkspaceBusy(f"{workspace.root} was pruned while it was being packed; try again.") from error
