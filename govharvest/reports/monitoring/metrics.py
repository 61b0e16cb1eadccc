"""A workspace's status as Prometheus's metrics. All are gauges, read afresh from the workspace."""

import shutil
import threading
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from datetime import UTC, date, datetime
from pathlib import Path

from prometheus_client.core import GaugeMetricFamily, Metric
from prometheus_client.registry import Collector

from crawler.archiving.store import local_folder
from govharvest import __version__
from govharvest.errors import GovharvestError
from govharvest.pipeline.faults import translated
from govharvest.pipeline.scheduling.timetable import State
from govharvest.reports.monitoring.agencies import AgencyStatus
from govharvest.reports.monitoring.status import Status, status_of
from govharvest.workspace.folder import Workspace, open_workspace

Value = float | date | None  # None gives no sample

_OF_AN_AGENCY: dict[str, tuple[str, Callable[[AgencyStatus], Value]]] = {
    "running": ("1 while it is crawled or assessed.", lambda each: each.state == State.RUNNING),
    "overdue": ("1 if its crawl could have begun over overdue_after ago.", lambda each: each.state == State.OVERDUE),
    "consecutive_failures": ("Its scheduled crawls that have failed in a row.", lambda each: each.failures),
    "warnings": ("Warnings of its last complete scheduled crawl.", lambda each: len(each.warnings)),
    "last_success_timestamp_seconds": ("When its last complete crawl ended.", lambda each: each.last_complete_at),
    "next_run_timestamp_seconds": ("When its next crawl may begin.", lambda each: each.next_at),
    "captured_addresses": ("Addresses that its unfinished crawl has captured.", lambda each: each.captured),
    "queued_addresses": ("Addresses that wait in its unfinished crawl.", lambda each: each.queued),
    "assessed_files": ("Its files that have been assessed.", lambda each: each.files_assessed),
    "unreviewed_candidates": ("Its candidates that await review.", lambda each: each.awaiting_review),
}


class WorkspaceMetrics(Collector):
    """A workspace that cannot be read is a metric too, since that is when an alert is needed most."""

    def __init__(self, root: Path, on_failure: Callable[[GovharvestError], None]) -> None:
        self._root, self._on_failure = root, on_failure
        self._one_at_a_time = threading.Lock()

    def collect(self) -> list[Metric]:
        with self._one_at_a_time:
            began = time.monotonic()
            try:
                with open_workspace(self._root) as workspace:
                    found = [*_of_status(status_of(workspace, datetime.now(UTC))), *_of_disks(workspace)]
            except Exception as error:
                found = []
                self._on_failure(translated(error))
        return [
            _gauge("build_info", "The version of govharvest.", ["version"], [(__version__, 1)]),
            _single("workspace_up", "1 if the workspace could be read.", bool(found)),
            _single("collection_timestamp_seconds", "When these metrics were gathered.", datetime.now(UTC)),
            _single("collection_duration_seconds", "How long that took.", time.monotonic() - began),
            *found,
        ]


def _of_status(status: Status) -> Iterator[Metric]:
    yield _single("healthy", "1 if nothing is overdue or failing.", status.is_healthy)
    yield _single("due_last_run_timestamp_seconds", "When `due` last looked for work.", status.due_last_run_at)
    yield _gauge(
        "agencies", "Agencies in each state.", ["state"], [(each, len(status.in_state(each))) for each in State]
    )
    for name, (meaning, value) in _OF_AN_AGENCY.items():
        yield _gauge(f"agency_{name}", meaning, ["agency"], [(each.name, value(each)) for each in status.agencies])
    paused = [(each.name, str(each.paused_by), 1) for each in status.paused]
    yield _gauge("agency_paused", "1 while its crawl is unfinished and not running.", ["agency", "reason"], paused)
    yield from _of_tasks(status)
    yield from _of_catalogs(status)
    alive = [(each.name, each.machine, each.is_alive) for each in status.crawlers]
    yield _gauge("crawler_up", "0 for a day after a crawler has fallen silent.", ["crawler", "machine"], alive)
    hosts = [(each.name, each.machine, len(each.hosts)) for each in status.crawlers]
    yield _gauge("crawler_leased_hosts", "The hosts that a crawler has in hand.", ["crawler", "machine"], hosts)


def _of_tasks(status: Status) -> Iterator[Metric]:
    labels = "task", "subject"
    failures = [(each.task, each.subject, each.failures) for each in status.tasks]
    yield _gauge(
        "task_consecutive_failures", "Runs of a task other than a crawl that have failed in a row.", labels, failures
    )
    ended = [(each.task, each.subject, each.last_complete_at) for each in status.tasks]
    yield _gauge("task_last_success_timestamp_seconds", "When it was last complete.", labels, ended)


def _of_catalogs(status: Status) -> Iterator[Metric]:
    for name, meaning, attribute in (
        ("records", "Records in a catalog; 0 if it cannot be read.", "records"),
        ("newest_record_timestamp_seconds", "The day of its newest record.", "newest"),
        ("stale", "1 if that is over stale_days ago.", "stale"),
    ):
        samples = [(each.name, getattr(each, attribute)) for each in status.catalogs]
        yield _gauge(f"catalog_{name}", meaning, ["catalog"], samples)


def _of_disks(workspace: Workspace) -> Iterator[Metric]:
    folders = {"workspace": workspace.root, "warc": local_folder(workspace.archives)}
    free = [(name, shutil.disk_usage(folder).free) for name, folder in folders.items() if folder.is_dir()]
    yield _gauge("disk_free_bytes", "Room on the disk of a folder.", ["folder"], free)
    least = workspace.settings.crawl.min_free_mb * 1_000_000
    yield _single("disk_reserve_bytes", "The room below which crawls pause (min_free_mb).", least)


def _single(name: str, meaning: str, value: Value) -> Metric:
    return _gauge(name, meaning, [], [(value,)])


def _gauge(name: str, meaning: str, labels: Sequence[str], samples: Iterable[tuple[*tuple[str, ...], Value]]) -> Metric:
    family = GaugeMetricFamily(f"govharvest_{name}", meaning, labels=labels)
    for sample in samples:
        if (value := sample[-1]) is not None:
            family.add_metric(list(map(str, sample[:-1])), _number(value))
    return family


def _number(value: float | date) -> float:
    if isinstance(value, datetime):
        return value.timestamp()
    return datetime(value.year, value.month, value.day, tzinfo=UTC).timestamp() if isinstance(value, date) else value
