"""The same few operations on a folder and on a real S3 server."""

import errno
import io
import os
import pickle
import random
import subprocess
import sys
from dataclasses import replace
from datetime import UTC, datetime

import pytest

from crawler.archiving.answers import Answer
from crawler.archiving.store import (
    ObjectStore,
    StoreUnavailable,
    list_files,
    open_range,
    probe,
    put_file,
    remove_file,
    size_of,
)
from crawler.archiving.streams import CutOff
from crawler.archiving.warc import cut_torn_tails, prefixes, read_payload
from crawler.archiving.writing import WarcFiles
from crawler.model import HarvestError
from crawler.recorder import Recorder
from tests.crawler.harness import JournalLedger
from tests.support.object_store import SECRET, bucket, s3_server  # noqa: F401

LARGE = random.Random(1).randbytes(600_000)  # more than one request's worth


@pytest.fixture(params=["folder", "store"])
def archives(request, tmp_path):
    if request.param == "store":
        return request.getfixturevalue("bucket").store(tmp_path / "spool")
    (tmp_path / "warc").mkdir()
    return tmp_path / "warc"


def answer(body, name="report"):
    return Answer(f"http://hsb.example/{name}", datetime.now(UTC), io.BytesIO(body))


def test_files_are_put_listed_read_by_range_and_removed(archives, tmp_path):
    archives = pickle.loads(pickle.dumps(archives))
    probe(archives)
    assert (list_files(archives), size_of(archives, "one")) == ({}, None)
    (tmp_path / "source").write_bytes(LARGE)
    put_file(archives, "one", tmp_path / "source")
    assert (list_files(archives), size_of(archives, "one")) == ({"one": len(LARGE)}, len(LARGE))
    for start, end in ((0, len(LARGE)), (7, 19), (5, 5), (len(LARGE) - 3, len(LARGE) + 9), (700_000, 700_009)):
        with open_range(archives, "one", start, end) as file:
            assert (file.tell(), file.read()) == (start, LARGE[start:end])
    with pytest.raises(CutOff), open_range(archives, "one", 0, len(LARGE) + 1, whole=True):
        pass
    for _ in range(2):
        remove_file(archives, "one")
    with pytest.raises(FileNotFoundError), open_range(archives, "one", 0, 1):
        pass
    assert list_files(archives) == {}


def test_a_record_can_be_read_here_at_once_and_elsewhere_once_it_is_synced(bucket, tmp_path):  # noqa: F811
    here, elsewhere = bucket.store(tmp_path / "spool"), bucket.store(tmp_path / "other")
    files = WarcFiles(here, "test", {})
    place = files.write(answer(LARGE))
    assert b"".join(read_payload(here, place)) == LARGE
    with pytest.raises(HarvestError, match="is missing"):
        next(read_payload(elsewhere, place))
    files.sync()
    assert b"".join(read_payload(elsewhere, place)) == LARGE
    assert not any(here.spool.iterdir())


def test_writers_with_one_prefix_never_take_one_name(archives, tmp_path):
    places = {}
    for number in range(2):
        own = replace(archives, spool=tmp_path / str(number)) if isinstance(archives, ObjectStore) else archives
        files = WarcFiles(own, "test", {})
        places[number] = files.write(answer(bytes([number])))
        files.sync()
        files.close()
    assert all(b"".join(read_payload(archives, place)) == bytes([number]) for number, place in places.items())


def test_mending_touches_only_its_exact_prefix(archives):
    folder, names = getattr(archives, "spool", archives), ["agency00001", "agency00001_0a1b2c3d", "agency000011"]
    folder.mkdir(exist_ok=True)
    for prefix in names:
        (folder / f"{prefix}-20260101000000-00000.warc.gz").write_bytes(b"\x1f\x8b")
    while names:
        assert prefixes(archives) == set(names)
        cut_torn_tails(archives, names.pop(0), {})
    assert not prefixes(archives)


def test_a_store_that_is_away_has_lost_nothing_and_no_body_is_stored_again(bucket, tmp_path):  # noqa: F811
    store, ledger = bucket.store(tmp_path / "spool"), JournalLedger(tmp_path)
    ledger.warcs = bucket.folder  # it checks that each record is there before it commits
    with Recorder(store, "test", ledger, 1000) as recorder:
        recorder.add(first := recorder.record(answer(b"known")))
    bucket.server.stop()
    try:
        for body in (b"known", b"new"):
            with pytest.raises(StoreUnavailable, match="try again"), Recorder(store, "test", ledger, 1000) as recorder:
                recorder.add(recorder.record(answer(body, "again")))
    finally:
        bucket.server.start()
    assert (list(ledger.captures), list(store.spool.iterdir())) == ([first.key], [])
    with Recorder(store, "test", ledger, 1000) as recorder:
        assert recorder.record(answer(b"known", "again")).payload == first.payload


def test_a_body_in_a_folder_is_stored_again_only_if_its_file_is_surely_lost(tmp_path):
    ledger = JournalLedger(tmp_path)
    with Recorder(ledger.warcs, "test", ledger, 1000) as recorder:
        recorder.add(first := recorder.record(answer(b"known")))
    with Recorder(ledger.warcs, "later", ledger, 1000) as recorder:
        ledger.warcs.rename(tmp_path / "unmounted")
        with pytest.raises(StoreUnavailable, match="has gone"):
            recorder.record(answer(b"known", "again"))
        (unreadable := ledger.warcs / first.record.file).mkdir(parents=True)
        with pytest.raises(StoreUnavailable, match="try again"):
            recorder.record(answer(b"known", "again"))
        unreadable.rmdir()
        assert recorder.record(answer(b"known", "again")).payload.location.file.startswith("later")


@pytest.mark.parametrize(
    ("changes", "said"),
    [
        ({"url": "s3://no-such-bucket/warc"}, "has no such bucket"),
        ({"secret": "another-secret"}, "refuses the keys"),
        ({"key": "another-key"}, "refuses the keys"),
        ({"key": None, "secret": None}, "needs keys"),
        ({"endpoint": "misspelt"}, "correct url or options"),
        ({"url": f"nosuch://me:{SECRET}@place"}, "correct url or options"),
    ],
)
def test_a_store_that_is_set_up_wrongly_is_never_taken_for_an_empty_one(bucket, tmp_path, changes, said):  # noqa: F811
    options = {name: value for name, value in changes.items() if name != "url"}
    store = replace(bucket.store(tmp_path, **options), url=changes.get("url", bucket.url))
    for ask in (probe, list_files, lambda store: store.read("one", 0, 1)):
        with pytest.raises(StoreUnavailable, match=said) as caught:
            ask(store)
        assert SECRET not in f"{caught.value} {store} {store!r}"


def test_fsspec_is_loaded_late_and_a_missing_extra_is_named():
    code = (
        "import sys, pathlib, crawler.archiving.warc as warc; assert 'fsspec' not in sys.modules; "
        "sys.modules['s3fs'] = None; warc.list_files(warc.ObjectStore('s3://bucket', pathlib.Path()))"
    )
    errors = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=False).stderr
    assert errors.endswith("needs the extra s3; install govharvest[s3].\n")


def test_after_a_full_disk_nothing_is_written_or_committed_and_the_file_is_mended(archives, tmp_path):
    class FillsTheDisk(io.BytesIO):
        passes = 0

        def read(self, size=-1):
            self.passes += self.tell() == 0
            if self.passes > 1 and self.tell() > len(LARGE) // 2:  # the first is for its digest
                raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))
            return super().read(size)

    files = WarcFiles(archives, "test", {})
    place = files.write(answer(b"first"))
    files.sync()
    torn = replace(answer(b""), body=FillsTheDisk(LARGE))
    for step in (lambda: files.write(torn), lambda: files.write(answer(b"later")), files.sync):
        with pytest.raises(StoreUnavailable, match="is full; make room"):
            step()
    files.close()
    cut_torn_tails(archives, "test", {place.file: place.end})
    assert list_files(archives) == {place.file: place.end}
