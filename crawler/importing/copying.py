"""Copying another archive's records into our own WARC files."""

import io
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from datetime import UTC, datetime

from crawler.archiving.answers import Answer, spool
from crawler.archiving.heads import Head
from crawler.archiving.streams import Damaged, joined, pieces, unchunked
from crawler.importing.containers import Record
from crawler.model import Capture, Payload
from crawler.recorder import Recorder
from crawler.urls import fetchable, is_web

# In our WACZ packages, other agencies' records that are there only for the revisits that refer to them.
_ORIGINALS = re.compile(r"originals-\d{14}\.warc\.gz")


class Copier:
    def __init__(self, recorder: Recorder) -> None:
        self.count = 0
        self._recorder = recorder
        self._payloads: dict[str, Payload] = {}  # by the digests, record ids and addresses that the archive uses
        self._whole: set[str] = set()  # keys that have a payload
        self._revisits: list[tuple[Answer, Head]] = []
        self._only_bodies = False

    def copy(self, record: Record) -> None:
        fields, url = record.fields, _target(record.fields, "warc-target-uri")
        if fields.get("warc-type") == "warcinfo":
            self._only_bodies = bool(_ORIGINALS.fullmatch(fields.get("warc-filename")))
        if url is None or fields.get("warc-type") not in ("response", "resource", "revisit"):
            return
        with spool(self._recorder.folder) as body:
            answer = Answer(url, _date(fields), body, content_type=fields.get("content-type"))
            self._read(record, answer)
            if fields.get("warc-type") == "revisit":
                self._revisits.append((replace(answer, body=io.BytesIO(), truncated=""), fields))
            else:
                self._add(self._recorder.record(answer), fields)

    def finish(self) -> None:
        """Revisit records come last, because what they refer to may stand after them."""
        self._only_bodies = False
        for answer, fields in self._revisits:
            self._add(self._recorder.record_revisit(answer, fields, self._referent(answer, fields)), fields)

    def _read(self, record: Record, answer: Answer) -> None:
        """Raises Damaged only if the archive is; a download that was broken when it was made is just noted."""
        damage: list[Damaged] = []
        block = joined(_watched(record.block, damage))
        with suppress(Damaged):
            self._read_message(record.fields, block, answer)
        for _ in pieces(block):
            pass
        if damage:
            raise damage[0]

    def _read_message(self, fields: Head, block: io.BufferedReader, answer: Answer) -> None:
        answer.truncated = "unspecified"  # until the end is reached
        chunked = False
        if fields.get("warc-type") != "resource":
            answer.content_type = ""
            first_line = block.readline(1024)
            if Head(first_line).status is None:
                return
            head = Head.read(block, first_line)
            answer.head, answer.content_type = head.for_unchunked_body(), head.get("content-type")
            chunked = "chunked" in head.get("transfer-encoding").lower()
        answer.fill(unchunked(block) if chunked else pieces(block), self._recorder.max_file_bytes)
        # A compressed body tells by itself whether it is whole, and is often stored unpacked under its old length.
        trust_length = answer.head and not chunked and not answer.header("content-encoding")
        is_short = trust_length and answer.head and answer.body.tell() < (answer.head.length or 0)
        is_part = fields.get("warc-truncated") or fields.get("warc-segment-number")
        if answer.truncated != "length" and not is_short and not is_part:
            answer.truncated = ""

    def _add(self, capture: Capture, fields: Head) -> None:
        self.count += 1
        if capture.payload:
            self._whole.add(capture.key)
            names = (fields.get("warc-payload-digest"), fields.get("warc-record-id"), capture.url)
            self._payloads.update(dict.fromkeys(filter(None, names), capture.payload))
        # Browsers ask again for parts of a file, or whether it has changed. Such answers must not displace the file.
        if not self._only_bodies and (capture.payload or capture.key not in self._whole):
            self._recorder.add(capture)
        if self._recorder.is_due:
            self._recorder.commit()

    def _referent(self, answer: Answer, fields: Head) -> Payload | None:
        digest = fields.get("warc-payload-digest")
        names = [fields.get("warc-refers-to"), digest]
        if not digest or answer.status == 304:  # by address alone, it might be another edition
            names.append(_target(fields, "warc-refers-to-target-uri") or answer.url)
        known = next((self._payloads[name] for name in names if name in self._payloads), None)
        algorithm, _, value = digest.lower().partition(":")
        return known or (self._recorder.stored(value) if algorithm in ("sha256", "sha-256") else None)


def _watched(block: Iterator[bytes], damage: list[Damaged]) -> Iterator[bytes]:
    try:
        yield from block
    except Damaged as error:
        damage.append(error)


def _target(fields: Head, name: str) -> str | None:
    url = fetchable(fields.get(name).removeprefix("<").removesuffix(">"))
    return url if url and is_web(url) else None


def _date(fields: Head) -> datetime:
    try:
        moment = datetime.fromisoformat(fields.get("warc-date"))
        return moment.replace(tzinfo=moment.tzinfo or UTC).astimezone(UTC)
    except (ValueError, OverflowError) as error:
        raise Damaged("a record in it has no valid date") from error
