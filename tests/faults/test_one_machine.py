"""kill -9 and a full disk, on SQLite and the local pool."""

import os
import re
import signal
import subprocess
import sys
from contextlib import contextmanager, suppress

import psutil
import pytest

from govharvest.workspace import harvests
from govharvest.workspace.folder import open_workspace
from tests.support.background import in_background
from tests.support.commands import InProcess, eventually
from tests.support.three_hosts import load_catalog

pytestmark = [pytest.mark.in_process, pytest.mark.skipif(sys.platform != "linux", reason="it needs Linux's signals")]


def is_finished(govharvest):
    """Another run would then be the next crawl, with changes of its own."""
    with open_workspace(govharvest.workspace) as workspace, workspace.database.reading() as connection:
        return harvests.latest_id(connection, 1) and harvests.latest_is_finished(connection, 1)


def with_open(folder, pattern):
    """The processes that have such a file of this test open. The fork server is their parent, and not the run."""
    found = []
    for process in psutil.Process().children(recursive=True):
        with suppress(psutil.Error):
            paths = (each.path for each in process.open_files() if each.path.startswith(f"{folder}/"))
            found += [process] if any(pattern in path for path in paths) else []
    return found


def test_a_run_that_is_killed_again_and_again(govharvest, hosts, chance, check_as_undisturbed):
    load_catalog(govharvest)
    arguments = govharvest.run_arguments(*hosts.seeds)
    with in_background(govharvest.folder, *arguments) as run:
        hosts.at_request(chance.randint(2, 40), lambda: os.kill(run.pid, signal.SIGKILL))
        assert run.wait() == -signal.SIGKILL
    commit = chance.randint(3, 7)
    while not is_finished(govharvest):
        eventually(lambda: not with_open(govharvest.workspace, "workspace.sqlite"))
        with in_background(govharvest.folder, *arguments, dies_at_commit=commit) as run:
            assert run.wait() in (0, -signal.SIGKILL), run.said
        commit += chance.randint(1, 4)
    check_as_undisturbed(govharvest)


def test_a_killed_harvester(govharvest, hosts, chance, check_as_undisturbed):
    load_catalog(govharvest)
    hosts.at_request(chance.randint(2, 40), lambda: with_open(govharvest.workspace, ".sqlite")[0].kill())
    assert "was killed" in govharvest.error(*govharvest.run_arguments(*hosts.seeds), status=1)
    govharvest.run(*hosts.seeds)
    check_as_undisturbed(govharvest)


@contextmanager
def small_disk(folder):
    folder.mkdir()
    if subprocess.run(["mount", "-t", "tmpfs", "-o", "size=40m", "tmpfs", folder], capture_output=True).returncode:
        pytest.skip("only root can mount a small disk")
    try:
        yield folder
    finally:
        subprocess.run(["umount", "--lazy", folder], check=True)


def fill(disk, leaving):
    with (disk / "filler").open("ab", buffering=0) as filler:
        with suppress(OSError):
            while True:
                filler.write(bytes(1 << 20))
        filler.truncate(max(0, filler.tell() - leaving))


def test_a_full_disk(tmp_path, hosts, chance, check_as_undisturbed):
    """First while it crawls, and then with a little more room each time, so that each stage meets it."""
    with small_disk(tmp_path / "disk") as disk:
        govharvest = InProcess(disk)
        govharvest.configure("[crawl]\nmin_free_mb = 0\n")
        load_catalog(govharvest)
        hosts.at_request(chance.randint(2, 40), lambda: fill(disk, 0))
        room, failures = 0, 0
        while (ended := govharvest.execute(*govharvest.run_arguments(*hosts.seeds)))[0]:
            assert ended[0] in (1, 3, 5), ended[2]
            assert re.search(r" (full|space)\b", ended[2].splitlines()[-1]), ended[2]
            (disk / "filler").unlink()
            failures += 1
            if is_finished(govharvest):
                break
            fill(disk, room := 2 * room + chance.randint(50_000, 250_000))
        assert failures > 1
        (disk / "filler").unlink(missing_ok=True)
        check_as_undisturbed(govharvest)
