"""A new WARC file of those records of an old one that are still needed, byte for byte."""

import gzip
import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from datetime import datetime
from typing import BinaryIO
from uuid import uuid4

from crawler.archiving.scanning import Scanned, moment, scan
from crawler.archiving.store import Archives, open_range
from crawler.archiving.streams import exactly, inflate
from crawler.model import HarvestError, Location

_RENDERED = "urn:rendered:"


@dataclass(frozen=True, slots=True)
class _Record:
    place: Location
    kind: str
    id: str
    url: str
    belongs_to: str  # the id of the answer that a request or a note goes with
    refers_to: str


def copy_needed(
    archives: Archives, old: Location, starts: Collection[int], name: str, out: BinaryIO
) -> dict[int, Location]:
    """The records at these offsets, and all that goes with them. It gives the new place of each, by its old offset."""
    records = [_outline(each) for each in scan(archives, old)]  # which tests every checksum
    if not {each.place.offset for each in records}.issuperset(starts):
        raise HarvestError(f"The WARC file {old.file} has no record where the database places one.")
    moved = {}
    with open_range(archives, old.file, 0, old.end, whole=True) as file:
        if records and records[0].kind == "warcinfo":
            out.write(gzip.compress(_renamed(b"".join(inflate(file)), name)))
        for place in _needed(records, starts):
            start = out.tell()
            file.seek(place.offset)
            out.writelines(exactly(file, place.end - place.offset))
            moved[place.offset] = Location(name, start, out.tell())
    return moved


def referent(archives: Archives, rest_of_file: Location) -> tuple[str, datetime] | None:
    """The address and time of the original, if the first record there is a revisit."""
    fields = next(scan(archives, rest_of_file)).fields
    at = moment(fields.get("warc-refers-to-date"))
    return (fields.get("warc-refers-to-target-uri"), at) if at else None


def _outline(record: Scanned) -> _Record:
    get = record.fields.get
    belongs_to = get("warc-concurrent-to") if record.kind in ("request", "metadata") else ""
    return _Record(record.location, record.kind, get("warc-record-id"), record.url, belongs_to, get("warc-refers-to"))


def _needed(records: list[_Record], starts: Collection[int]) -> Iterator[Location]:
    """No row tells of a request, of a page as a browser drew it again, or of the original of some revisits."""
    drawn = {_RENDERED + each.url for each in records if each.place.offset in starts}
    chosen = [each for each in records if each.place.offset in starts or each.url in drawn]
    ids = {each.id for each in chosen} | {each.refers_to for each in chosen if each.refers_to}
    return (each.place for each in records if each.id in ids or each.belongs_to in ids)


def _renamed(warcinfo: bytes, name: str) -> bytes:
    for field, value in (("WARC-Filename", name), ("WARC-Record-ID", f"<urn:uuid:{uuid4()}>")):
        warcinfo = re.sub(rf"(?m)^{field}: [^\r]*".encode(), f"{field}: {value}".encode(), warcinfo, count=1)
    return warcinfo
