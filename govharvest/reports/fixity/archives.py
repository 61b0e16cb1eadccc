"""The WARC files against the database, and whom their damage touches."""

from collections.abc import Iterator
from contextlib import closing, suppress
from functools import cached_property

from crawler.archiving.checking import Damage, FileCheck
from crawler.archiving.store import address_of, list_files, size_of
from crawler.archiving.warc import prefix_of
from crawler.urls import canonical
from govharvest.pipeline.progress import Progress
from govharvest.reports.fixity.findings import Finding, Tally
from govharvest.workspace import fixity, harvests
from govharvest.workspace.fixity import Inventory
from govharvest.workspace.folder import Workspace
from govharvest.workspace.pruning import contents
from govharvest.workspace.storage import ARCHIVES_NAME, MARKS, PRUNED_NAME, check_in_place

_MEGABYTE = 1_000_000


def check_archives(workspace: Workspace, tally: Tally, progress: Progress) -> Iterator[Finding]:
    with suppress(*fixity.UNSOUND):
        check_in_place(workspace.archives, workspace.settings.storage, workspace.database)
    # Listed first: a file that a crawl begins after the database was read is then not seen at all.
    present = list_files(workspace.archives)
    with closing(Inventory()) as inventory:
        try:
            with workspace.database.reading() as connection:
                ends = {str(name): int(end) for name, end in harvests.committed_ends(connection).items()}
                inventory.take(connection)
        except fixity.UNSOUND as error:
            fixity.raise_if_cut(error)
            ends = {name: size for name, size in present.items() if prefix_of(name)}
            problem = "it cannot say what the WARC files should hold, so their records were checked only in themselves"
            yield Finding("database", workspace.database_name, problem)
        found = list(_check(_Blame(workspace, inventory), ends, tally, progress))  # a bar and lines would mingle
    yield from found
    for name in sorted(present.keys() - {*ends, *MARKS}):
        problem = f"the database knows nothing of it, so it was not read{_origin(workspace, name)}"
        yield Finding("warc", _where(workspace, name), problem, is_damage=False)


def _origin(workspace: Workspace, name: str) -> str:
    if (workspace.root / PRUNED_NAME / name).exists():
        return "; `prune` left it, and a later one removes it"
    return "; a run that is going or was stopped leaves such a file" if prefix_of(name) else ""


def _where(workspace: Workspace, name: str) -> str:
    return address_of(workspace.archives, name) if workspace.settings.storage.url else f"{ARCHIVES_NAME}/{name}"


def _is_pruned_since(workspace: Workspace, name: str) -> bool:
    with suppress(*fixity.UNSOUND), workspace.database.reading() as connection:
        return not contents.is_known(connection, name)
    return False


def _check(blame: "_Blame", ends: dict[str, int], tally: Tally, progress: Progress) -> Iterator[Finding]:
    done, total = 0, sum(ends.values())
    with progress.stage("Reading WARC files (MB)") as update:

        def advanced(offset: int) -> None:
            update((done + offset) // _MEGABYTE, total // _MEGABYTE)

        for name, end in sorted(ends.items()):
            check = FileCheck(blame.workspace.archives, name, end, blame.inventory.records(name))
            damage, size = check.damage(advanced), size_of(blame.workspace.archives, name) or 0
            if size or not _is_pruned_since(blame.workspace, name):
                yield from (blame.finding(name, each) for each in damage)
            if (tail := size - end) > 0:
                problem = f"its last {tail:,} bytes are not committed, as when a run is going or was stopped"
                yield Finding("warc", _where(blame.workspace, name), problem, False, end, end + tail)
            done += end
            tally.warc_files += 1
            tally.records += check.records
            tally.payloads += check.bodies
            tally.bytes += min(end, size)


class _Blame:
    def __init__(self, workspace: Workspace, inventory: Inventory) -> None:
        self.workspace, self.inventory = workspace, inventory

    def finding(self, name: str, damage: Damage) -> Finding:
        """A body is stored once, so its loss touches every address that gave it."""
        hashes, own_urls = self.inventory.within(name, damage.start, damage.end)
        urls, ids = set[str](), set[str]()
        with suppress(*fixity.UNSOUND):  # which has a finding of its own
            with self.workspace.database.reading() as connection:
                urls, ids = fixity.holders(connection, hashes)
            ids.update(each for url in urls for each in self._by_requisite.get(canonical(url), ()))
        where = _where(self.workspace, name)
        return Finding("warc", where, damage.problem, True, damage.start, damage.end, ids, {*urls, *own_urls})

    @cached_property
    def _by_requisite(self) -> dict[str, set[str]]:
        with self.workspace.database.reading() as connection:
            return fixity.publications_by_requisite(connection, canonical)
