import pickle
import shutil
import socket
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from dataclasses import replace

import pytest

from engine.metadata.resources import load_resources
from engine.reading.ocr import Tesseract, find_tesseract
from engine.runner import Failure, Limits, WorkersFailed
from govharvest.errors import BadInput
from govharvest.pipeline.cluster import hosting, installation
from govharvest.pipeline.cluster.addresses import checked_address
from govharvest.pipeline.cluster.backlog import Backlog
from govharvest.pipeline.cluster.checking import ClusterState, check_cluster
from govharvest.pipeline.cluster.link import Link
from govharvest.pipeline.cluster.messages import Batch, Finding, Terms
from govharvest.pipeline.cluster.pool import after_loss
from govharvest.pipeline.cluster.roster import packed
from govharvest.pipeline.examining import Equipment
from govharvest.pipeline.pools import assessing_pool
from govharvest.workspace.settings import Cluster, Reading, Settings
from scope_rules.loading import load_rules
from tests.support.children import quick_children
from tests.support.cluster import is_running, running_cluster
from tests.support.commands import eventually
from tests.support.remote import held, marked, program_of_tesseract, stopped_once

OTHERS = [f"file {n}" for n in range(30)]


@pytest.fixture(scope="module")
def cluster():
    with running_cluster() as started:
        yield started


@pytest.fixture(scope="module")
def equipment():
    with quick_children():
        yield Equipment(None, load_resources(), load_rules(), own_resources="read")


def settings_for(url, minutes=2, **reading):
    return Settings(cluster=Cluster(url, minutes), reading=Reading(**reading))


def results(cluster, equipment, tasks, function=marked, **options):
    with assessing_pool(equipment, settings_for(cluster.url, **options)) as pool:
        found = list(pool.map(function, tasks))
    assert len(found) == len(tasks)
    return dict(found)


def refusal(cluster, equipment):
    with pytest.raises(WorkersFailed, match=r"has no fit worker: worker-\d+ \(tcp://127.0.0.1:\d+\) is ref") as raised:
        results(cluster, equipment, ["a"], minutes=0)
    return str(raised.value)


def test_bad_files_cost_the_same_results_as_on_one_machine(cluster, equipment):
    tasks = [*OTHERS[:9], "segfault", "bug", "gulp", "unreadable", "picture", "later", *OTHERS[9:]]
    with assessing_pool(equipment, settings_for("", workers=1)) as local:
        expected = dict(local.map(marked, tasks))
    assert results(cluster, equipment, tasks) == expected
    assert sum(isinstance(each, Failure) for each in expected.values()) == 6


def test_a_task_has_the_drivers_time_limit(cluster, equipment):
    found = results(cluster, equipment, ["hang"], seconds_per_file=0.2)
    assert found == {"hang": Failure("it took longer than the limit of 0.2 seconds")}


def test_a_child_that_is_stopped_from_outside_costs_no_result(cluster, equipment, tmp_path):
    assert list(results(cluster, equipment, [tmp_path / "witness"], stopped_once).values()) == ["read"]


def test_drivers_share_a_child_and_keep_their_own_equipment(cluster, equipment):
    def drive(mark):
        return results(cluster, replace(equipment, own_resources=mark), ["pid", *OTHERS])

    with ThreadPoolExecutor() as threads:
        first, second = threads.map(drive, ("first", "second"))
    assert first.pop("pid") == second.pop("pid") == results(cluster, equipment, ["pid"])["pid"]
    assert (first, second) == tuple({each: f"{mark} {each}" for each in OTHERS} for mark in ("first", "second"))


def test_equipment_is_sent_once_and_endless_tasks_are_drawn_slowly(cluster, equipment, monkeypatch):
    own, calls, send = replace(equipment, own_resources="once"), [], Link.send
    monkeypatch.setattr(Link, "send", lambda *arguments: calls.append(arguments[2:]) or send(*arguments))
    for _ in range(2):
        tasks = iter(range(10**9))
        with assessing_pool(own, settings_for(cluster.url)) as pool:
            next(pool.map(marked, tasks))
            assert (pool.count, next(tasks) < 10) == (1, True)
    assert sum(function is hosting.admit and rest[1] is not None for function, *rest in calls) == 1


def test_a_killed_worker_takes_its_child_with_it_and_a_newcomer_does_its_work(cluster, equipment, tmp_path):
    tasks = [*OTHERS[:9], gate := tmp_path / "gate", *OTHERS[9:]]
    with ThreadPoolExecutor() as threads:
        found = threads.submit(results, cluster, equipment, tasks, held)
        eventually(gate.exists)
        cluster.kill_worker()
        cluster.add_worker()
    assert found.result() == {each: str(each) for each in tasks}
    eventually(lambda: not is_running(int(gate.read_text())))


def test_a_scheduler_that_comes_back_costs_no_result(cluster, equipment, tmp_path, monkeypatch):
    tasks = [*OTHERS[:9], gate := tmp_path / "gate", *OTHERS[9:]]
    with ThreadPoolExecutor() as threads:
        found = threads.submit(results, cluster, equipment, tasks, held)
        eventually(gate.exists)
        cluster.kill_scheduler()
        with (
            pytest.raises(WorkersFailed, match=f"scheduler {cluster.url} does not answer"),
            monkeypatch.context() as brief,
        ):
            brief.setattr("govharvest.pipeline.cluster.link._SECONDS_TO_CONNECT", 0.1)
            results(cluster, equipment, ["a"], minutes=0)
        cluster.start_scheduler()
    assert found.result() == {each: str(each) for each in tasks}


def test_no_work_makes_no_connection(equipment):
    with socket.create_server(("127.0.0.1", 0)) as listener:
        listener.setblocking(False)
        with assessing_pool(equipment, settings_for(f"127.0.0.1:{listener.getsockname()[1]}")) as pool:
            assert (list(pool.map(marked, [])), pool.count) == ([], 1)
        with pytest.raises(BlockingIOError):
            listener.accept()


def test_a_worker_with_other_source_is_refused_by_name(cluster, equipment, monkeypatch, caplog):
    monkeypatch.setattr(installation, "source", lambda: "0.0 with source abc")
    assert "and the driver's is 0.0 with source abc" in refusal(cluster, equipment)
    assert next(iter(cluster.workers)) in caplog.text


def test_a_worker_with_another_parser_is_refused(cluster, equipment, monkeypatch):
    libraries = installation.libraries() | {"pypdfium2": "0.1"}
    monkeypatch.setattr(installation, "libraries", lambda: libraries)
    assert "its pypdfium2 is" in refusal(cluster, equipment)


def test_tesseract_may_be_elsewhere_but_not_another(cluster, equipment):
    other = replace(equipment, tesseract=Tesseract("tesseract", "tesseract 0.1", "eng"))
    assert 'and the driver\'s is "tesseract 0.1 eng"' in refusal(cluster, other)
    if own := find_tesseract():
        moved = replace(equipment, tesseract=replace(own, program="/nowhere/tesseract"))
        assert results(cluster, moved, ["a"], program_of_tesseract) == {"a": shutil.which("tesseract")}


def test_a_task_whose_workers_keep_dying_goes_alone_and_then_fails_for_now():
    backlog = Backlog(["fatal", *OTHERS])
    for _ in range(4):
        assert after_loss(backlog.take(1), backlog, is_counted=False) == []
        assert after_loss(backlog.take(1), backlog, is_counted=True) == []
    backlog.learn(100, 0.1)
    failure = Failure("the cluster's workers died 5 times while they had it", lasting=False)
    assert after_loss(backlog.take(1), backlog, is_counted=True) == [("fatal", failure)]
    assert [each.task for each in backlog.take(1)] == OTHERS[:4]


def test_the_check_counts_workers_and_threads(cluster, equipment):
    assert check_cluster(equipment, settings_for(cluster.url), 120) == ClusterState(1, 1, 0, ())


def test_children_and_equipment_that_no_driver_uses_are_given_up(equipment, tmp_path):
    key, kit = packed(equipment)
    terms = Terms(key, Limits(), installation.source(), installation.libraries(), None)
    batch = Batch(key, Limits(), terms.source, pickle.dumps(marked), [pickle.dumps("pid")])
    with closing(hosting.Host("here", tmp_path)) as host:
        assert host.admit(terms, None) == Finding(lacks_kit=True)
        assert host.admit(terms, kit) == Finding()
        child = pickle.loads(host.work(batch).answers[0].result)
        assert not host.work(replace(batch, source="other")).is_fit
        host.tidy(idle_seconds=600)
        assert is_running(child)
        host.tidy(idle_seconds=-1)
        assert not is_running(child)
        assert not [each for each in tmp_path.rglob("*") if each.is_file()]
        assert not host.work(batch).is_fit


def test_batches_grow_with_quick_tasks_and_shrink_with_slow_ones_and_at_the_end():
    backlog, sizes = Backlog(range(1000)), []
    for seconds_each in (0.001, 0.001, 0.001, 0.001, 60, 60):
        sizes.append(len(backlog.take(2)))
        backlog.learn(sizes[-1], sizes[-1] * seconds_each)
    assert sizes == [1, 4, 16, 64, 100, 1]
    for backlog, size in ((Backlog(range(8)), 2), (Backlog([bytes(3 << 20)] * 16), 1)):
        backlog.learn(100, 0.1)
        assert len(backlog.take(2)) == size


@pytest.mark.parametrize(
    ("typed", "address"),
    [(" dask ", "tcp://dask:8786"), ("TLS://Dask:9/", "tls://dask:9"), ("[::1]:9", "tcp://[::1]:9")],
)
def test_an_address_may_lack_its_scheme_or_port(typed, address):
    assert checked_address(typed) == address


@pytest.mark.parametrize("typed", ["http://dask:8787", "tcp://me:hush@dask", "dask:port", "tcp://", "a b", "[::1"])
def test_a_faulty_address_is_refused_and_not_shown(typed):
    with pytest.raises(BadInput, match="must be like tls://") as raised:
        checked_address(typed)
    assert "hush" not in str(raised.value)


def test_tls_needs_certificates():
    with pytest.raises(BadInput, match=r"needs distributed\.comm\.tls\.ca-file"):
        Link("tls://127.0.0.1:9")
