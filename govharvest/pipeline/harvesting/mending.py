"""Clearing up the WARC files that killed harvesters were writing."""

from collections.abc import Iterable

from crawler.archiving.store import ObjectStore, local_folder
from crawler.archiving.warc import cut_torn_tails, prefixes
from govharvest.workspace import fleet, harvests, leases
from govharvest.workspace.folder import Workspace
from govharvest.workspace.storage import check_in_place


def mend_archives(workspace: Workspace, agency_id: int) -> None:
    """The caller holds the agency's lock."""
    check_in_place(workspace.archives, workspace.settings.storage, workspace.database)
    with workspace.database.writing() as connection:
        fleet.end_sittings(connection, agency_id)
    own = harvests.archive_prefix(agency_id)
    _mend(
        workspace,
        (each for each in prefixes(local_folder(workspace.archives)) if harvests.agency_prefix_of(each) == own),
    )


def clear_spool(workspace: Workspace) -> None:
    """Of a crawler, whose files no run can reach before they are uploaded."""
    if isinstance(workspace.archives, ObjectStore):
        _mend(
            workspace, (each for each in prefixes(workspace.archives.spool) if harvests.agency_prefix_of(each) != each)
        )


def _mend(workspace: Workspace, found: Iterable[str]) -> None:
    """A guest that is at work, or still leaving, is left to the next time."""
    for prefix in sorted(found):
        with workspace.database.reading() as connection:
            is_writing = any(each.holder == prefix and each.crawler for each in leases.in_force(connection))
            ends = harvests.committed_ends(connection, prefix)
        if not is_writing:
            cut_torn_tails(workspace.archives, prefix, ends)
