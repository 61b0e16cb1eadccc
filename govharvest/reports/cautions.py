"""What a user must know before relying on a workspace's results."""

from collections.abc import Iterator, Sequence
from datetime import UTC, datetime

from catalog_match.catalog import Catalog
from crawler.archiving.store import StoreUnavailable, list_files
from govharvest.pipeline.catalogs import loaded_catalogs, open_catalogs
from govharvest.pipeline.surveying.owners import harvested_owner
from govharvest.reports.orders import Order
from govharvest.workspace import harvests, settings
from govharvest.workspace.agencies import StoredAgency
from govharvest.workspace.folder import Workspace
from govharvest.workspace.settings import GPO_CATALOG, MAIN_CATALOG
from govharvest.workspace.storage import check_in_place

# A catalog barely covers an agency if it has fewer records of it than both of these.
_LEAST_RECORDS = 500
_LEAST_FOR_EACH_PUBLICATION = 0.1


def before_export(workspace: Workspace, order: Order) -> Iterator[str]:
    yield from unfinished_crawls(workspace, workspace.agencies(order.agency))
    yield from missing_catalog(workspace)
    with open_catalogs(workspace, order.against) as catalogs:
        yield from stale_catalogs(workspace, catalogs)
    yield from missing_archives(workspace)
    if order.layout.is_for_gpo and catalogs and GPO_CATALOG not in loaded_catalogs(workspace):
        used = " and ".join(each.name for each in catalogs)
        yield (
            f'No catalog is named "{GPO_CATALOG}", so {used} stands in for it; what that lacks may still be in the CGP.'
        )


def missing_catalog(workspace: Workspace) -> Iterator[str]:
    is_moved = workspace.settings.catalog.path != settings.Catalog().path
    for path in map(workspace.catalog_path, [MAIN_CATALOG] * is_moved + list(workspace.settings.catalogs)):
        if not path.exists():
            yield f"The settings name the catalog {path}, and there is no such file."


def stale_catalogs(workspace: Workspace, catalogs: Sequence[Catalog]) -> Iterator[str]:
    """Nothing is said of a catalog whose records have no dates."""
    most = workspace.settings.catalog.stale_days
    for catalog in catalogs:
        if (newest := catalog.newest) and (age := (datetime.now(UTC).date() - newest).days) > most:
            yield (
                f'The catalog "{catalog.name}" is stale: its newest record is of {newest}, {age:,} days ago, so what '
                "has been catalogued since will seem unreported; bring it up to date with `catalog fetch` or "
                f"`catalog load`, or raise stale_days ({most:,}) in {workspace.settings_path}."
            )


def weak_catalogs(workspace: Workspace, agency: StoredAgency, publications: int, matched: int) -> Iterator[str]:
    """One catalog that covers the agency is enough, and then the age of one with nothing of it does not matter."""
    with open_catalogs(workspace) as catalogs:
        holder = harvested_owner(workspace, agency).holder()
        counts = {catalog.name: holder.count_in(catalog) for catalog in catalogs}
        yield from stale_catalogs(workspace, [each for each in catalogs if counts[each.name]] or catalogs)
    enough = min(_LEAST_RECORDS, _LEAST_FOR_EACH_PUBLICATION * publications)
    if catalogs and (holder.names or holder.hosts) and max(matched, *counts.values()) < enough:
        held = ", ".join(f'{counts[each.name]:,} of {each.size:,} in "{each.name}"' for each in catalogs)
        yield (
            f"The catalog barely covers {agency.name} (records: {held}; publications harvested: {publications:,}), "
            'so "unreported" means little; load a fuller one with `catalog fetch gpo`, or add the name that the '
            f"records use to the agency's aliases in {workspace.settings_path}."
        )


def missing_archives(workspace: Workspace) -> Iterator[str]:
    with workspace.database.reading() as connection:
        names = harvests.archives_with_copies(connection)
    try:
        check_in_place(workspace.archives, workspace.settings.storage, workspace.database)
        present = list_files(workspace.archives)
    except StoreUnavailable as error:
        yield str(error)
        return
    if lost := [name for name in names if name not in present]:
        yield (
            f"{workspace.archives} lacks {len(lost)} of its WARC files, such as {lost[0]}; restore them, since a new "
            "crawl brings back only what is still online."
        )


def unfinished_crawls(workspace: Workspace, agencies: Sequence[StoredAgency]) -> Iterator[str]:
    with workspace.database.reading() as connection:
        names = [each.name for each in agencies if not harvests.latest_is_finished(connection, each.id)]
    for name in names:
        yield f"The latest run for {name} has not finished, so publications may be missing; `run` goes on with it."
