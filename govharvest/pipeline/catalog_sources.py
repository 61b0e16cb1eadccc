"""Turning the files, folders and web addresses that are given for a catalog into files on this machine."""

import re
import shutil
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from filelock import FileLock, Timeout

from catalog_match.errors import CatalogError
from catalog_match.fetching.addresses import Address, BadAddress
from catalog_match.fetching.downloads import download_records
from catalog_match.fetching.faults import FetchFailed
from catalog_match.fetching.folders import Found, Skipped, find_records
from catalog_match.fetching.web import Web
from govharvest.errors import BadInput, SourceFailed, WorkspaceBusy, WrongCall
from govharvest.pipeline.harvesting.planning import identity
from govharvest.pipeline.progress import Progress
from govharvest.workspace.folder import Workspace

DOWNLOADS_NAME = "fetching"
_MOST_SKIPPED_NOTES = 20
Source = Path | Address


def parse_catalog_sources(given: Sequence[str]) -> list[Source]:
    if not all(given):
        raise WrongCall("A catalog's source is empty; name a file, a folder or a web address.")
    return [checked_address(each) if re.match(r"\s*[A-Za-z][\w+.-]+://", each) else Path(each) for each in given]


def checked_address(given: str) -> Address:
    try:
        return Address.parse(given)
    except BadAddress as error:
        raise WrongCall(str(error)) from None


@contextmanager
def local_files(workspace: Workspace, name: str, sources: Sequence[Source], progress: Progress) -> Iterator[Found]:
    """The files for the catalog `name`, in order. Load them inside the block: downloads are removed when it ends."""
    in_folders = {
        each: find_records(each, workspace.root) for each in sources if isinstance(each, Path) and each.is_dir()
    }
    with ExitStack() as stack:
        copies: dict[Source, Path] = {}
        if addresses := list(dict.fromkeys(each for each in sources if isinstance(each, Address))):
            folder, web = stack.enter_context(downloads_folder(workspace, name, "load")), web_of(workspace, progress)
            with progress.stage("Downloading records") as update:
                for address in addresses:
                    copies[address] = download_records(web, address, folder)
                    update(len(copies), len(addresses))
        found = Found([], [skipped for each in in_folders.values() for skipped in each.skipped])
        for source in sources:
            if isinstance(source, Address):
                found.files.append(copies[source])
            else:
                found.files.extend(in_folders[source].files if source in in_folders else [source])
        note_skipped(found.skipped, progress)
        try:
            yield found
        except CatalogError as error:
            raise _by_address(error, copies) from None


@contextmanager
def downloads_folder(workspace: Workspace, name: str, way: str) -> Iterator[Path]:
    """It is removed when the block ends well. Otherwise it stays, so that the next try can go on from it."""
    folder = workspace.root / DOWNLOADS_NAME / f"{name}.{way}"
    try:
        held = FileLock(workspace.root / "locks" / f"fetch-{folder.name}.lock").acquire(blocking=False)
    except Timeout:
        raise WorkspaceBusy(f'Another command is fetching the catalog "{name}"; try again when it ends.') from None
    with held:
        folder.mkdir(parents=True, exist_ok=True)
        try:
            yield folder
        except FetchFailed as failure:
            raise SourceFailed(str(failure)) from None
        shutil.rmtree(folder, ignore_errors=True)
        with suppress(OSError):
            folder.parent.rmdir()


def web_of(workspace: Workspace, progress: Progress) -> Web:
    crawl = workspace.settings.crawl
    return Web(identity(crawl), crawl.delay, progress.note)


def note_skipped(skipped: Sequence[Skipped], progress: Progress) -> None:
    for each in skipped[:_MOST_SKIPPED_NOTES]:
        progress.note(f"Skipped {each.file}: {each.reason}.")
    if more := skipped[_MOST_SKIPPED_NOTES:]:
        progress.note(f"Skipped {len(more):,} more; `catalog load --json` lists them all.")


def _by_address(error: CatalogError, copies: dict[Source, Path]) -> Exception:
    """A copy that the load has refused is not kept, since the server may have a sound one next time."""
    message = str(error)
    for address, path in copies.items():
        if str(path) in message:
            path.unlink()
            message = message.replace(str(path), str(address))
    return BadInput(message)
