"""Which records go into a package: the web's own, and the originals that they need from other files."""

import base64
import gzip
import hashlib
import re
import sqlite3
import zlib
from collections.abc import Iterable, Iterator
from dataclasses import replace
from datetime import datetime
from uuid import uuid4

from crawler.archiving.cdxj import WHOLE, Index
from crawler.archiving.heads import Head
from crawler.archiving.scanning import Scanned, moment, scan, stored_bytes
from crawler.archiving.store import Archives
from crawler.archiving.warc import read_payload
from crawler.model import Location, Payload

Copy = tuple[Scanned, Iterable[bytes]]  # a record, and its gzipped bytes

_TABLES = """
CREATE TABLE elsewhere (
    url TEXT, at TEXT, file TEXT, start INT, end INT, size INT, PRIMARY KEY (url, at, file, start)
) WITHOUT ROWID;
CREATE TABLE borrowed (file TEXT, start INT, end INT, part TEXT, PRIMARY KEY (file, start)) WITHOUT ROWID;
"""
# Borrowed records go in two files, so that a reader can tell the agency's own captures from mere bodies.
SHARED, ORIGINALS = "shared", "originals"
_REFERENCE = ("WARC-Refers-To", "WARC-Refers-To-Target-URI", "WARC-Refers-To-Date")


def is_local(url: str) -> bool:
    return url.removeprefix("urn:rendered:").startswith("file:")


class Selection:
    def __init__(self, archives: Archives, scratch: sqlite3.Connection, index: Index) -> None:
        self.left_out = self.borrowed = 0
        self._archives, self._scratch, self._index = archives, scratch, index
        scratch.executescript(_TABLES)

    def offer(self, originals: Iterable[Payload]) -> None:
        """Bodies that a revisit may refer to, and that `own` will not come upon or will leave out."""
        rows = ((each.url, each.captured_at.isoformat(), *_columns(each.location), each.size) for each in originals)
        self._scratch.executemany("INSERT OR IGNORE INTO elsewhere VALUES (?, ?, ?, ?, ?, ?)", rows)

    def borrow(self, records: Iterable[Location], part: str) -> None:
        rows = ((*_columns(each), part) for each in records)
        self._scratch.executemany("INSERT OR IGNORE INTO borrowed VALUES (?, ?, ?, ?)", rows)

    def own(self, stretch: Location) -> Iterator[Copy]:
        """Each must be in the index before the next is asked for."""
        for record in scan(self._archives, stretch):
            if is_local(record.url):
                self.left_out += 1
            elif record.kind == "revisit" and is_local(record.fields.get("warc-refers-to-target-uri")):
                yield self._freed_from_folder(record)
            else:
                if record.kind == "revisit":
                    self.borrow((location for location, _ in self._originals(record)), ORIGINALS)
                yield self._verbatim(record)

    def others(self, part: str, name: str, software: str, now: datetime) -> Iterator[Copy]:
        """A WARC file of what has been borrowed."""
        yield _warcinfo(name, software, now)
        query = "SELECT file, start, end FROM borrowed WHERE part = ? ORDER BY file, start"
        for row in self._scratch.execute(query, (part,)):
            for record in scan(self._archives, Location(*row)):
                self.borrowed += 1
                yield self._verbatim(record)

    def _verbatim(self, record: Scanned) -> Copy:
        return record, stored_bytes(self._archives, record.location)

    def _originals(self, revisit: Scanned) -> list[tuple[Location, int]]:
        at = moment(revisit.fields.get("warc-refers-to-date"))
        query = "SELECT file, start, end, size FROM elsewhere WHERE url = ? AND at = ?"
        rows = self._scratch.execute(query, (revisit.fields.get("warc-refers-to-target-uri"), at and at.isoformat()))
        return [(Location(file, start, end), size) for file, start, end, size in rows]

    def _freed_from_folder(self, revisit: Scanned) -> Copy:
        """Its original came from a folder and is left out. The first such revisit takes the body in its place."""
        if holder := self._index.holder(revisit.digest):
            fields = _changed(revisit.fields, dict(zip(_REFERENCE, holder, strict=True)))
            return replace(revisit, fields=fields), _packed(fields, revisit.http, [])
        originals = self._originals(revisit)
        if not (originals and revisit.http.raw and revisit.http.status in WHOLE):
            fields = _changed(revisit.fields, dict.fromkeys(_REFERENCE, ""))
            return replace(revisit, fields=fields), _packed(fields, revisit.http, [])
        location, size = originals[0]
        block = hashlib.sha1(revisit.http.raw, usedforsecurity=False)
        for piece in read_payload(self._archives, location):
            block.update(piece)
        changes = dict.fromkeys((*_REFERENCE, "WARC-Profile"), "") | {
            "WARC-Type": "response",
            "WARC-Block-Digest": "sha1:" + base64.b32encode(block.digest()).decode(),
            "Content-Length": str(len(revisit.http.raw) + size),
        }
        fields = _changed(revisit.fields, changes)
        return replace(revisit, fields=fields), _packed(fields, revisit.http, read_payload(self._archives, location))


def _columns(location: Location) -> tuple[str, int, int]:
    return location.file, location.offset, location.end


def _changed(fields: Head, changes: dict[str, str]) -> Head:
    """An empty value removes its field."""
    kept = re.sub(rf"(?im)^(?:{'|'.join(changes)}):.*\n".encode(), b"", fields.raw).removesuffix(b"\r\n")
    return Head(kept + "".join(f"{name}: {value}\r\n" for name, value in changes.items() if value).encode() + b"\r\n")


def _packed(fields: Head, http: Head, body: Iterable[bytes]) -> Iterator[bytes]:
    packer = zlib.compressobj(wbits=16 + zlib.MAX_WBITS)
    yield packer.compress(fields.raw + http.raw)
    yield from map(packer.compress, body)
    yield packer.compress(b"\r\n\r\n") + packer.flush()


def _warcinfo(name: str, software: str, now: datetime) -> Copy:
    block = f"format: WARC File Format 1.1\r\nsoftware: {software}\r\n".encode()
    values = {
        "WARC-Type": "warcinfo",
        "WARC-Record-ID": f"<urn:uuid:{uuid4()}>",
        "WARC-Date": f"{now:%Y-%m-%dT%H:%M:%SZ}",
        "WARC-Filename": name,
        "Content-Type": "application/warc-fields",
        "Content-Length": str(len(block)),
    }
    fields = _changed(Head(b"WARC/1.1\r\n\r\n"), values)
    data = gzip.compress(fields.raw + block + b"\r\n\r\n")
    return Scanned(Location(name, 0, len(data)), fields, Head(b""), now, b""), [data]
