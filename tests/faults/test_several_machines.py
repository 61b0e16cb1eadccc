"""PostgreSQL, a shared store, crawlers and a Dask cluster, each in processes of its own, and each made to fail."""

import json
import os
import signal
import sys
from collections import Counter
from contextlib import ExitStack, closing

import psutil
import pytest

from govharvest.workspace import fleet, leases
from govharvest.workspace.database import Database
from tests.support.background import in_background
from tests.support.cluster import running_cluster
from tests.support.commands import InProcess, eventually
from tests.support.object_store import bucket, s3_server  # noqa: F401
from tests.support.postgres import Server, execute
from tests.support.three_hosts import load_catalog

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="it needs Linux's signals")

_OTHERS_AT_WORK = """SELECT count(*) FROM pg_stat_activity
    WHERE datname = current_database() AND pid <> pg_backend_pid() AND state <> 'idle'"""


class Machines:
    """A driver with the workspace, and crawlers whose folders hold only the settings."""

    def __init__(self, stack, folder, url, storage=None, cluster="[cluster]\n", lease_seconds=3):
        self._stack, self._folder, self.url = stack, folder, url
        (store := folder / "shared").mkdir()
        self._settings = storage or f"[storage]\nurl = {json.dumps(str(store))}\n"
        self._settings += f"{cluster}lease_seconds = {lease_seconds}\n"
        self._database = stack.enter_context(closing(Database(url)))
        self.driver, self.crawlers = self.machine("driver"), {}
        load_catalog(self.driver)

    def machine(self, name, settings=None):
        machine = InProcess(self._folder / name, self.url)
        machine.configure(settings or self._settings)
        return machine

    def add_crawler(self, settings=None):
        before, machine = self.alive(), self.machine(f"crawler{len(self.crawlers)}", settings)
        process = self._stack.enter_context(in_background(machine.folder, "crawler", "-w", machine.workspace))
        (name,) = eventually(lambda: self.alive() - before)
        self.crawlers[name] = process
        return process

    def alive(self):
        with self._database.reading() as connection:
            return {each.name for each in fleet.crawlers(connection) if each.is_alive}

    def holder_of(self, site):
        """None if it is the run's own harvester, which steps in when the crawlers are slow to come."""
        with self._database.reading() as connection:
            names = (each.crawler for each in leases.in_force(connection) if site.url.endswith(each.host))
        return self.crawlers.get(next(names, None))

    def writers(self):
        """For each host, the prefixes of the WARC files that hold its answers."""
        found = {}
        for url, archive in execute(self.url, "SELECT url, archive FROM capture WHERE archive IS NOT NULL"):
            found.setdefault(url.split("/")[2], set()).add(archive.partition("-")[0])
        return list(found.values())


@pytest.fixture
def stack():
    with ExitStack() as opened:
        yield opened


def test_crawlers_share_out_the_hosts_and_ask_for_nothing_twice(
    stack,
    tmp_path,
    database_url,
    bucket,  # noqa: F811
    hosts,
    usual_requests,
    check_as_undisturbed,
):
    machines = Machines(stack, tmp_path, database_url, bucket.settings, lease_seconds=12)
    crawlers = machines.add_crawler(), machines.add_crawler()
    machines.driver.run(*hosts.seeds)
    assert Counter(hosts.requests) == Counter(usual_requests)
    assert [len(each) for each in machines.writers()] == [1, 1, 1]
    assert len({prefix for each in machines.writers() for prefix in each if "_" in prefix}) > 1
    check_as_undisturbed(machines.driver)
    for each in crawlers:
        os.kill(each.pid, signal.SIGTERM)
    assert [each.wait() for each in crawlers] == [0, 0]
    assert machines.alive() == set()


def test_a_killed_crawler_and_a_killed_worker(stack, tmp_path, database_url, hosts, chance, check_as_undisturbed):
    cluster = stack.enter_context(running_cluster(workers=2))
    machines = Machines(stack, tmp_path, database_url, cluster=cluster.settings())
    machines.add_crawler(), machines.add_crawler()
    holder = lambda: machines.holder_of(hosts.sites[0]) or next(iter(machines.crawlers.values()))  # noqa: E731
    killed = hosts.at_request(chance.randint(2, 30), lambda: holder().kill())
    with in_background(machines.driver.folder, *machines.driver.run_arguments(*hosts.seeds)) as run:
        read = chance.randint(1, 20)
        eventually(lambda: execute(database_url, "SELECT count(*) FROM reading")[0][0] >= read or not run.is_alive)
        cluster.kill_worker()
        assert run.wait() == 0, run.said
    assert killed.is_set()
    check_as_undisturbed(machines.driver)


def test_a_killed_driver_and_a_restarted_database(stack, tmp_path, hosts, chance, check_as_undisturbed):
    server = stack.enter_context(Server())
    machines = Machines(stack, tmp_path, server.new_database())
    crawler, driver = machines.add_crawler(), machines.driver
    arguments = driver.run_arguments(*hosts.seeds)
    with in_background(driver.folder, *arguments) as run:
        hosts.at_request(chance.randint(2, 15), lambda: os.kill(run.pid, signal.SIGKILL))
        assert run.wait() == -signal.SIGKILL
    with in_background(driver.folder, *arguments) as run:
        eventually(lambda: "Resuming" in run.said or not run.is_alive)
        rows, wanted = "SELECT (SELECT count(*) FROM capture) + (SELECT count(*) FROM reading)", chance.randint(10, 80)
        eventually(lambda: execute(machines.url, rows)[0][0] >= wanted or not run.is_alive)
        server.restart(crash=True)
        status = run.wait()
    if status:  # a transaction was cut, or else it went on by itself
        assert status == 5, run.said
        if execute(machines.url, "SELECT finished_at FROM harvest") == [(None,)]:
            driver.run(*hosts.seeds)
    check_as_undisturbed(driver)
    assert crawler.is_alive
    eventually(machines.alive)


def test_a_crawler_that_stood_still_finds_its_host_taken(stack, tmp_path, database_url, hosts, check_as_undisturbed):
    machines = Machines(stack, tmp_path, database_url, lease_seconds=4)
    crawler, frozen = machines.add_crawler(), []

    def freeze_its_harvester(_number, path):
        """Not while it writes to the database, since the server takes minutes to cut it off then."""
        with hosts.lock:
            processes = [] if frozen or not path.endswith(".pdf") else psutil.Process().children(recursive=True)
            for each in (each for each in processes if _writes_as_a_guest(each, tmp_path)):
                each.suspend()
                eventually(lambda each=each: each.status() == psutil.STATUS_STOPPED)
                if execute(database_url, _OTHERS_AT_WORK) == [(0,)]:
                    frozen.append(each)
                else:
                    each.resume()

    hosts.on_request = freeze_its_harvester
    try:
        machines.driver.run(*hosts.seeds)
    finally:
        for each in frozen:
            each.resume()
    assert frozen
    psutil.wait_procs(frozen, timeout=60)
    assert crawler.is_alive
    assert execute(database_url, "SELECT count(*) FROM frontier") == [(0,)]
    check_as_undisturbed(machines.driver)


def _writes_as_a_guest(process, folder):
    try:
        return any(each.path.startswith(f"{folder}/shared/agency00001_") for each in process.open_files())
    except psutil.Error:
        return False


def test_a_crawler_with_another_store_stays_out_and_the_run_keeps_its_budget(stack, tmp_path, database_url, hosts):
    machines = Machines(stack, tmp_path, database_url, lease_seconds=2)
    (elsewhere := tmp_path / "elsewhere").mkdir()
    crawler = machines.add_crawler(f"[storage]\nurl = {json.dumps(str(elsewhere))}\n[cluster]\nlease_seconds = 2\n")
    assert machines.driver.run(*hosts.seeds, "--max-pages", 5)["paused_by"] == "pages"
    assert len(hosts.requests) in (4, 5)  # one of them may be the page that robots.txt forbids
    assert list(elsewhere.iterdir()) == []
    eventually(lambda: "check [storage]" in crawler.said)
