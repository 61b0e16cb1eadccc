import gzip
import io
import random
import zipfile
from contextlib import suppress
from datetime import UTC, datetime

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from crawler.importing.archives import import_archive, is_archive
from crawler.model import HarvestError
from tests.crawler.harness import JournalLedger
from tests.support.sites import page

SITE = "http://agency.gov"
HOME = page("Home", links={"report.pdf": "Tide tables"}).encode()
REPORT = b"%PDF-1.4 " + random.Random(1).randbytes(3000)


def record(kind, url, block, fields="", day=2):
    head = f"WARC/1.0\r\nWARC-Type: {kind}\r\nWARC-Target-URI: <{url}>\r\nWARC-Date: 2019-03-{day:02}T10:00:00Z\r\n"
    return f"{head}{fields}Content-Length: {len(block)}\r\n\r\n".encode() + block + b"\r\n\r\n"


def response(path, body, head="200 OK", kind="response", **options):
    return record(kind, SITE + path, f"HTTP/1.1 {head}\r\n\r\n".encode() + body, **options)


RECORDS = [
    record("request", SITE + "/", b"GET / HTTP/1.1\r\n\r\n"),
    response("/", HOME),
    record("response", "dns:agency.gov", b"192.0.2.1"),
    response("/report.pdf", REPORT, fields="WARC-Payload-Digest: sha1:REPORT\r\n"),
]


def per_record(records):
    return b"".join(gzip.compress(each, mtime=0) for each in records)


def wacz(records):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w") as package:
        package.writestr(zipfile.ZipInfo("pages/pages.jsonl"), "{}")
        package.writestr(zipfile.ZipInfo("archive/1.warc.gz"), per_record(records[:2]))
        package.writestr(zipfile.ZipInfo("archive/2.warc.gz"), per_record(records[2:]))
    return data.getvalue()


FORMS = {
    "plain": b"".join,
    "per record": per_record,
    "as a whole": lambda records: gzip.compress(b"".join(records), mtime=0),
    "wacz": wacz,
}


def imported(folder, data):
    (folder / "source.bin").write_bytes(data)
    ledger = JournalLedger(folder)
    import_archive(folder / "source.bin", ledger.warcs, "test", ledger, max_file_bytes=5000)
    return ledger


@pytest.mark.parametrize("form", FORMS)
def test_every_form_of_archive_gives_the_same_captures(tmp_path, form):
    ledger = imported(tmp_path, FORMS[form](RECORDS))
    home, report = ledger.history
    assert (home.title, home.links[0].key, home.links[0].text) == ("Home", report.key, "Tide tables")
    assert report.captured_at == datetime(2019, 3, 2, 10, tzinfo=UTC)
    assert ledger.body(report.url) == REPORT
    assert ledger.records()[-1].rec_headers["WARC-Date"] == "2019-03-02T10:00:00Z"
    assert ledger.passes_warcio_check()


@pytest.mark.parametrize("form", FORMS)
def test_a_cut_off_archive_keeps_what_came_before(tmp_path, form):
    with pytest.raises(HarvestError, match="because it is cut off; what came before was kept"):
        imported(tmp_path, FORMS[form](RECORDS)[:-1000])
    assert [capture.title for capture in JournalLedger(tmp_path).history] == ["Home"]


@settings(derandomize=True, deadline=None, max_examples=80)
@given(st.sampled_from(["per record", "wacz"]), st.integers(0, 4500), st.booleans())
def test_no_cut_or_flipped_bit_gives_a_wrong_body(tmp_path_factory, form, place, cut):
    folder, data = tmp_path_factory.mktemp("damaged"), bytearray(FORMS[form](RECORDS))
    data[place % len(data)] ^= 1
    with suppress(HarvestError):
        imported(folder, data[:place] if cut else data)
    ledger = JournalLedger(folder)
    assert {ledger.body(capture.url) for capture in ledger.history} <= {HOME, REPORT}


def test_a_record_that_runs_into_the_next_is_damage(tmp_path):
    with pytest.raises(HarvestError, match="not as long as it says"):
        imported(tmp_path, RECORDS[1] + RECORDS[3][:-50] + RECORDS[1])
    assert len(JournalLedger(tmp_path).history) == 1


@pytest.mark.parametrize(
    ("head", "body"),
    [
        ("Transfer-Encoding: Chunked", b"2;x=y\r\nti\r\n3\r\ndes\r\n0\r\nTrailer: 1\r\n\r\n"),
        ("Transfer-Encoding: chunked", b"tides"),
        ("Content-Encoding: gzip", gzip.compress(b"tides", mtime=0)),
        ("Content-Encoding: gzip\r\nContent-Length: 25", b"tides"),
    ],
    ids=["chunked", "already unchunked", "gzip", "already unpacked"],
)
def test_bodies_are_read_as_archivers_really_store_them(tmp_path, head, body):
    ledger = imported(tmp_path, response("/a", body, "200 OK\r\n" + head))
    assert ledger.body(SITE + "/a") == b"tides"
    assert ledger.passes_warcio_check()


def test_a_bad_download_in_a_sound_archive_costs_only_itself(tmp_path):
    records = [
        response("/short", b"half", "200 OK\r\nContent-Length: 8"),
        response("/chunks", b"9\r\nhalf", "200 OK\r\nTransfer-Encoding: chunked"),
        response("/marked", b"half", fields="WARC-Truncated: length\r\n"),
        record("response", SITE + "/headless", b"no status line"),
        response("/large", bytes(6000)),
        response("/old", b"", "301 Moved\r\nLocation: /notes"),
        record("resource", SITE + "/notes", b"Notes", "Content-Type: text/plain\r\n"),
    ]
    ledger = imported(tmp_path, per_record(records))
    *cut, large, old, notes = ledger.history
    assert [capture.problem for capture in cut] == ["the download was cut off"] * 4
    assert large.problem == "it is larger than the limit of 5,000 bytes"
    assert (old.redirect.key, notes.media_type, ledger.body(notes.url)) == (notes.key, "text/plain", b"Notes")
    assert ledger.passes_warcio_check()


def test_revisits_get_the_body_that_they_refer_to(tmp_path):
    records = [
        response("/copy.pdf", b"", kind="revisit", fields="WARC-Payload-Digest: sha1:REPORT\r\n"),
        response("/lost.pdf", b"", kind="revisit", fields="WARC-Payload-Digest: sha1:OTHER\r\n"),
        record("revisit", SITE + "/mirror/", b"", f"WARC-Refers-To-Target-URI: {SITE}/\r\n"),
        *RECORDS,
    ]
    ledger = imported(tmp_path, per_record(records))
    assert ledger.body(SITE + "/copy.pdf") == REPORT
    assert ledger[SITE + "/mirror/"].links[0].url == SITE + "/mirror/report.pdf"
    assert "earlier copy" in ledger[SITE + "/lost.pdf"].problem
    assert ledger.passes_warcio_check()


def test_a_later_request_for_a_part_does_not_displace_the_whole(tmp_path):
    ledger = imported(tmp_path, per_record([*RECORDS, response("/report.pdf", b"%PDF", "206 Partial", day=3)]))
    assert ledger.body(SITE + "/report.pdf") == REPORT


def test_a_second_import_stores_nothing(tmp_path):
    first = len(imported(tmp_path, per_record(RECORDS)).records())
    assert len(imported(tmp_path, per_record(RECORDS)).records()) == first


def test_an_archive_with_nothing_from_the_web_is_an_error(tmp_path):
    with pytest.raises(HarvestError, match="holds no web pages or files"):
        imported(tmp_path, RECORDS[0] + RECORDS[2])


def test_other_files_are_no_archives_whatever_their_names(tmp_path):
    path = tmp_path / "a.warc.gz"
    assert not is_archive(path)
    assert not is_archive(tmp_path)
    for data in (b"", REPORT, gzip.compress(HOME), b"\x1f\x8bnot really", b"PK\x03\x04", b"WARC/1.0 is a format"):
        path.write_bytes(data)
        assert not is_archive(path)
    with zipfile.ZipFile(path, "w") as package:
        package.writestr("word/document.xml", "<document/>")
    assert not is_archive(path)
