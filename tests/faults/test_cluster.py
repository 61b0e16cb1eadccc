"""A run on a Dask cluster ends as one on a single machine does, whatever becomes of the workers."""

import itertools
import sys

import pytest

from govharvest.pipeline.cluster import hosting
from govharvest.pipeline.cluster.link import Link
from tests.support.cluster import running_cluster
from tests.support.commands import InProcess, write_files
from tests.support.pdfs import make_report
from tests.support.three_hosts import load_catalog

pytestmark = pytest.mark.in_process


@pytest.fixture(scope="module")
def _cluster():
    with running_cluster(workers=0) as started:
        yield started


@pytest.fixture
def cluster(_cluster):
    if not _cluster.workers:
        _cluster.add_worker()
    return _cluster


@pytest.fixture
def folder(tmp_path):
    return write_files(tmp_path / "files", {"silt.pdf": make_report("Silt in Alder Bay")})


@pytest.mark.skipif(sys.platform != "linux", reason="it needs /proc")
def test_a_worker_that_cannot_reach_the_store_is_refused_and_blames_no_file(govharvest, cluster, folder):
    (govharvest.folder / "share").mkdir()
    store = '[storage]\nurl = "/proc/self/cwd/share"\n'  # one path, and another folder for each process
    govharvest.configure(store + cluster.settings(wait_minutes=0))
    sentence = govharvest.error(*govharvest.run_arguments(folder), status=1)
    assert next(iter(cluster.workers)) in sentence
    assert "is refused, since it cannot read" in sentence
    assert govharvest.files()["silt.pdf"]["outcome"] != "failed"


def test_a_worker_is_killed(tmp_path, database_url, cluster, hosts, chance, check_as_undisturbed, monkeypatch):
    govharvest = InProcess(tmp_path, database_url)
    govharvest.configure(cluster.settings())
    load_catalog(govharvest)
    victim, batches, fatal, send = next(iter(cluster.workers)), itertools.count(1), chance.randint(1, 8), Link.send

    def send_and_kill(link, workers, function, *arguments):
        future = send(link, workers, function, *arguments)
        if function is hosting.work and next(batches) == fatal:
            cluster.kill_worker(victim)
            cluster.add_worker()
        return future

    monkeypatch.setattr(Link, "send", send_and_kill)
    govharvest.run(*hosts.seeds)
    assert victim not in cluster.workers
    check_as_undisturbed(govharvest)


def test_with_no_worker_a_run_ends_in_a_sentence_and_loses_nothing(govharvest, _cluster, folder):
    while _cluster.workers:
        _cluster.kill_worker()
    govharvest.configure(_cluster.settings(wait_minutes=0.002))
    assert f"{_cluster.url} has no worker;" in govharvest.error(*govharvest.run_arguments(folder), status=1)
    govharvest.configure("")
    govharvest.run(folder)
    assert list(govharvest.export()) == ["silt.pdf"]
