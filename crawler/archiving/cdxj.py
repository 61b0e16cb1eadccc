"""A CDXJ index, sorted on disk and written in gzipped blocks."""

import gzip
import hashlib
import json
import re
import sqlite3
from collections.abc import Iterator
from dataclasses import dataclass

from crawler.archiving.replay_keys import body_as_query, posted_key, surt
from crawler.archiving.scanning import Scanned
from crawler.model import Location

BLOCK_LINES = 1024
WHOLE = (None, 200, 203)  # a resource record has no status, and a revisit record need have none
_TABLES = """
CREATE TABLE line (text TEXT PRIMARY KEY) WITHOUT ROWID;
CREATE TABLE body (digest TEXT PRIMARY KEY, id TEXT, url TEXT, date TEXT, entry TEXT) WITHOUT ROWID;
CREATE TABLE revisit (digest TEXT, start TEXT, entry TEXT);
"""


@dataclass(frozen=True, slots=True)
class Block:
    start: str  # the key and time of its first line
    data: bytes

    def summary(self, offset: int) -> bytes:
        """Its line in the `.idx` file."""
        digest = "sha256:" + hashlib.sha256(self.data).hexdigest()
        return f"{self.start} {json.dumps({'offset': offset, 'length': len(self.data), 'digest': digest})}\n".encode()


def summary_heading(index_name: str) -> bytes:
    return f"!meta 0 {json.dumps({'format': 'cdxj-gzip-1.0', 'filename': index_name})}\n".encode()


class Index:
    def __init__(self, scratch: sqlite3.Connection) -> None:
        self.captures = 0
        self._scratch = scratch
        self._posts: dict[str, dict[str, str]] = {}  # by the id of an answer that is still to come
        scratch.executescript(_TABLES)

    def add(self, record: Scanned, place: Location) -> None:
        """`place` is where the record stands in the package."""
        if record.kind == "request":
            self._note_request(record)
        elif record.kind in ("response", "resource", "revisit"):
            self._add_capture(record, place)

    def holder(self, digest: str) -> tuple[str, str, str] | None:
        """The id, address and date of a record so far that holds this body."""
        row = self._scratch.execute("SELECT id, url, date FROM body WHERE digest = ?", (digest,)).fetchone()
        return (row[0], row[1], row[2]) if row else None

    def settle_revisits(self) -> int:
        """Call it once all records are in. It says how many revisits have no original among them."""
        lacking = 0
        query = "SELECT start, revisit.entry, body.entry FROM revisit LEFT JOIN body USING (digest)"
        for start, own, original in self._scratch.execute(query):
            entry = json.loads(own)
            if original is None:
                lacking += 1
            elif entry.get("status") == "304":  # pywb would replay the 304 itself, and the reader see nothing
                del entry["status"]
                entry |= json.loads(original)
            self._add_line(start, entry)
        return lacking

    def blocks(self) -> Iterator[Block]:
        rows = self._scratch.execute("SELECT text FROM line ORDER BY text")
        while lines := [text for (text,) in rows.fetchmany(BLOCK_LINES)]:
            yield Block(" ".join(lines[0].split(" ", 2)[:2]), gzip.compress("".join(lines).encode(), 6, mtime=0))

    def _note_request(self, request: Scanned) -> None:
        method = request.http.raw.partition(b" ")[0]
        if method in (b"POST", b"PUT"):
            query = body_as_query(request.http.get("content-type"), request.posted)
            self._posts[request.fields.get("warc-concurrent-to")] = {"method": method.decode(), "requestBody": query}

    def _add_capture(self, record: Scanned, place: Location) -> None:
        self.captures += 1
        record_id, status = record.fields.get("warc-record-id"), record.http.status
        post = self._posts.pop(record_id, {})
        key = posted_key(record.url, post["method"], post["requestBody"]) if post else surt(record.url)
        start, described = f"{key} {record.at:%Y%m%d%H%M%S}", _described(record, place)
        entry = {"url": record.url, **described, **post}
        if record.kind == "revisit" and status in (*WHOLE, 304):
            self._scratch.execute("INSERT INTO revisit VALUES (?, ?, ?)", (record.digest, start, json.dumps(entry)))
            return
        self._add_line(start, entry)
        if status in WHOLE and record.digest and not record.fields.get("warc-truncated"):
            body = record.digest, record_id, record.url, record.fields.get("warc-date"), json.dumps(described)
            self._scratch.execute("INSERT OR IGNORE INTO body VALUES (?, ?, ?, ?, ?)", body)

    def _add_line(self, start: str, entry: dict[str, str]) -> None:
        self._scratch.execute("INSERT INTO line VALUES (?)", (f"{start} {json.dumps(entry)}\n",))


def _described(record: Scanned, place: Location) -> dict[str, str]:
    content_type = (record.fields if record.kind == "resource" else record.http).get("content-type")
    values = {
        "mime": "warc/revisit" if record.kind == "revisit" else re.split(r"[;\s]", content_type)[0],
        "status": str(record.http.status or ""),
        "digest": record.digest,
        "length": str(place.end - place.offset),
        "offset": str(place.offset),
        "filename": place.file,
    }
    return {name: value for name, value in values.items() if value}
