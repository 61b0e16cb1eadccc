"""Checks of where a workspace keeps things, and of what works for it."""

import os
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import closing, contextmanager
from datetime import UTC, datetime
from pathlib import Path

from crawler.archiving.store import local_folder, probe
from govharvest.pipeline.run import equip
from govharvest.pipeline.scheduling.terms import schedule_of
from govharvest.pipeline.scheduling.timetable import last_look
from govharvest.reports import cautions
from govharvest.reports.monitoring.catalogs import catalog_ages
from govharvest.reports.monitoring.doctor.findings import MISSING, OK, WARNING, Finding, Patient, told
from govharvest.reports.plurals import counted
from govharvest.workspace.database import FORMAT_VERSION, Database
from govharvest.workspace.folder import Workspace, check_is_workspace, check_server, database_address
from govharvest.workspace.intervals import parse_interval, parse_length
from govharvest.workspace.storage import check_in_place

_MB = 1_000_000
_ROOM_TO_SPARE = 5000 * _MB
_RUN_DUE = "Have cron or a systemd timer run `govharvest due`, or keep `due --forever` going."


def database(patient: Patient) -> Iterator[Finding]:
    check_is_workspace(patient.root, create=True)
    address = database_address(patient.root)
    if isinstance(address, Path) and not address.exists():
        yield Finding(WARNING, f"There is no {address} yet.", "`govharvest init`, or the first run, makes it.")
        return
    with closing(Database(address)) as opened:
        if isinstance(address, str):
            check_server(patient.root, opened, create=True)
        format = opened.format()
    patient.has_database = format == FORMAT_VERSION
    if isinstance(address, Path) and not all(os.access(each, os.W_OK) for each in (address, address.parent)):
        yield Finding(MISSING, f"This user cannot write {address} or its folder.", "Run as the workspace's owner.")
    elif not format:
        yield Finding(
            WARNING, f"There are no tables in {opened.name} yet.", "`govharvest init`, or the first run, makes them."
        )
    elif format < FORMAT_VERSION:
        remedy = "Stop every govharvest of the old version and keep a copy; the next command upgrades it."
        yield Finding(WARNING, f"The format {format} of {opened.name} is older than this version's.", remedy)
    else:
        yield Finding(OK, f"Format {format}, in {opened.name}.")


def store(patient: Patient) -> Iterator[Finding]:
    archives, chosen = patient.folder.archives, patient.settings.storage
    if chosen.url or local_folder(archives).exists():
        probe(archives)
    if patient.has_database:
        with _opened(patient) as workspace:
            check_in_place(archives, chosen, workspace.database)
            if lost := list(cautions.missing_archives(workspace)):
                yield from (told(MISSING, sentence) for sentence in lost)
                return
    yield Finding(OK, f"WARC files can be kept in {archives}.")


def disk(patient: Patient) -> Iterator[Finding]:
    least = patient.settings.crawl.min_free_mb * _MB
    folders = patient.root, local_folder(patient.folder.archives), Path(tempfile.gettempdir())
    disks = {folder.stat().st_dev: folder for folder in reversed(folders) if folder.is_dir()}
    for folder in (each for each in dict.fromkeys(folders) if each in disks.values()):
        free = shutil.disk_usage(folder).free
        message = f"The disk of {folder} has {free // _MB:,} MB free."
        if folder not in folders[:2]:  # temporary files are few and short-lived
            is_enough = free >= patient.settings.crawl.max_file_mb * _MB
            yield Finding(OK, message) if is_enough else Finding(WARNING, message, "Point TMPDIR at a larger disk.")
        elif free < least + _ROOM_TO_SPARE:
            remedy = f"Make room, as with `govharvest prune`; crawls pause below {least // _MB:,} MB (min_free_mb)."
            yield Finding(MISSING if free < least else WARNING, message, remedy)
        else:
            yield Finding(OK, message)


def catalogs(patient: Patient) -> Iterator[Finding]:
    ages = catalog_ages(patient.folder, datetime.now(UTC).date())
    for sentence in cautions.missing_catalog(patient.folder):
        yield Finding(MISSING, sentence, "Correct its path, or load it with `catalog load`.")
    for each in ages:
        newest = f", the newest of {each.newest}" if each.newest else ""
        if each.trouble:
            yield told(MISSING if each.problem else WARNING, each.trouble)
        else:
            yield Finding(OK, f'The catalog "{each.name}" has {counted(each.records, "record")}{newest}.')
    if not ages:
        remedy = "Load one with `catalog fetch gpo` or `catalog load`."
        yield Finding(WARNING, "No catalog is loaded, so every publication is a candidate.", remedy)


def cluster(patient: Patient) -> Iterator[Finding]:
    if not patient.settings.cluster.scheduler:
        return
    from govharvest.pipeline.cluster.checking import check_cluster

    found = check_cluster(equip(patient.folder, patient.folder.rule_files), patient.settings)
    remedy = "Start the scheduler, and workers with this version of govharvest and a way to the WARC files."
    yield from (Finding(WARNING if found.workers else MISSING, fault, remedy) for fault in found.faults)
    if found.unexamined:
        yield Finding(
            WARNING, f"{counted(found.unexamined, 'worker')} did not answer in time.", "Look again when it is idle."
        )
    if found.workers:
        yield Finding(
            OK, f"The cluster has {counted(found.workers, 'worker')}, for {counted(found.threads, 'file')} at once."
        )


def schedule(patient: Patient) -> Iterator[Finding]:
    settings, last = patient.settings, last_look(patient.folder)
    intervals = (schedule_of(settings.schedule, each).every for each in settings.agencies if each.seeds)
    sources = (each.every or settings.schedule.every for each in settings.catalog_sources)
    if not any(map(parse_interval, {*intervals, *sources})):
        yield Finding(OK, "Nothing is scheduled.")
    elif last is None:
        yield Finding(WARNING, "There is a schedule, and `due` has never been run on this folder.", _RUN_DUE)
    else:
        message = f"`due` last looked for work at {last.astimezone():%Y-%m-%d %H:%M %Z}."
        is_long_ago = datetime.now(UTC) - last > parse_length(settings.schedule.overdue_after).length
        yield Finding(MISSING, message, _RUN_DUE) if is_long_ago else Finding(OK, message)


def outbox(patient: Patient) -> Iterator[Finding]:
    folder = patient.folder.path_of(patient.settings.schedule.folder).absolute()
    nearest = next(each for each in (folder, *folder.parents) if each.exists())
    if not (nearest.is_dir() and os.access(nearest, os.W_OK)):
        yield Finding(
            MISSING, f"Reports and batches cannot be written in {folder}.", "Name another folder under [schedule]."
        )


@contextmanager
def _opened(patient: Patient) -> Iterator[Workspace]:
    """Unlike `open_workspace`, it never migrates."""
    with closing(Database(database_address(patient.root))) as opened:
        yield Workspace(patient.root, opened, patient.settings)
