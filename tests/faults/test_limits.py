"""Bombs, giant images and deep nesting are refused with the limit that they broke, and cost only their own result."""

import gzip
import random
import tracemalloc
import zipfile
import zlib

import pytest

from catalog_match.marc.files import read_file
from tests.catalog_match import marc_fixtures as marc
from tests.faults import bombs
from tests.faults.kinds import KINDS
from tests.faults.samples import RECORDS, WARC
from tests.support.commands import InProcess, write_files
from tests.support.offices import make_docx, make_epub, zipped
from tests.support.pdfs import make_report

DEEP = 50_000
TITLE = "Silting of the outer harbor"
MEMORY, RATIO, PIXELS = "more memory than the limit of 400 MB", "limit of 200 times its size", "80 million pixels"
ISO_2709 = marc.binary(*RECORDS)


def documents():
    """Each with the words of its refusal."""
    zeros, picture = bombs.zlib_bomb(b"\0", 600), random.Random(1).randbytes(200_000)
    twice_packed = bombs.stream(zlib.compress(zeros), "/Filter [/FlateDecode /FlateDecode]")
    attributes = " ".join(f"a{number}" for number in range(DEEP))
    return {
        "stream.pdf": (bombs.one_page(twice_packed), MEMORY),
        "picture.pdf": (bombs.pictured_page(25_000, zeros), MEMORY),
        "forms.pdf": (bombs.forms_within_forms(20, copies=10), MEMORY),
        "tree.pdf": (bombs.page_tree(2000), "the PDF is damaged"),
        "pages.pdf": (bombs.page_tree(17, copies=2), "more pages than the limit"),
        "giant.png": (bombs.png_of(25_000, zeros), PIXELS),
        "giant.tif": (bombs.tiff_of(25_000, zeros), PIXELS),
        "twice.gz": (gzip.compress(bombs.gzip_bomb(b"tide ", 20)), RATIO),
        "within.zip": (zipped({"a.docx": make_docx("<w:p/>" * 2_000_000)}), RATIO),
        "padded.epub": (make_epub("<p>a</p>" * 1_500_000, more={"cover.jpg": picture}), RATIO),
        "deep.html": ("<html><body>" + "<div>" * DEEP, "deeper than the limit of 2,048"),
        "attributes.html": (f"<html><body><p {attributes}>Silt", "more attributes than the limit of 10,000"),
        "entities.xml": (bombs.laughs("doc", "<doc><page><wd>&j;</wd></page></doc>"), "entities expand beyond"),
    }


HARMLESS = {
    "box.pdf": bombs.one_page(bombs.stream(b"0 0 5000000 500000 re f"), box="0 0 10000000 10000000"),
    "arrays.pdf": bombs.one_page(entries="/A " + "[" * DEEP + "]" * DEEP),
    "linked-data.html": f'<html><script type="application/ld+json">{"[" * DEEP}</script><p>Silt',
}


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    command, refused = InProcess(tmp_path_factory.mktemp("bombs")), documents()
    contents = {name: content for name, (content, _) in refused.items()}
    write_files(command.folder / "in", contents | HARMLESS | {"silt.pdf": make_report(TITLE)})
    command.configure("[reading]\nmemory_mb = 400")
    command.run("in")
    return command, {name: words for name, (_, words) in refused.items()}


def test_each_document_is_refused_for_its_own_limit(run):
    command, expected = run
    reasons = {name: line["reason"] for name, line in command.files().items() if line["outcome"] == "failed"}
    assert {name: reason for name, reason in reasons.items() if expected.get(name, "?") not in reason} == {}
    assert reasons.keys() == expected.keys()


def test_the_report_among_them_is_described(run):
    assert run[0].export()["silt.pdf"]["title"] == TITLE


def bzipped(name, start, megabytes):
    """Python unpacks such a member at one go."""
    return zipped({name: start + b"a" * megabytes * bombs.MEGABYTE}, zipfile.ZIP_BZIP2)


_LONG_KEY = b"a" + b".a" * 5000 + b" = 1"
# These are read by the command or its harvester, which have no cap.
GIVEN = {
    "bzip2": ("MARC", lambda: bzipped("a.mrc", ISO_2709, 40), "no record ends within 4 MB"),
    "empty records": ("MARC", lambda: bombs.gzip_bomb(b"\x1d", 40, ISO_2709), "200 times its size"),
    "deep JSON": ("MARC", lambda: b'{"leader": "", "fields": ' + b"[" * DEEP, "nested too deeply"),
    "deep XML": ("MARC", lambda: b"<record><leader/>" + b"<a>" * 999, "deeper than the limit of 256"),
    "entities": ("XML template", lambda: bombs.laughs("structdef", "<structdef>&j;</structdef>"), "entities expand"),
    "bzip2 package": ("WACZ", lambda: bzipped("archive/a.warc", WARC, 1), "another method than Deflate"),
    "twice packed": ("WACZ", lambda: zipped({"archive/a.warc.gz": bombs.gzip_bomb(b"\n", 40, WARC)}), "1,100 times"),
    "endless head": ("WARC", lambda: bombs.gzip_bomb(b"A: b\r\n", 40, b"WARC/1.0\r\n"), "headers have no end"),
    "dots in rules": ("scope rules", lambda: _LONG_KEY, "more dots than the limit of 30"),
    "dots in recipes": ("recipes", lambda: _LONG_KEY, "more dots than the limit of 30"),
    "dots in settings": ("settings", lambda: _LONG_KEY, "more dots than the limit of 30"),
    "digits": ("template", lambda: b"strength = " + b"9" * 5000, "more digits than the limit"),
}


@pytest.mark.parametrize("name", GIVEN)
def test_a_file_that_is_given_is_refused_in_little_memory(tmp_path, name):
    kind, make, words = GIVEN[name]
    path = write_files(tmp_path, {KINDS[kind].name: make()}) / KINDS[kind].name
    tracemalloc.start()
    try:
        with pytest.raises(Exception, match=words) as caught:
            KINDS[kind].use(path)
        _, most_bytes = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
    assert path.name in str(caught.value)
    assert most_bytes < 30 * bombs.MEGABYTE


@pytest.mark.parametrize("method", [zipfile.ZIP_BZIP2, zipfile.ZIP_LZMA])
def test_a_sound_catalog_may_still_be_packed_in_those_ways(tmp_path, method):
    packed = zipped({"a.mrc": ISO_2709.replace(b"\x1d", b"\x1d\r\n\x1d") * 400}, method)
    assert [record.first("001") for record in read_file(marc.saved(tmp_path, packed))] == ["7", "8"] * 400


def test_a_warc_record_that_unpacks_beyond_the_limit_costs_only_itself(tmp_path):
    head = b"WARC/1.1\r\nWARC-Type: resource\r\nWARC-Target-URI: https://library.example/huge.txt\r\n"
    head += b"WARC-Date: 2019-03-02T10:00:00Z\r\nContent-Length: %d\r\n\r\n" % (40 * bombs.MEGABYTE)
    command = InProcess(write_files(tmp_path, {"a.warc.gz": bombs.gzip_bomb(b" ", 40, head, b"\r\n\r\n" + WARC)}))
    command.configure("[crawl]\nmax_file_mb = 1")
    (problem,) = command.run("a.warc.gz")["problems"]
    assert (problem["url"][-8:], problem["reason"]) == ("huge.txt", "it is larger than the limit of 1 MB")
    assert {"tides.txt", "notes.txt"} <= command.files().keys()
