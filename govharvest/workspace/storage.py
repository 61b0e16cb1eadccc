"""From the settings to the store of WARC files."""

import os
import re
from pathlib import Path
from urllib.parse import unquote

from sqlalchemy import func, select

from crawler.archiving.store import Archives, ObjectStore, StoreUnavailable, list_files, size_of
from govharvest.errors import BadInput
from govharvest.workspace.database import Database
from govharvest.workspace.schema import archive
from govharvest.workspace.settings import Storage

ARCHIVES_NAME = "warc"
SPOOL_NAME = "spool"
PRUNED_NAME = "pruned"
START_ANEW_NAME = "start-anew"
STORE_ID_NAME = ".store-id"  # by which crawlers know the store
MARKS = (START_ANEW_NAME, STORE_ID_NAME)  # which may lie among the WARC files
_URL = re.compile(r"([a-z][a-z0-9+.-]+):(/*)(.*)", re.IGNORECASE | re.DOTALL)  # a single letter is a Windows drive
_CANNOT_KEEP = ("http", "https", "memory", "data")


def archives_of(root: Path, chosen: Storage) -> Archives:
    """Nothing is asked of the store, and no library is loaded."""
    if not (found := _URL.fullmatch(given := chosen.url.strip())):
        return (root / os.path.expanduser(given or ARCHIVES_NAME)).absolute()  # noqa: PTH111 (Path's raises)
    scheme, slashes, place = found[1].lower(), found[2], found[3].rstrip("/")
    if scheme == "file" and len(slashes) in (1, 3):
        return Path(unquote(place if re.match("[A-Za-z]:", place) else f"/{place}"))
    if scheme in (*_CANNOT_KEEP, "file") or slashes != "//" or not place:
        raise BadInput(
            'The url under [storage] must be a folder, or a store such as "s3://bucket/warc"; '
            'the address of an S3 server goes in its options, as { endpoint_url = "https://s3.library.example" }.'
        )
    return ObjectStore(f"{scheme}://{place}", (root / SPOOL_NAME).absolute(), chosen.options)


def check_in_place(archives: Archives, chosen: Storage, database: Database) -> None:
    """A share that is not mounted, or a slip in the url, looks like a store that has lost every file."""
    if not chosen.url.strip():
        return
    with database.reading() as connection:
        first = connection.execute(select(func.min(archive.c.name))).scalar()
    if size_of(archives, first or START_ANEW_NAME) is not None or not first:
        return
    with database.reading() as connection:
        known = connection.execute(select(archive.c.name)).scalars().all()
    if list_files(archives).keys().isdisjoint({*known, START_ANEW_NAME}):
        raise StoreUnavailable(
            f"{archives} holds none of this workspace's WARC files; mount it, move them there, or correct url under "
            f"[storage] (if they are lost for good, put a file named {START_ANEW_NAME} there)."
        )
