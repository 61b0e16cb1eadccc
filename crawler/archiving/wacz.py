"""Writing a WACZ 1.1.1 package of our own WARC files."""

import errno
import hashlib
import itertools
import json
import os
import sqlite3
import stat
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import BinaryIO
from zipfile import ZIP_DEFLATED, ZIP_STORED, ZipFile, ZipInfo

from crawler.archiving.cdxj import Index, summary_heading
from crawler.archiving.scanning import check_length
from crawler.archiving.selecting import ORIGINALS, SHARED, Copy, Selection
from crawler.archiving.store import Archives
from crawler.model import Location, Payload

_INDEX = "index.cdx.gz"
_SETUP = """
PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF; PRAGMA cache_size = -32000;
CREATE TABLE page (url TEXT UNIQUE, line BLOB);
CREATE TABLE summary (line BLOB);
"""


class NoCaptures(Exception):
    """Nothing in the WARC files came from the web."""


@dataclass(frozen=True, slots=True)
class Page:
    url: str
    at: datetime
    title: str | None


@dataclass(frozen=True, slots=True)
class Counts:
    warc_files: int
    captures: int
    pages: int
    borrowed: int  # originals from other WARC files
    left_out: int  # records of `file:` addresses
    without_original: int  # revisit records


@contextmanager
def packing(archives: Archives, scratch_folder: Path) -> Iterator["Package"]:
    """All that grows with the number of records is kept in a database, which lasts as long as the block."""
    with TemporaryDirectory(".partial", ".wacz-index.", scratch_folder) as temporary:
        try:
            with closing(sqlite3.connect(Path(temporary, "scratch.sqlite"))) as scratch:
                yield Package(archives, scratch)
        except sqlite3.OperationalError as error:
            code = errno.ENOSPC if error.sqlite_errorcode == sqlite3.SQLITE_FULL else errno.EIO
            raise OSError(code, os.strerror(code)) from error


class Package:
    def __init__(self, archives: Archives, scratch: sqlite3.Connection) -> None:
        scratch.executescript(_SETUP)
        self._archives, self._scratch, self._now = archives, scratch, datetime.now(UTC)
        self._index = Index(scratch)
        self._selection = Selection(archives, scratch, self._index)
        self._resources: list[dict[str, object]] = []
        self._warc_files = self._pages = 0

    def offer(self, originals: Iterable[Payload]) -> None:
        """Bodies in other WARC files, or from folders. Each goes in only if a revisit record refers to it."""
        self._selection.offer(originals)

    def borrow(self, records: Iterable[Location]) -> None:
        """Captures of our own whose records stand in other WARC files."""
        self._selection.borrow(records, SHARED)

    def list_pages(self, pages: Iterable[Page]) -> None:
        """The first page with an address counts."""
        rows = ((page.url, _page_line(page)) for page in pages)
        self._pages += self._scratch.executemany("INSERT OR IGNORE INTO page VALUES (?, ?)", rows).rowcount

    def write(self, out: BinaryIO, stretches: Sequence[Location], title: str, software: str) -> Counts:
        """`stretches` are the WARC files, each up to its committed end."""
        for stretch in stretches:  # now, and not after hours of copying
            check_length(self._archives, stretch)
        with ZipFile(out, "w") as package:
            for stretch in stretches:
                self._add_warc(package, stretch.file, self._selection.own(stretch))
            for part in (SHARED, ORIGINALS):
                name = f"{part}-{self._now:%Y%m%d%H%M%S}.warc.gz"
                self._add_warc(package, name, self._selection.others(part, name, software, self._now))
            if not self._index.captures:
                raise NoCaptures
            lacking = self._index.settle_revisits()
            self._add(package, f"indexes/{_INDEX}", self._index_blocks())
            self._add(package, "indexes/index.idx", self._lines(summary_heading(_INDEX), "summary"))
            heading = _line({"format": "json-pages-1.0", "id": "pages", "title": "Start addresses and publications"})
            self._add(package, "pages/pages.jsonl", self._lines(heading, "page"))
            self._add_manifest(package, title, software)
        borrowed, left_out = self._selection.borrowed, self._selection.left_out
        return Counts(self._warc_files, self._index.captures, self._pages, borrowed, left_out, lacking)

    def _add_warc(self, package: ZipFile, name: str, copies: Iterator[Copy]) -> None:
        opening = list(itertools.islice(copies, 1))
        if opening and opening[0][0].kind == "warcinfo":
            opening += itertools.islice(copies, 1)
        if any(record.kind != "warcinfo" for record, _ in opening):
            self._add(package, f"archive/{name}", self._indexed(name, itertools.chain(opening, copies)))
            self._warc_files += 1

    def _indexed(self, name: str, copies: Iterable[Copy]) -> Iterator[bytes]:
        end = 0
        for record, data in copies:
            offset = end
            for piece in data:
                end += len(piece)
                yield piece
            self._index.add(record, Location(name, offset, end))

    def _index_blocks(self) -> Iterator[bytes]:
        offset = 0
        for block in self._index.blocks():
            self._scratch.execute("INSERT INTO summary VALUES (?)", (block.summary(offset),))
            offset += len(block.data)
            yield block.data

    def _lines(self, heading: bytes, table: str) -> Iterator[bytes]:
        yield heading
        yield from (line for (line,) in self._scratch.execute(f"SELECT line FROM {table} ORDER BY rowid"))

    def _add_manifest(self, package: ZipFile, title: str, software: str) -> None:
        about = {"title": title, "created": _time(self._now), "software": software}
        manifest = {"profile": "data-package", "wacz_version": "1.1.1", **about, "resources": self._resources}
        digest = self._add(package, "datapackage.json", [json.dumps(manifest, indent=2).encode()])
        self._add(package, "datapackage-digest.json", [_line({"path": "datapackage.json", "hash": digest})])

    def _add(self, package: ZipFile, path: str, content: Iterable[bytes]) -> str:
        member, digest = ZipInfo(path, self._now.timetuple()[:6]), hashlib.sha256()
        member.compress_type = ZIP_STORED if path.endswith(".gz") else ZIP_DEFLATED  # readers seek within .gz files
        member.external_attr = (stat.S_IFREG | 0o644) << 16
        with package.open(member, "w", force_zip64=True) as out:
            for piece in content:
                digest.update(piece)
                out.write(piece)
        named = f"sha256:{digest.hexdigest()}"
        self._resources.append({"name": Path(path).name, "path": path, "hash": named, "bytes": member.file_size})
        return named


def _page_line(page: Page) -> bytes:
    name = hashlib.sha256(page.url.encode()).hexdigest()[:24]
    return _line({"id": name, "url": page.url, "ts": _time(page.at), "title": page.title or page.url})


def _line(value: dict[str, str]) -> bytes:
    return json.dumps(value).encode() + b"\n"


def _time(at: datetime) -> str:
    return f"{at.astimezone(UTC):%Y-%m-%dT%H:%M:%SZ}"
