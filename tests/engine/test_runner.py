import multiprocessing
from contextlib import closing, suppress

import psutil
import pytest

from engine.runner import Failure, Limits, Workers
from tests.support.commands import eventually
from tests.support.misbehaving import behave, drive, hang_with_a_child


def results(tasks, **limits):
    with closing(Workers("read", 2, Limits(**limits))) as workers:
        return dict(workers.map(behave, tasks))


def has_ended(pid):
    with suppress(psutil.NoSuchProcess):
        return psutil.Process(pid).status() == psutil.STATUS_ZOMBIE
    return True


@pytest.mark.parametrize(
    ("task", "limits", "reason"),
    [
        ("hang", {"seconds": 3}, "longer than the limit of 3 seconds"),
        ("segfault", {}, "crashed its parser"),
        ("bug", {}, "crashed its parser (IndexError"),
        ("swell", {"megabytes": 256}, "more memory than the limit of 256 MB"),
        ("gulp", {"megabytes": 256}, "more memory than the limit of 256 MB"),
    ],
)
def test_a_bad_file_costs_one_result_that_is_never_cached(task, limits, reason):
    others = [f"file {n}" for n in range(20)]
    found = results([*others[:10], task, *others[10:]], **limits)
    failure = found.pop(task)
    assert reason in failure.reason
    assert not failure.lasting
    assert found == {each: f"read {each}" for each in others}


def test_only_faults_of_the_file_are_lasting():
    assert results(["unreadable", "unsupported", "picture", "later"]) == {
        "unreadable": Failure("its own words", "failed", lasting=True),
        "unsupported": Failure("its own words", "unsupported", lasting=True),
        "picture": Failure("its own words", "skipped", lasting=True),
        "later": Failure("its own words", "failed", lasting=False),
    }


def test_tasks_are_drawn_only_as_workers_fall_free():
    tasks = iter(range(10_000))
    with closing(Workers("read", 1, Limits())) as workers:
        next(workers.map(behave, tasks))
    assert next(tasks) < 10


def test_work_goes_on_after_an_idle_worker_is_killed():
    with closing(Workers("read", 1, Limits())) as workers:
        ((_, pid),) = workers.map(behave, ["pid"])
        psutil.Process(pid).kill()
        eventually(lambda: not psutil.pid_exists(pid))
        assert dict(workers.map(behave, ["a", "b"])) == {"a": "read a", "b": "read b"}


def test_a_worker_and_its_child_die_with_their_parent(tmp_path):
    note = tmp_path / "pids"
    parent = multiprocessing.get_context("spawn").Process(target=drive, args=(note,))
    parent.start()
    eventually(note.exists)
    pids = [int(pid) for pid in note.read_text().split()]
    assert not any(map(has_ended, pids))
    parent.kill()
    parent.join()
    assert eventually(lambda: all(map(has_ended, pids)))


def test_a_time_limit_also_ends_the_program_that_the_worker_started(tmp_path):
    note = tmp_path / "pids"
    with closing(Workers(None, 1, Limits(seconds=3))) as workers:
        list(workers.map(hang_with_a_child, [note]))
    assert eventually(lambda: has_ended(int(note.read_text().split()[1])))
