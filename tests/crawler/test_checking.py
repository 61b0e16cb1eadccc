"""The fixity of a WARC file."""

import gzip
import hashlib
import io
from dataclasses import replace
from datetime import UTC, datetime

import pytest

from crawler.archiving.answers import Answer
from crawler.archiving.checking import Body, FileCheck
from crawler.archiving.heads import Head
from crawler.archiving.writing import WarcFiles

HEAD = Head(b"HTTP/1.1 200 OK\r\nContent-Encoding: gzip\r\n\r\n")


def _check(path, end, known):
    return FileCheck(path.parent, path.name, end, known)


@pytest.fixture
def written(tmp_path):
    files, known = WarcFiles(tmp_path, "test", {}), {}
    for body in (b"first", b"second", b"third"):
        place = files.write(Answer("http://hsb.example/", datetime.now(UTC), io.BytesIO(gzip.compress(body)), HEAD))
        known[place.offset] = Body(hashlib.sha256(body).hexdigest(), len(body), place.end)
    files.close()
    return tmp_path / place.file, place.end, known


def test_any_changed_byte_is_found_and_costs_only_its_record(written):
    path, _, known = written
    sound, start = path.read_bytes(), sorted(known)[1]
    assert _check(*written).damage() == []
    for offset in range(start, known[start].end):
        path.write_bytes(changed := sound[:offset] + bytes([sound[offset] ^ 0xFF]) + sound[offset + 1 :])
        check = _check(*written)
        found = [(each.start, each.end) for each in check.damage()]
        assert (found, check.bodies) == ([(start, known[start].end)], 2) or gzip.decompress(changed) == gzip.decompress(
            sound
        )


def test_a_record_that_was_changed_and_packed_again_fails_its_digest(written):
    path, _, known = written
    sound, start = path.read_bytes(), max(known)
    size = path.write_bytes(sound[:start] + gzip.compress(gzip.decompress(sound[start:]).replace(b"200 OK", b"200 ok")))
    (damage,) = _check(path, size, {}).damage()
    assert (damage.start, damage.problem) == (start, "a record does not match its own digest")


def test_a_sound_record_must_be_the_one_that_the_ledger_knows(written):
    path, end, known = written
    start = min(known)
    for wrong, problem in (
        ({start: replace(known[start], sha256="0" * 64)}, "stored SHA-256"),
        ({start + 1: None}, "does not end where"),
        ({end: None}, "beyond its committed end"),
    ):
        (damage,) = _check(path, end, known | wrong).damage()
        assert problem in damage.problem
