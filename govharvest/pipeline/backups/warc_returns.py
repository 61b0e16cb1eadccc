"""The WARC files of a backup, into the store of a restored workspace."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path

from crawler.archiving.store import Archives, StoreUnavailable, list_files, probe, put_file, remove_file
from govharvest.errors import WrongCall
from govharvest.pipeline.backups.manifest import WARC_NAME, Manifest
from govharvest.pipeline.backups.streams import Passage, counting
from govharvest.pipeline.progress import Progress

_CLAIM_NAME, _SCRATCH_NAME = "store.txt", "part.warc.gz"


def check_store(archives: Archives, manifest: Manifest, yard: Path) -> None:
    """It must be empty, but for what a killed restore has put there. A backup without WARC files adds nothing."""
    if not manifest.has_warc:
        return
    claim = yard / _CLAIM_NAME
    is_ours = claim.exists() and claim.read_text(encoding="utf-8") == str(archives)
    present = {name for name in list_files(archives) if name.endswith(".warc.gz")}
    if present - (manifest.warc.keys() if is_ours else set()):
        raise WrongCall(f"{archives} already holds WARC files; name an empty folder or store.")
    if isinstance(archives, Path):
        archives.mkdir(exist_ok=True)
    probe(archives)


@contextmanager
def putting_back(
    backup: Path, manifest: Manifest, archives: Archives, yard: Path, progress: Progress
) -> Iterator[None]:
    """They are taken away again if what follows fails."""
    added = manifest.warc.keys() - list_files(archives).keys()
    (yard / _CLAIM_NAME).write_text(str(archives), encoding="utf-8")
    try:
        with counting(progress, "Copying WARC files", sum(each.size for each in manifest.warc.values())) as count:
            for name, entry in manifest.warc.items():
                with _cut_to(backup / WARC_NAME / name, entry.size, yard / _SCRATCH_NAME) as path:
                    put_file(archives, name, path)
                count(entry.size)
        yield
    except BaseException:
        with suppress(StoreUnavailable):
            for name in added:
                remove_file(archives, name)
            if len(added) == len(manifest.warc):
                (yard / _CLAIM_NAME).unlink()
        raise


def lacking(archives: Archives, ends: Mapping[str, int]) -> list[str]:
    sizes = list_files(archives)
    return sorted(name for name, end in ends.items() if sizes.get(name, -1) < end)


@contextmanager
def _cut_to(path: Path, size: int, scratch: Path) -> Iterator[Path]:
    if path.stat().st_size == size:
        yield path
        return
    try:
        with path.open("rb") as source, scratch.open("wb") as part:
            Passage().carry(source, part, until=size)
        yield scratch
    finally:
        scratch.unlink(missing_ok=True)
