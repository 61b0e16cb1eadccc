"""WACZ packages, from records that warcio writes."""

import gzip
import hashlib
import io
import json
import random
import zipfile
from datetime import UTC, datetime

import pytest
from warcio.archiveiterator import ArchiveIterator
from warcio.statusandheaders import StatusAndHeaders
from warcio.warcwriter import WARCWriter

from crawler.archiving import cdxj
from crawler.archiving.replay_keys import body_as_query, surt
from crawler.archiving.wacz import NoCaptures, Page, packing
from crawler.model import HarvestError, Location, Payload

SITE = "https://www.agency.gov"
JANUARY = datetime(2024, 1, 1, tzinfo=UTC)
FORM = "application/x-www-form-urlencoded"


class Warc:
    def __init__(self, folder, name="ours.warc.gz"):
        self.path = folder / name
        with self.path.open("wb") as file:
            writer = WARCWriter(file, warc_version="1.1")
            writer.write_record(writer.create_warcinfo_record(name, {"software": "test"}))

    @property
    def stretch(self):
        return Location(self.path.name, 0, self.path.stat().st_size)

    def add(self, kind, url, body=b"", first_line="HTTP/1.1 200 OK", media_type="text/html", month=1, fields=None):
        start, (protocol, rest) = self.stretch.end, first_line.split(" ", 1)
        http = None if kind == "resource" else StatusAndHeaders(rest, [("Content-Type", media_type)], protocol)
        fields = {"WARC-Date": f"2024-{month:02}-01T00:00:00Z", **(fields or {})}
        with self.path.open("ab") as file:
            writer = WARCWriter(file, warc_version="1.1")
            own_type = "" if http else media_type
            record = writer.create_warc_record(
                url, kind, io.BytesIO(body), len(body), own_type, warc_headers_dict=fields, http_headers=http
            )
            writer.write_record(record)
        record.stored = Payload("", len(body), Location(self.path.name, start, self.stretch.end), url, JANUARY)
        return record

    def revisit(self, url, original, month=2, status="200 OK"):
        profile = "identical-payload-digest" if status == "200 OK" else "server-not-modified"
        fields = {
            "WARC-Profile": f"http://netpreserve.org/warc/1.1/revisit/{profile}",
            "WARC-Payload-Digest": original.rec_headers["WARC-Payload-Digest"],
            "WARC-Refers-To": original.rec_headers["WARC-Record-ID"],
            "WARC-Refers-To-Target-URI": original.stored.url,
            "WARC-Refers-To-Date": original.rec_headers["WARC-Date"],
        }
        self.add("revisit", url, first_line=f"HTTP/1.1 {status}", month=month, fields=fields)


class Packed:
    def __init__(self, folder, *stretches, originals=(), pages=()):
        out = io.BytesIO()
        with packing(folder, folder) as package:
            package.offer(each.stored for each in originals)
            package.list_pages(pages)
            self.counts = package.write(out, stretches, "A title", "test")
        self.zip = zipfile.ZipFile(out)
        self.lines = gzip.decompress(self.zip.read("indexes/index.cdx.gz")).decode().splitlines()
        self.index = {" ".join(line.split(" ")[:2]): json.loads(line.split(" ", 2)[2]) for line in self.lines}
        self.warcs = {name: self.zip.read(name) for name in self.zip.namelist() if name.startswith("archive/")}

    def record(self, start):
        entry = self.index[start]
        data = self.warcs[f"archive/{entry['filename']}"][int(entry["offset"]) :][: int(entry["length"])]
        record = next(ArchiveIterator(io.BytesIO(gzip.decompress(data)), check_digests="raise"))
        record.content = record.content_stream().read()
        return record


@pytest.fixture
def warc(tmp_path):
    return Warc(tmp_path)


# The keys are those that pywb 2.10.0 gives.
@pytest.mark.parametrize(
    ("url", "key"),
    [
        ("https://www.agency.gov", "gov,agency)/"),
        ("https://WWW2.Pubs.agency.gov:443/A//b/../C/?b=2&a-b=3&a=1#top", "gov,agency,pubs)/a/c?a=1&a-b=3&b=2"),
        ("http://127.0.0.1:8080/a%2520b%7E/é?", "1,0,0,127:8080)/a%20b~/%c3%a9"),
        (f"http://agency.gov/(S({'a' * 24}))/x.aspx?PHPSESSID={'0' * 32}&id=1", "gov,agency)/x.aspx?id=1"),
        ("ftp://user:word@ftp.agency.gov/Pub/a.pdf", "gov,agency,ftp)/pub/a.pdf"),
        ("urn:rendered:https://www.agency.gov/A/?b=1&a=2", "urn:rendered:https://www.agency.gov/a?a=2&b=1"),
    ],
)
def test_keys(url, key):
    assert surt(url) == key


@pytest.mark.parametrize(
    ("content_type", "body", "query"),
    [
        (FORM, b"q=sea+ice&x=%2F", "q=sea ice&x=/"),
        (FORM, b"\xff", "__wb_post_data=/w=="),
        ("application/json", b'{"a": [1, 2.0], "b": {"a": true, "c": null}}', "a=1&a.2_=2&a.3_=true&c=null"),
        ("application/json", b"{", ""),
        ("text/plain", b'{"q": "a b"}', "q=a+b"),
        ("text/plain", b"hi", "__wb_post_data=aGk="),
    ],
)
def test_posted_bodies(content_type, body, query):
    assert body_as_query(content_type, body) == query


def test_the_manifest_covers_every_member(tmp_path, warc):
    warc.add("response", SITE, b"home")
    packed = Packed(tmp_path, warc.stretch, pages=[Page(SITE, JANUARY, "Home"), Page(SITE, JANUARY, "Again")])
    manifest = packed.zip.read("datapackage.json")
    resources = json.loads(manifest)["resources"]
    assert [each["path"] for each in resources] == packed.zip.namelist()[:-2]
    for each in [*resources, json.loads(packed.zip.read("datapackage-digest.json"))]:
        data = packed.zip.read(each["path"])
        assert (each["hash"], each.get("bytes", len(data))) == (f"sha256:{hashlib.sha256(data).hexdigest()}", len(data))
    assert {each.compress_type for each in packed.zip.infolist() if each.filename.endswith(".gz")} == {0}
    assert packed.warcs == {"archive/ours.warc.gz": warc.path.read_bytes()}
    _, page = map(json.loads, packed.zip.read("pages/pages.jsonl").splitlines())
    assert (page["url"], page["ts"], page["title"], packed.counts.pages) == (SITE, "2024-01-01T00:00:00Z", "Home", 1)
    assert list(tmp_path.iterdir()) == [warc.path]


def test_the_index_is_sorted_and_each_block_can_be_read_alone(tmp_path, warc, monkeypatch):
    monkeypatch.setattr(cdxj, "BLOCK_LINES", 8)
    for number in random.Random(1).sample(range(30), 30):
        warc.add("response", f"{SITE}/{number}", b"%d" % number)
    packed = Packed(tmp_path, warc.stretch)
    assert packed.lines == sorted(packed.lines)
    assert [int(packed.record(f"gov,agency)/{n} 20240101000000").content) for n in range(30)] == list(range(30))
    heading, *summary = packed.zip.read("indexes/index.idx").decode().splitlines()
    assert (heading, len(summary)) == ('!meta 0 {"format": "cdxj-gzip-1.0", "filename": "index.cdx.gz"}', 4)
    for number, line in enumerate(summary):
        key, time, place = line.split(" ", 2)
        data = packed.zip.read("indexes/index.cdx.gz")[json.loads(place)["offset"] :][: json.loads(place)["length"]]
        assert gzip.decompress(data).decode().splitlines() == packed.lines[number * 8 :][:8]
        assert packed.lines[number * 8].startswith(f"{key} {time} ")


def test_posts_and_resources(tmp_path, warc):
    for name, media_type, body in [("form", FORM, b"q=Sea+ice&page=2"), ("json", "application/json", b'{"page": 3}')]:
        link = {"WARC-Concurrent-To": f"<urn:{name}>"}
        warc.add("request", f"{SITE}/find", body, "POST /find HTTP/1.1", media_type, fields=link)
        warc.add("response", f"{SITE}/find", name.encode(), fields={"WARC-Record-ID": f"<urn:{name}>"})
    warc.add("response", f"{SITE}/find", b"got")
    warc.add("resource", "ftp://ftp.agency.gov/a.pdf", b"by ftp", media_type="application/pdf")
    warc.add("resource", f"urn:rendered:{SITE}/app", b"rendered", media_type="text/html; charset=utf-8")
    packed = Packed(tmp_path, warc.stretch)
    assert {start.split()[0]: (packed.record(start).content, each["mime"]) for start, each in packed.index.items()} == {
        "gov,agency)/find": (b"got", "text/html"),
        "gov,agency)/find?__wb_method=post&page=2&q=sea%20ice": (b"form", "text/html"),
        "gov,agency)/find?__wb_method=post&page=3": (b"json", "text/html"),
        "gov,agency,ftp)/a.pdf": (b"by ftp", "application/pdf"),
        "urn:rendered:https://www.agency.gov/app": (b"rendered", "text/html"),
    }
    posted = packed.index["gov,agency)/find?__wb_method=post&page=3 20240101000000"]
    assert (posted["url"], posted["method"], posted["requestBody"]) == (f"{SITE}/find", "POST", "page=3")


def test_only_the_originals_that_are_needed_are_borrowed_and_each_once(tmp_path, warc):
    theirs = Warc(tmp_path, "theirs.warc.gz")
    shared, private, lost = (theirs.add("response", f"https://other.gov/{n}", n.encode()) for n in ("a", "b", "c"))
    for path, original in [("one", shared), ("two", shared), ("three", lost)]:
        warc.revisit(f"{SITE}/{path}", original)
    packed = Packed(tmp_path, warc.stretch, originals=[shared, private])
    assert (packed.counts.captures, packed.counts.borrowed, packed.counts.without_original) == (4, 1, 1)
    assert packed.record("gov,other)/a 20240101000000").content == b"a"
    assert packed.index["gov,agency)/one 20240201000000"]["mime"] == "warc/revisit"


def test_not_modified_is_indexed_as_its_original(tmp_path, warc):
    theirs = Warc(tmp_path, "theirs.warc.gz")
    original = theirs.add("response", "https://other.gov/a", b"unchanged")
    warc.revisit(f"{SITE}/a", original, status="304 Not Modified")
    packed = Packed(tmp_path, warc.stretch, originals=[original])
    entry = packed.index["gov,agency)/a 20240201000000"]
    assert (entry["url"], entry["status"]) == (f"{SITE}/a", "200")
    assert packed.record("gov,agency)/a 20240201000000").content == b"unchanged"
    assert packed.warcs["archive/ours.warc.gz"] == warc.path.read_bytes()


def test_a_body_from_a_folder_goes_in_only_under_its_web_address(tmp_path, warc):
    local = Warc(tmp_path, "local.warc.gz")
    original = local.add("resource", "file:///private/a.pdf", b"shared")
    warc.add("resource", "file:///private/b.pdf", b"private")
    warc.revisit(f"{SITE}/a", original)
    warc.revisit(f"{SITE}/a", original, month=3)
    packed = Packed(tmp_path, local.stretch, warc.stretch, originals=[original])
    (data,) = packed.warcs.values()
    assert b"private" not in gzip.decompress(data)
    first, second = (packed.record(f"gov,agency)/a 20240{month}01000000") for month in (2, 3))
    assert (first.rec_type, first.content, second.rec_type) == ("response", b"shared", "revisit")
    assert second.rec_headers["WARC-Refers-To"] == first.rec_headers["WARC-Record-ID"]
    assert (packed.counts.left_out, packed.counts.without_original) == (2, 0)
    with pytest.raises(NoCaptures):
        Packed(tmp_path, local.stretch)


def test_what_lies_beyond_the_committed_end_is_not_read(tmp_path, warc):
    warc.add("response", SITE, b"committed")
    stretch, committed = warc.stretch, warc.path.read_bytes()
    warc.add("response", f"{SITE}/late", b"torn")
    warc.path.write_bytes(warc.path.read_bytes()[:-20])
    assert list(Packed(tmp_path, stretch).warcs.values()) == [committed]


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [(lambda data: data[:-1], "it is cut off"), (lambda data: data[:-8] + bytes(8), "its compressed data are damaged")],
)
def test_damage_is_named(tmp_path, warc, spoil, cause):
    warc.add("response", SITE, b"home")
    stretch = warc.stretch
    warc.path.write_bytes(spoil(warc.path.read_bytes()))
    with pytest.raises(HarvestError, match=rf"ours\.warc\.gz cannot be read, because {cause}"):
        Packed(tmp_path, stretch)
