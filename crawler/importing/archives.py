"""Other people's web archives: WARC files and WACZ packages."""

from pathlib import Path

from crawler.archiving.store import Archives
from crawler.archiving.streams import Damaged
from crawler.importing.containers import holds_warcs, records
from crawler.model import HarvestError, Ledger


def is_archive(path: Path) -> bool:
    """Whether the bytes of this file, whatever its name, are those of a WARC or a WACZ."""
    try:
        return path.is_file() and holds_warcs(path)
    except OSError:
        return False


def import_archive(source: Path, archives: Archives, prefix: str, ledger: Ledger, *, max_file_bytes: int) -> None:
    """Copy and capture what the archive holds of the web. What comes before any damage is committed all the same."""
    # Late, so that `is_archive` loads neither lxml nor warcio.
    from crawler.importing.copying import Copier
    from crawler.recorder import Recorder

    if not is_archive(source):
        raise HarvestError(f"{source} is not a WARC or WACZ file that can be read.")
    damage = None
    with Recorder(archives, prefix, ledger, max_file_bytes) as recorder:
        copier = Copier(recorder)
        try:
            for record in records(source):
                copier.copy(record)
        except Damaged as error:
            damage = error
        copier.finish()
    if damage:
        kept = f"what came before was kept ({copier.count:,} of its records)" if copier.count else "nothing came before"
        raise HarvestError(f"{source} cannot be read to its end, because {damage}; {kept}.") from damage
    if not copier.count:
        raise HarvestError(f"{source} holds no web pages or files.")
