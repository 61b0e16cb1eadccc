"""Turns answers into WARC records and captures, and hands the captures to the ledger in batches."""

import hashlib
import time
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from types import TracebackType
from typing import Self

from crawler.archiving.answers import Answer, size_problem, status_problem
from crawler.archiving.heads import Head
from crawler.archiving.store import NO_ROOM, Archives, ObjectStore, StoreUnavailable, full_disk, local_folder
from crawler.archiving.streams import Damaged, joined
from crawler.archiving.warc import Original, read_original, read_payload
from crawler.archiving.writing import WarcFiles
from crawler.bounds import host_of
from crawler.finding import pages
from crawler.model import Capture, HarvestError, Ledger, Link, Location, Payload, Queued, Role, Signs
from crawler.obstacles import Obstacle, obstacle_of
from crawler.urls import canonical, is_web, resolve

_BATCH = 200
_BATCH_SECONDS = 0.75
_OBJECT_BATCH, _OBJECT_SECONDS, _OBJECT_BYTES = 2000, 60.0, 32_000_000  # in a store, each commit makes an object
_START = 8192
_WHOLE = (200, 203)
_REDIRECTS = (301, 302, 303, 307, 308)


@dataclass(frozen=True, slots=True)
class _Content:
    sha256: str
    size: int
    start: bytes  # the whole of a web page, and the first bytes of anything else
    is_page: bool


class _TooLarge(Damaged):
    def __init__(self, limit: int) -> None:
        super().__init__(size_problem(limit))


class Recorder:
    """As a context manager, it commits what is left unless an exception ends the block."""

    def __init__(
        self, archives: Archives, prefix: str, ledger: Ledger, max_file_bytes: int, info: dict[str, str] | None = None
    ) -> None:
        self._archives, self.max_file_bytes, self._ledger = archives, max_file_bytes, ledger
        self.folder = local_folder(archives)
        self.commits_are_costly = isinstance(archives, ObjectStore)
        self._files = WarcFiles(archives, prefix, {"software": "govharvest", **(info or {})})
        self._captures: list[Capture] = []
        self._found: dict[str, Queued] = {}
        self.awaited_hosts: set[str] = set()  # of the addresses that the next commit will queue
        self._uncommitted: dict[str, Payload] = {}
        self._committed_at = time.monotonic()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, kind: object, error: BaseException | None, traceback: TracebackType | None) -> None:
        try:
            if error is None:
                self.commit()
            elif isinstance(error, OSError) and error.errno in NO_ROOM:  # as a body was spooled
                raise full_disk(self.folder) from error
        finally:
            self._files.close()

    def record(self, answer: Answer, root: str | None = None) -> Capture:
        """Write an answer down. Its capture goes to the ledger only once it is given to `add`."""
        if answer.moved_to:
            return replace(_bare(answer, None), redirect=Link(answer.moved_to, canonical(answer.moved_to)))
        if answer.status not in _WHOLE:
            return _unsuccessful(answer, self._files.write(answer))
        try:
            content = self._examine(answer)
        except Damaged as damage:
            obstacle = Obstacle.TOO_LARGE if isinstance(damage, _TooLarge) else Obstacle.FAILED
            return replace(_bare(answer, self._files.write(answer)), problem=str(damage), obstacle=obstacle)
        capture = _bare(answer, *self._store(answer, content))
        return _with_page(capture, content.start, root) if content.is_page else _with_start(capture, content.start)

    def record_unchanged(self, answer: Answer, earlier: Payload) -> Capture:
        """Write down a server's word that the earlier copy still holds. What type it names is mostly its default."""
        return self._revisit(replace(answer, content_type=""), earlier, read_original(self._archives, earlier.location))

    def record_revisit(self, answer: Answer, theirs: Head, earlier: Payload | None) -> Capture:
        """Write down another archive's revisit record, which has no body; `earlier` is that body, if we have it."""
        earlier = earlier and (self.stored(earlier.sha256) or earlier)  # a prune may have moved it
        original = self._original(earlier)
        if answer.status not in (*_WHOLE, 304):
            return _unsuccessful(answer, self._files.write_foreign_revisit(answer, theirs))
        if earlier is None or original is None:
            capture = _bare(answer, self._files.write_foreign_revisit(answer, theirs))
            problem = "the archive only refers to an earlier copy, which it does not hold"
            return replace(capture, problem=problem, obstacle=Obstacle.FAILED)
        return self._revisit(answer, earlier, original)

    def keep(self, answer: Answer) -> Payload:
        """Write down a body of our own making."""
        return self._store(answer, self._examine(answer))[1]

    def read(self, payload: Payload) -> bytes:
        """As much of it as is read for links."""
        return joined(self.content(payload)).read(pages.MOST_BYTES)

    def stored(self, sha256: str) -> Payload | None:
        return self._uncommitted.get(sha256) or self._ledger.stored(sha256)

    def holds(self, payload: Payload) -> bool:
        return self._original(payload) is not None

    def content(self, payload: Payload) -> Iterator[bytes]:
        return read_payload(self._archives, payload.location)

    def addresses_of(self, sha256: str) -> list[str]:
        """A few of the links that have given this harvest these bytes."""
        waiting = (each for each in self._captures if each.payload and each.payload.sha256 == sha256)
        return [*self._ledger.addresses_of(sha256), *(each.url for each in waiting if each.role == Role.LINK)]

    def add(self, capture: Capture, found: Iterable[Queued] = ()) -> None:
        self._captures.append(replace(capture, signs=Signs()))
        for queued in found:
            if (known := self._found.get(queued.key)) is None or _standing(queued) < _standing(known):
                self._found[queued.key] = queued
                self.awaited_hosts.add(host_of(queued.url) or "")

    @property
    def is_due(self) -> bool:
        count, seconds = len(self._captures), time.monotonic() - self._committed_at
        if self.commits_are_costly:
            return count >= _OBJECT_BATCH or seconds >= _OBJECT_SECONDS or self._files.size >= _OBJECT_BYTES
        return count >= _BATCH or seconds >= _BATCH_SECONDS

    def commit(self) -> None:
        if self._captures:
            self._files.sync()
            self._ledger.commit([*map(self._as_stored_now, self._captures)], list(self._found.values()))
            self._captures, self._found, self._uncommitted, self.awaited_hosts = [], {}, {}, set()
        self._committed_at = time.monotonic()

    def _as_stored_now(self, capture: Capture) -> Capture:
        """A prune may have moved or dropped an earlier body since it was looked up. It leaves the old file a while."""
        if (body := capture.payload) is None or body.location.file in self._files.names:
            return capture
        now = self.stored(body.sha256)
        if now is None and not self.holds(body):
            raise StoreUnavailable(f"The earlier copy of {capture.url} was pruned meanwhile; give the command again.")
        if now is None or now.location == body.location:
            return capture
        record = now.location if capture.record == body.location else capture.record
        return replace(capture, record=record, payload=now if body.links is None else replace(now, links=body.links))

    def _revisit(self, answer: Answer, earlier: Payload, original: Original) -> Capture:
        answer = replace(answer, content_type=answer.content_type or original.content_type)
        capture = replace(_bare(answer, self._files.write_revisit(answer, earlier, original), earlier), status=200)
        content = joined(self.content(earlier))
        if pages.is_page(start := content.read(_START), answer.media_type):
            return _with_page(capture, start + content.read(pages.MOST_BYTES))
        return _with_start(capture, start)

    def _examine(self, answer: Answer) -> _Content:
        if answer.truncated == "length":
            raise _TooLarge(self.max_file_bytes)
        if answer.truncated:
            raise Damaged("the download took too long" if answer.truncated == "time" else "the download was cut off")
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
        # Replay puts a revisit's headers before the original's body, so the two must agree on its coding; and it
        # cannot find the original of a POST.
        if original.content_encoding != answer.header("content-encoding") or answer.request_body:
            return self._files.write(answer), earlier
        return self._files.write_revisit(answer, earlier, original), earlier

    def _original(self, earlier: Payload | None) -> Original | None:
        """None also when its WARC file has been lost, so that the bytes are stored again."""
        try:
            return read_original(self._archives, earlier.location) if earlier else None
        except StoreUnavailable:
            raise
        except HarvestError as error:
            # A share that times out, or refuses us, fails just as a bad disk does.
            if isinstance(error.__cause__, OSError) and not isinstance(error.__cause__, FileNotFoundError):
                remedy = "try again, or if the file is beyond saving, move it away"
                raise StoreUnavailable(f"{str(error).rstrip('.')}; {remedy}.") from error
            if not self.folder.is_dir():
                raise StoreUnavailable(f"The folder {self.folder} has gone; mount it again, and try again.") from None
            return None


def _standing(queued: Queued) -> tuple[bool, int, int]:
    return queued.role != Role.LINK, queued.priority, queued.depth


def _measure(content: Iterable[bytes], media_type: str | None, limit: int) -> _Content:
    digest, size, start = hashlib.sha256(), 0, bytearray()
    is_page = None
    for piece in content:
        size += len(piece)
        if size > limit:
            raise _TooLarge(limit)
        digest.update(piece)
        if is_page is None and piece:
            is_page = pages.is_page(piece, media_type)
        if len(start) < (pages.MOST_BYTES if is_page else _START):
            start += piece
    return _Content(digest.hexdigest(), size, bytes(start), bool(is_page))


def _bare(answer: Answer, record: Location | None, payload: Payload | None = None) -> Capture:
    key = canonical(answer.url)
    return Capture(answer.url, key, answer.at, answer.status, answer.media_type, answer.charset, record, payload)


def _unsuccessful(answer: Answer, record: Location) -> Capture:
    capture = _bare(answer, record)
    if answer.status not in _REDIRECTS or not answer.header("location"):
        return replace(capture, problem=status_problem(answer.status), obstacle=obstacle_of(answer.status))
    if target := resolve(answer.url, answer.header("location")):
        return replace(capture, redirect=Link(target, canonical(target)))
    return replace(capture, problem="it redirects to something that is not a web address", obstacle=Obstacle.FAILED)


def _with_start(capture: Capture, start: bytes) -> Capture:
    return replace(capture, signs=Signs(start[:_START]))


def _with_page(capture: Capture, markup: bytes, root: str | None = None) -> Capture:
    page = pages.read_page(markup, capture.url, capture.charset, root)
    capture = replace(capture, title=page.title, links=page.links, requisites=page.requisites, signs=page.signs)
    return replace(capture, payload=None, redirect=page.moved_to) if page.moved_to and is_web(capture.url) else capture
