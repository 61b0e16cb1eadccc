"""From the settings to the store of WARC files."""

from pathlib import Path

from crawler.archiving.store import Archives
from govharvest.workspace.settings import Storage

ARCHIVES_NAME = "warc"


def archives_of(root: Path, chosen: Storage) -> Archives:
    return root / Path(chosen.url or ARCHIVES_NAME).expanduser()
