"""The fixity of one of our own WARC files: each record against itself, and against what the ledger knows of it."""

import base64
import hashlib
import io
from bisect import bisect_right
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import ExitStack
from dataclasses import dataclass, replace

from crawler.archiving.heads import Head
from crawler.archiving.store import Archives, open_range
from crawler.archiving.streams import Damaged, decoded, exactly, inflate, joined

_END_OF_RECORD = b"\r\n\r\n"
_DIGESTS = ("sha1", "sha256")


@dataclass(frozen=True, slots=True)
class Body:
    sha256: str
    size: int
    end: int  # of its record


@dataclass(frozen=True, slots=True)
class Damage:
    start: int
    end: int
    problem: str  # a clause


class FileCheck:
    def __init__(self, archives: Archives, name: str, end: int, known: Mapping[int, Body | None]) -> None:
        """`known` has the offsets at which records must start, each with the body that it must hold, if any."""
        self.records = self.bodies = 0  # the sound ones
        self._archives, self._name, self._end, self._known = archives, name, end, known
        self._starts = sorted(known)
        self._footholds = sorted({*known, *(each.end for each in known.values() if each), end})

    def damage(self, advanced: Callable[[int], None] = lambda offset: None) -> list[Damage]:
        """Damaged records in a row count as one stretch."""
        found: list[Damage] = []
        for each in self._damage(advanced):
            if found and found[-1].end >= each.start:
                found[-1] = replace(found[-1], end=max(each.end, found[-1].end))
            else:
                found.append(each)
        return found

    def _damage(self, advanced: Callable[[int], None]) -> Iterator[Damage]:
        opened = ExitStack()
        try:
            file = opened.enter_context(open_range(self._archives, self._name, 0, self._end))
        except OSError as error:
            is_missing = isinstance(error, FileNotFoundError)
            yield Damage(0, self._end, "it is missing" if is_missing else f"it cannot be opened ({error.strerror})")
            return
        with opened:
            offset = 0
            while offset < self._end:
                try:
                    offset = self._check_record(file, offset)
                except (Damaged, OSError) as error:
                    # Not by a search for the next gzip header: a body may be a WARC file itself.
                    start, offset = offset, self._footholds[bisect_right(self._footholds, offset)]
                    is_disk = isinstance(error, OSError)
                    yield Damage(start, offset, f"it cannot be read ({error})" if is_disk else str(error))
                advanced(offset)
        if beyond := [each for each in self._starts if each >= self._end]:
            yield Damage(beyond[0], beyond[-1] + 1, "the database places a record beyond its committed end")

    def _check_record(self, file: io.BufferedReader, start: int) -> int:
        file.seek(start)
        body = self._known.get(start)
        _check_content(joined(inflate(file)), body)
        end, following = file.tell(), bisect_right(self._starts, start)
        overlaps = following < len(self._starts) and self._starts[following] < end
        if overlaps or (body and body.end != end):
            raise Damaged("a record does not end where the database says")
        self.records += 1
        self.bodies += body is not None
        return end


class _Digest:
    """That of one of a record's fields. One that is absent or of an unknown kind always agrees."""

    def __init__(self, declared: str) -> None:
        algorithm, _, self._value = declared.lower().partition(":")
        self._hash = hashlib.new(algorithm, usedforsecurity=False) if algorithm in _DIGESTS else None

    def passing(self, source: Iterable[bytes]) -> Iterator[bytes]:
        for piece in source:
            if self._hash:
                self._hash.update(piece)
            yield piece

    def agrees(self) -> bool:
        if self._hash is None:
            return True
        return self._value in (self._hash.hexdigest(), base64.b32encode(self._hash.digest()).decode().lower())


def _check_content(record: io.BufferedReader, body: Body | None) -> None:
    fields = Head.read(record)
    if fields.length is None or not fields.raw.startswith(b"WARC/"):
        raise Damaged("something that is no WARC record stands in it")
    kind, of_block = fields.get("warc-type"), _Digest(fields.get("warc-block-digest"))
    has_body = kind in ("response", "resource")  # a revisit's payload digest is that of another record
    of_payload = _Digest(fields.get("warc-payload-digest") if has_body else "")
    block = joined(of_block.passing(exactly(record, fields.length)))
    http = Head.read(block) if kind == "response" else Head(b"")
    sent = of_payload.passing(exactly(block, fields.length - len(http.raw)))
    is_the_body = body is None or (has_body and _is(body, decoded(sent, http.get("content-encoding"))))
    for _ in sent:
        pass
    if record.read(len(_END_OF_RECORD) + 1) != _END_OF_RECORD:
        raise Damaged("a record is not as long as it says")
    if not (of_block.agrees() and of_payload.agrees()):
        raise Damaged("a record does not match its own digest")
    if not is_the_body:
        raise Damaged("a body does not match its stored SHA-256")


def _is(body: Body, content: Iterable[bytes]) -> bool:
    digest, size = hashlib.sha256(), 0
    for piece in content:
        digest.update(piece)
        if (size := size + len(piece)) > body.size:  # it could unpack without end
            return False
    return (digest.hexdigest(), size) == (body.sha256, body.size)
