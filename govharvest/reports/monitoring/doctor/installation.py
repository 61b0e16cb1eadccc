"""Checks of the programs and libraries on this machine."""

import platform
import sqlite3
import subprocess
import sys
from collections.abc import Iterator
from contextlib import closing
from dataclasses import replace
from importlib.util import find_spec
from pathlib import Path
from tempfile import TemporaryDirectory

from engine.context import Context
from engine.metadata.resources import load_resources
from engine.reading.ocr import find_tesseract
from engine.runner import Failure
from govharvest import __version__
from govharvest.pipeline.examining import LocalFile, Tools, describe_file
from govharvest.pipeline.harvesting.planning import CrawlOptions, crawl_plan
from govharvest.pipeline.working import start_workers
from govharvest.reports.monitoring.doctor.findings import MISSING, OK, WARNING, Finding, Patient

_TITLE = "Soundings of the Outer Harbor"
_PAGE = f"BT /F 24 Tf 72 700 Td ({_TITLE}) Tj /F 11 Tf 0 -60 Td ({'A line of text for a trial. ' * 3}) Tj ET"
_PDF = f"""%PDF-1.4
1 0 obj <</Type/Catalog/Pages 2 0 R>> endobj
2 0 obj <</Type/Pages/Kids[3 0 R]/Count 1>> endobj
3 0 obj <</Type/Page/Parent 2 0 R/MediaBox[0 0 612 792]/Contents 4 0 R/Resources<</Font<</F 5 0 R>>>>>> endobj
4 0 obj <</Length {len(_PAGE)}>> stream
{_PAGE}
endstream endobj
5 0 obj <</Type/Font/Subtype/Type1/BaseFont/Helvetica>> endobj
trailer <</Root 1 0 R>>
%%EOF
"""
_MOST_SECONDS = 120
_LEAST_SQLITE = (3, 35)  # for RETURNING


def python(_: Patient) -> Iterator[Finding]:
    yield Finding(OK, f"govharvest {__version__} on Python {platform.python_version()} ({sys.executable}).")


def sqlite(_: Patient) -> Iterator[Finding]:
    remedy = "Use a Python whose SQLite is 3.35 or later and has FTS5, such as python.org's or Debian's."
    try:
        with closing(sqlite3.connect(":memory:")) as trial:
            trial.execute("CREATE VIRTUAL TABLE trial USING fts5(text)")
    except sqlite3.Error:
        yield Finding(MISSING, f"SQLite {sqlite3.sqlite_version} lacks FTS5, which catalogs and searches need.", remedy)
        return
    if sqlite3.sqlite_version_info < _LEAST_SQLITE:
        yield Finding(MISSING, f"SQLite {sqlite3.sqlite_version} is too old.", remedy)
    else:
        yield Finding(OK, f"SQLite {sqlite3.sqlite_version}, with FTS5.")


def tesseract(patient: Patient) -> Iterator[Finding]:
    named = patient.settings.reading.tesseract
    if (found := find_tesseract(named)) is None:
        remedy = (
            "Install it (Debian or Ubuntu: apt install tesseract-ocr tesseract-ocr-spa), or name it under [reading]."
        )
        yield Finding(
            MISSING, f'"{named}" is not installed, does not run or lacks English, so no scan is read.', remedy
        )
    elif "spa" not in found.languages:
        remedy = "Install its Spanish data (Debian or Ubuntu: apt install tesseract-ocr-spa)."
        yield Finding(WARNING, f"{found.version} lacks Spanish, so such scans are read badly.", remedy)
    else:
        yield Finding(OK, f"{found.version}, with English and Spanish.")


def extras(patient: Patient) -> Iterator[Finding]:
    settings = patient.settings
    for extra, module, section, is_needed in (
        ("postgresql", "psycopg", "database", settings.database.url),
        ("s3", "s3fs", "storage", settings.storage.url.lower().startswith(("s3:", "s3a:"))),
        ("cluster", "distributed", "cluster", settings.cluster.scheduler),
    ):
        if is_needed and find_spec(module):
            yield Finding(OK, f"{module} is installed, for [{section}].")
        elif is_needed:
            yield Finding(
                MISSING, f"[{section}] needs {module}.", f"Install govharvest with its extra, as govharvest[{extra}]."
            )


def browser(patient: Patient) -> Iterator[Finding]:
    if not any(each.javascript or each.javascript_paths for each in patient.settings.agencies):
        return
    found = crawl_plan(patient.folder, (), None, CrawlOptions(javascript=True)).browser
    assert found
    if sys.platform == "win32":  # there, asking for the version opens a window
        yield Finding(OK, f"{found.program} is there.")
        return
    asked = subprocess.run([found.program, "--version"], capture_output=True, text=True, errors="replace", timeout=60)
    if asked.returncode:
        remedy = "Install Chromium again, or give another's path as browser under [crawl]."
        yield Finding(MISSING, f"{found.program} does not start (status {asked.returncode}).", remedy)
    else:
        yield Finding(OK, f"{asked.stdout.strip()[:80]} ({found.program}).")


def worker(patient: Patient) -> Iterator[Finding]:
    chosen = patient.settings.reading
    one = replace(chosen, workers=1, seconds_per_file=min(chosen.seconds_per_file, _MOST_SECONDS))
    with TemporaryDirectory() as scratch, start_workers(Tools(None, load_resources()), one) as workers:
        (path := Path(scratch) / "trial.pdf").write_text(_PDF, encoding="ascii", newline="")
        result = workers.call(describe_file, LocalFile(0, path, Context()))
    if isinstance(result, Failure):
        remedy = "Raise memory_mb or seconds_per_file under [reading], or install govharvest again."
        yield Finding(MISSING, f"A worker could not read a small PDF: {result.reason}.", remedy)
    elif result.metadata.title != _TITLE:
        yield Finding(MISSING, "A worker misread a small PDF.", "Install govharvest again.")
    else:
        yield Finding(OK, f"A worker read a PDF within its cap of {chosen.memory_mb:,} MB.")
