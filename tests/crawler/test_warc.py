import gzip
import io
import random
import zlib

import brotli
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from crawler.archiving.streams import Damaged, decoded
from crawler.archiving.warc import copy_payload, cut_torn_tails
from crawler.archiving.writing import WarcFiles
from crawler.model import HarvestError
from crawler.recorder import Recorder
from tests.crawler.harness import JournalLedger, answer

BODIES = [random.Random(seed).randbytes(100_000) for seed in range(3)]
CODINGS = [
    ("gzip", gzip.compress),
    ("deflate", zlib.compress),
    ("deflate", lambda data: zlib.compress(data, wbits=-15)),
    ("br", lambda data: brotli.compress(data, quality=1)),
    ("identity, GZIP", gzip.compress),
]


def written(folder, prefix="test", **options):
    files = WarcFiles(folder, prefix, {}, **options)
    locations = [files.write(answer("http://agency.gov/a", body)) for body in BODIES]
    files.close()
    return locations


def copied(folder, location):
    out = io.BytesIO()
    copy_payload(folder, location, out)
    return out.getvalue()


@settings(derandomize=True, deadline=None, max_examples=60)
@given(st.sampled_from(CODINGS), st.binary(min_size=1, max_size=40), st.integers(1, 9000), st.integers(1, 500))
def test_a_coded_body_comes_back_whole_or_not_at_all(coding, unit, times, size):
    name, compress = coding
    data = compress(unit * times)
    assert b"".join(decoded([data[i : i + size] for i in range(0, len(data), size)], name)) == unit * times
    with pytest.raises(Damaged):
        list(decoded([data[:-1]], name))


@pytest.mark.parametrize(("name", "compress"), CODINGS)
def test_a_bomb_unpacks_in_small_pieces(name, compress):
    assert max(map(len, decoded([compress(bytes(5_000_000))], name))) < 200_000


def test_an_unsupported_coding_is_named():
    with pytest.raises(Damaged, match="compressed with zstd"):
        list(decoded([b"data"], "zstd"))


def test_files_roll_over_and_never_replace_one_another(tmp_path):
    locations = written(tmp_path, file_bytes=150_000) + written(tmp_path, file_bytes=150_000)
    assert len(list(tmp_path.glob("test-*.warc.gz"))) == 4
    assert [copied(tmp_path, location) for location in locations] == BODIES * 2


def test_a_copy_in_another_coding_is_no_revisit_but_shares_the_payload(tmp_path):
    ledger = JournalLedger(tmp_path)
    with Recorder(ledger.warcs, "test", ledger, 1000) as recorder:
        plain = recorder.record(answer("http://agency.gov/a", b"tides"))
        packed = recorder.record(
            answer("http://agency.gov/b", gzip.compress(b"tides"), "200 OK\r\nContent-Encoding: gzip")
        )
    assert packed.payload == plain.payload
    assert [record.content for record in ledger.records()[1:]] == [b"tides", b"tides"]


def test_a_missing_or_damaged_copy_is_an_error(tmp_path):
    first, second, third = written(tmp_path)
    path = tmp_path / first.file
    data = bytearray(path.read_bytes()[:-1])
    data[first.offset + 50_000] ^= 1
    path.write_bytes(data)
    assert copied(tmp_path, second) == BODIES[1]
    for location, cause in ((first, "damaged"), (third, "cut off")):
        with pytest.raises(HarvestError, match=cause):
            copied(tmp_path, location)
    path.unlink()
    with pytest.raises(HarvestError, match="is missing"):
        copied(tmp_path, second)


@pytest.mark.parametrize(
    ("lost", "rubbish"), [(1, b""), (50_000, b""), (50_000, bytes(70_000))], ids=["end", "half", "zeros"]
)
def test_only_the_torn_record_is_cut(tmp_path, lost, rubbish):
    first, second, _ = written(tmp_path)
    path = tmp_path / first.file
    path.write_bytes(path.read_bytes()[:-lost] + rubbish)
    cut_torn_tails(tmp_path, "test", {first.file: first.end})
    assert path.stat().st_size == second.end


def test_whole_files_other_harvests_and_damage_before_whole_records_are_left_alone(tmp_path):
    _, rotten, other = (tmp_path / written(tmp_path, prefix)[0].file for prefix in ("test", "test", "test-2"))
    data = bytearray(rotten.read_bytes())
    data[50_000] ^= 1
    rotten.write_bytes(data)
    other.write_bytes(other.read_bytes()[:-1])
    before = {path: path.read_bytes() for path in tmp_path.iterdir()}
    cut_torn_tails(tmp_path, "test", {})
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == before


def test_a_file_without_one_whole_record_is_removed(tmp_path):
    path = tmp_path / written(tmp_path)[0].file
    path.write_bytes(path.read_bytes()[:20])
    cut_torn_tails(tmp_path, "test", {})
    assert not path.exists()
