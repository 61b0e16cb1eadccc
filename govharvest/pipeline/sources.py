"""What the user named as sources, checked before anything is created or fetched."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import urlsplit

from crawler.importing.archives import is_archive
from govharvest.errors import SourceFailed, WrongCall
from govharvest.workspace.agencies import origin_of


@dataclass(frozen=True)
class Sources:
    seeds: tuple[str, ...] = ()
    folders: tuple[Path, ...] = ()  # and single documents
    archives: tuple[Path, ...] = ()

    def __bool__(self) -> bool:
        return bool(self.seeds or self.folders or self.archives)

    @property
    def origins(self) -> set[str]:
        return {origin_of(each) for each in (*self.seeds, *(path.as_uri() for path in (*self.folders, *self.archives)))}


def parse_sources(given: Sequence[str]) -> Sources:
    seeds = [checked_seed(each) for each in given if "://" in each]
    paths = [_checked_path(each) for each in given if "://" not in each]
    archives = [path for path in paths if is_archive(path)]
    folders = [path for path in paths if path not in archives]
    for path in folders:
        if path.is_file() and path.name.lower().endswith((".warc", ".warc.gz", ".wacz")):
            raise SourceFailed(f"{path} is named as a web archive, but it is empty, damaged or something else.")
    return Sources(tuple(dict.fromkeys(seeds)), tuple(dict.fromkeys(folders)), tuple(dict.fromkeys(archives)))


def checked_seed(given: str) -> str:
    try:
        parts = urlsplit(given.strip())
        usable = parts.scheme in ("http", "https", "ftp") and parts.hostname and parts.port != 0
    except ValueError:
        usable = False
    if not usable:
        raise WrongCall(f"{given} is not a start address: it needs http://, https:// or ftp://, and a host.")
    if parts.username is not None:
        raise WrongCall(f"The start address at {parts.hostname} holds a login, and only public pages are crawled.")
    return parts._replace(path=parts.path or "/", fragment="").geturl()


def _checked_path(given: str) -> Path:
    if given and Path(given).exists():
        return Path(given).resolve()
    if re.match(r"(([\w-]+\.)+(gov|mil|us|org|edu|com|net)|[\w.-]+:\d+)(/|$)", given, re.IGNORECASE):
        raise WrongCall(f"There is no file or folder {given}; for a site, write https://{given}.")
    raise SourceFailed(f'There is no file or folder "{given}".')
