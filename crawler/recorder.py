"""Turns answers into WARC records and captures, and hands the captures to the ledger in batches."""

import hashlib
import time
from collections.abc import Iterable
from dataclasses import dataclass, replace
from pathlib import Path
from types import TracebackType
from typing import Self

from crawler import pages
from crawler.answers import Answer, size_problem, status_problem
from crawler.heads import Head
from crawler.model import Capture, HarvestError, Ledger, Link, Location, Payload, Queued
from crawler.streams import Damaged
from crawler.urls import canonical, is_web, resolve
from crawler.warc import Original, read_original, read_payload
from crawler.writing import WarcFiles

_BATCH = 200
_BATCH_SECONDS = 0.75
_WHOLE = (200, 203)
_REDIRECTS = (301, 302, 303, 307, 308)


@dataclass(frozen=True, slots=True)
class _Content:
    sha256: str
    size: int
    markup: bytes  # empty unless it is a web page


class Recorder:
    """As a context manager, it commits what is left unless an exception ends the block."""

    def __init__(
        self, folder: Path, prefix: str, ledger: Ledger, max_file_bytes: int, info: dict[str, str] | None = None
    ) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        self.folder, self.max_file_bytes, self._ledger = folder, max_file_bytes, ledger
        self._files = WarcFiles(folder, prefix, {"software": "govharvest", **(info or {})})
        self._captures: list[Capture] = []
        self._found: dict[str, Queued] = {}
        self._uncommitted: dict[str, Payload] = {}
        self._committed_at = time.monotonic()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, kind: object, error: BaseException | None, traceback: TracebackType | None) -> None:
        try:
            if error is None:
                self.commit()
        finally:
            self._files.close()

    def record(self, answer: Answer, root: str | None = None) -> Capture:
        """Write an answer down. Its capture goes to the ledger only once it is given to `add`."""
        if answer.status not in _WHOLE:
            return _unsuccessful(answer, self._files.write(answer))
        try:
            content = self._examine(answer)
        except Damaged as damage:
            return replace(_bare(answer, self._files.write(answer)), problem=str(damage))
        record, payload = self._store(answer, content)
        return _with_page(replace(_bare(answer, record), payload=payload), content.markup, root)

    def record_revisit(self, answer: Answer, theirs: Head, earlier: Payload | None) -> Capture:
        """Write down another archive's revisit record, which has no body; `earlier` is that body, if we have it."""
        original = self._original(earlier)
        if answer.status not in (*_WHOLE, 304):
            return _unsuccessful(answer, self._files.write_foreign_revisit(answer, theirs))
        if earlier is None or original is None:
            capture = _bare(answer, self._files.write_foreign_revisit(answer, theirs))
            return replace(capture, problem="the archive only refers to an earlier copy, which it does not hold")
        answer = replace(answer, content_type=answer.content_type or original.content_type)
        capture = replace(_bare(answer, self._files.write_revisit(answer, earlier, original)), payload=earlier)
        content = _measure(read_payload(self.folder, earlier.location), answer.media_type, earlier.size)
        return _with_page(replace(capture, status=200), content.markup)

    def stored(self, sha256: str) -> Payload | None:
        return self._uncommitted.get(sha256) or self._ledger.stored(sha256)

    def add(self, capture: Capture, found: Iterable[Queued] = ()) -> None:
        self._captures.append(capture)
        for queued in found:
            if queued.key not in self._found or queued.depth < self._found[queued.key].depth:
                self._found[queued.key] = queued

    @property
    def is_due(self) -> bool:
        return len(self._captures) >= _BATCH or time.monotonic() - self._committed_at >= _BATCH_SECONDS

    def commit(self) -> None:
        if self._captures:
            self._files.sync()
            self._ledger.commit(self._captures, list(self._found.values()))
            self._captures, self._found, self._uncommitted = [], {}, {}
        self._committed_at = time.monotonic()

    def _examine(self, answer: Answer) -> _Content:
        if answer.truncated:
            raise Damaged(truncation_problem(answer.truncated, self.max_file_bytes))
        return _measure(answer.content(), answer.media_type, self.max_file_bytes)

    def _store(self, answer: Answer, content: _Content) -> tuple[Location, Payload]:
        earlier = self.stored(content.sha256)
        original = self._original(earlier)
        if earlier is None or original is None:
            record = self._files.write(answer)
            self._uncommitted[content.sha256] = Payload(content.sha256, content.size, record, answer.url, answer.at)
            return record, self._uncommitted[content.sha256]
        if (earlier.url, earlier.captured_at) == (answer.url, answer.at):  # one archive, imported twice
            return earlier.location, earlier
        # Replay puts a revisit's headers before the original's body, so the two must agree on its coding.
        if original.content_encoding != answer.header("content-encoding"):
            return self._files.write(answer), earlier
        return self._files.write_revisit(answer, earlier, original), earlier

    def _original(self, earlier: Payload | None) -> Original | None:
        """None also when its WARC file has been lost, so that the bytes are stored again."""
        try:
            return read_original(self.folder, earlier.location) if earlier else None
        except HarvestError:
            return None


def truncation_problem(reason: str, limit: int) -> str:
    if reason == "length":
        return size_problem(limit)
    return "the download took too long" if reason == "time" else "the download was cut off"


def _measure(content: Iterable[bytes], media_type: str | None, limit: int) -> _Content:
    digest, size, markup = hashlib.sha256(), 0, bytearray()
    is_page = None
    for piece in content:
        size += len(piece)
        if size > limit:
            raise Damaged(size_problem(limit))
        digest.update(piece)
        if is_page is None and piece:
            is_page = pages.is_page(piece, media_type)
        if is_page and len(markup) < pages.MOST_BYTES:
            markup += piece
    return _Content(digest.hexdigest(), size, bytes(markup))


def _bare(answer: Answer, record: Location) -> Capture:
    key = canonical(answer.url)
    return Capture(answer.url, key, answer.at, answer.status, answer.media_type, answer.charset, record)


def _unsuccessful(answer: Answer, record: Location) -> Capture:
    capture = _bare(answer, record)
    if answer.status not in _REDIRECTS or not answer.header("location"):
        return replace(capture, problem=status_problem(answer.status))
    if target := resolve(answer.url, answer.header("location")):
        return replace(capture, redirect=Link(target, canonical(target)))
    return replace(capture, problem="it redirects to something that is not a web address")


def _with_page(capture: Capture, markup: bytes, root: str | None = None) -> Capture:
    if not markup:
        return capture
    page = pages.read_page(markup, capture.url, capture.charset, root)
    capture = replace(capture, title=page.title, links=page.links)
    return replace(capture, payload=None, redirect=page.moved_to) if page.moved_to and is_web(capture.url) else capture
