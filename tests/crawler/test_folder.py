import os
import sys
from pathlib import Path

import pytest

from crawler.importing.folder import import_folder
from crawler.model import HarvestError
from tests.crawler.harness import JournalLedger
from tests.support.sites import page

unix_only = pytest.mark.skipif(sys.platform != "linux", reason="needs links, FIFOs and free file names")


@pytest.fixture
def source(tmp_path):
    (tmp_path / "source").mkdir()
    return (tmp_path / "source").resolve()


def imported(source, files=None, **options):
    for name, data in (files or {}).items():
        (source / name).parent.mkdir(parents=True, exist_ok=True)
        (source / name).write_bytes(data)
    ledger = JournalLedger(source.parent)
    import_folder(source, ledger.warcs, "test", ledger, max_file_bytes=1000, **options)
    return ledger


def test_files_come_in_order_without_the_hidden_and_the_skipped(source):
    names = ["b.txt", "a/z.txt", "a/b/c.txt", "c.txt", ".DS_Store", ".git/config", "work/store.db"]
    ledger = imported(source, {name: name.encode() for name in names}, skip=(source / "work",))
    assert [ledger.body(capture.url) for capture in ledger.history] == [b"a/b/c.txt", b"a/z.txt", b"b.txt", b"c.txt"]
    assert ledger.history[0].url == (source / "a/b/c.txt").as_uri()
    assert ledger.passes_warcio_check()


def test_a_single_file_is_a_source_even_if_hidden(source):
    (source / ".only.pdf").write_bytes(b"%PDF-1.4")
    (capture,) = imported(source / ".only.pdf").history
    assert (capture.status, capture.media_type, capture.payload.size) == (200, "application/pdf", 8)


def test_empty_large_and_unreadable_files_each_get_a_capture(source, monkeypatch):
    real_open = Path.open

    def open_unless_locked(path, *args, **options):  # permissions do not bind an administrator
        if path.name == "locked" and args == ("rb",):
            raise PermissionError(13, "Permission denied")
        return real_open(path, *args, **options)

    monkeypatch.setattr(Path, "open", open_unless_locked)
    empty, large, locked = imported(source, {"empty": b"", "large": bytes(1001), "locked": b"x"}).history
    assert empty.payload.size == 0
    assert large.problem == "it is larger than the limit of 1,000 bytes"
    assert locked.problem == "it cannot be read: permission denied"


def test_bytes_are_stored_once_within_an_import_and_across_imports(source):
    imported(source, {"a.txt": b"same", "b.txt": b"same"})
    ledger = imported(source)
    assert len({capture.payload for capture in ledger.history}) == 1
    assert [record.content for record in ledger.records() if record.rec_type == "resource"] == [b"same"]
    assert ledger.passes_warcio_check()


def test_bytes_whose_warc_file_is_lost_are_stored_again(source):
    next(imported(source, {"a.txt": b"text"}).warcs.iterdir()).unlink()
    assert imported(source).body((source / "a.txt").as_uri()) == b"text"


def test_the_links_of_a_saved_page_lead_to_the_keys_of_its_files(source):
    links = {"../año 1.pdf": "Report", "/guide/": "Guide", "https://agency.gov/": "Agency"}
    files = {"año 1.pdf": b"%PDF", "guide/index.html": b"<html>", "lists/a.htm": page("List", links=links).encode()}
    report, guide, listing = imported(source, files).history
    assert [link.key for link in listing.links] == [report.key, guide.key, "https://agency.gov/"]
    assert listing.title == "List"


@unix_only
def test_odd_names_survive(source):
    names = ["a#b?c.pdf", "100%.pdf", "100%25.pdf", "line\r\nbreak", "back\\slash", " ", os.fsdecode(b"caf\xe9.pdf")]
    ledger = imported(source, {name: os.fsencode(name) for name in names})
    assert [ledger.body((source / name).as_uri()) for name in names] == [os.fsencode(name) for name in names]
    assert ledger.passes_warcio_check()


@unix_only
def test_links_are_followed_only_to_files_within(source):
    (source.parent / "outside.txt").write_text("outside", encoding="utf-8")
    targets = {"again": ".", "alias": "real", "circle": "circle", "dead": "none", "out": "../outside.txt", "up": ".."}
    for name, target in targets.items():
        (source / name).symlink_to(target)
    os.mkfifo(source / "pipe")
    ledger = imported(source, {"real": b"inside"})
    assert {capture.url.rpartition("/")[2]: capture.problem for capture in ledger.history} == {
        "alias": None,
        "circle": "it cannot be read: too many levels of symbolic links",
        "dead": "it cannot be read: no such file or directory",
        "out": "it is a link that leads out of the folder",
        "real": None,
        "up": "it is a link that leads out of the folder",
    }


def test_a_missing_source_is_an_error(source):
    with pytest.raises(HarvestError, match="nowhere cannot be read"):
        imported(source / "nowhere")
