"""Reading and assessing an agency's files, as far as the caches do not already hold the answer."""

import time
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import TypeVar

from engine.context import Agency, Context
from engine.runner import Failure, Workers
from govharvest.pipeline import names
from govharvest.pipeline.digests import digest, source_digest
from govharvest.pipeline.examining import Equipment, StoredDocument, assess_stored, read_content
from govharvest.pipeline.progress import Progress, Update
from govharvest.workspace import assessments, readings
from govharvest.workspace.assessments import ReadFile
from govharvest.workspace.database import Database
from govharvest.workspace.links import Links
from govharvest.workspace.results import Reading

Item = TypeVar("Item")
_FILES_AT_A_TIME = 100


@dataclass(frozen=True)
class Assessor:
    database: Database
    agency_id: int
    agency: Agency | None
    equipment: Equipment
    workers: Workers[Equipment]

    def read_files(self, progress: Progress) -> int:
        """Returns how many were parsed. The same bytes at several addresses are parsed once."""
        tesseract = self.equipment.tesseract
        with self.database.reading() as connection:
            contents = readings.unread(connection, self.agency_id, tesseract.setup if tesseract else None)
        if not contents:
            return 0
        with progress.stage("Reading") as update:
            done = 0
            update(done, len(contents))
            for batch in _each_second(self.workers.map(read_content, contents)):
                with self.database.writing() as connection:
                    readings.store(connection, [(content, _as_reading(result)) for content, result in batch])
                update(done := done + len(batch), len(contents))
        return len(contents)

    def assess_files(self, progress: Progress) -> None:
        with progress.stage("Assessing") as update:
            for batch in _each_second(self.workers.map(assess_stored, self._stale(update))):
                with self.database.writing() as connection:
                    assessments.store(connection, [(task.file_id, task.under, result) for task, result in batch])

    def _stale(self, update: Update) -> Iterator[StoredDocument]:
        with self.database.reading() as connection:
            links, total = Links(connection, self.agency_id), assessments.count_files(connection, self.agency_id)
        code = [source_digest(package) for package in ("engine.metadata", "scope_rules", "grouping", __package__)]
        method = digest(code, self.equipment.rules.fingerprint, self.equipment.own_resources)
        done = last_id = 0
        while files := self._files_after(last_id):
            yield from self._stale_among(files, links, method)
            done, last_id = done + len(files), files[-1].id
            update(done, total)

    def _files_after(self, last_id: int) -> list[ReadFile]:
        with self.database.reading() as connection:
            return assessments.read_files(connection, self.agency_id, last_id, _FILES_AT_A_TIME)

    def _stale_among(self, files: list[ReadFile], links: Links, method: str) -> list[StoredDocument]:
        """The tasks for the workers. A file that failed to be read needs none, and is settled here."""
        tasks, settled = [], []
        with self.database.reading() as connection:
            for file in files:
                url = None if file.url.startswith("file:") else file.url
                context = Context(url, names.file_name(file.url), self.agency, links.mentions(connection, file.key))
                under = digest(method, file.reading_digest, file.media_type, context)
                if under == file.assessed_under:
                    continue
                if failure := _failure_of(file):
                    settled.append((file.id, under, failure))
                else:
                    stored = file.failure or readings.document(connection, file.sha256, file.charset)
                    promises_pdf = names.promises_pdf(file.url, file.media_type)
                    tasks.append(StoredDocument(file.id, under, stored, context, promises_pdf))
        if settled:
            with self.database.writing() as connection:
                assessments.store(connection, settled)
        return tasks


def _as_reading(result: Reading | Failure) -> Reading:
    return Reading(digest(result), failure=result) if isinstance(result, Failure) else result


def _failure_of(file: ReadFile) -> Failure | None:
    if names.is_style_or_script(file.url, file.media_type):
        return Failure("it is a style sheet or a script, not a document", "skipped", lasting=True)
    return file.failure if file.failure and file.failure.outcome == "failed" else None


def _each_second(items: Iterable[Item]) -> Iterator[list[Item]]:
    """Few enough commits to be cheap, and little work lost to a kill."""
    batch, began = [], time.monotonic()
    for item in items:
        batch.append(item)
        if len(batch) >= _FILES_AT_A_TIME or time.monotonic() - began >= 1:
            yield batch
            batch, began = [], time.monotonic()
    if batch:
        yield batch
