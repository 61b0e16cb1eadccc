"""Reading and assessing an agency's files, as far as the caches do not already hold the answer."""

import time
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import TypeVar

from engine.context import Agency
from engine.runner import Failure
from govharvest.pipeline import names
from govharvest.pipeline.contexts import stored_context
from govharvest.pipeline.digests import digest, source_digest
from govharvest.pipeline.examining import Equipment, StoredDocument, assess_stored, read_content
from govharvest.pipeline.judging import judge_cases, watched
from govharvest.pipeline.opinions import MISSED
from govharvest.pipeline.pools import Pool, assessing_pool
from govharvest.pipeline.progress import Progress, Update
from govharvest.workspace import assessments, labels, publications, readings, subjects
from govharvest.workspace.agencies import StoredAgency
from govharvest.workspace.assessments import ReadFile
from govharvest.workspace.database import Database
from govharvest.workspace.folder import Workspace
from govharvest.workspace.links import Links
from govharvest.workspace.results import Assessed, Content, Judged, Reading

Item = TypeVar("Item")
READING = "Reading"
_FILES_AT_A_TIME, _JUDGED_AT_A_TIME = 100, 500


@dataclass(frozen=True)
class Assessor:
    database: Database
    agency_id: int
    agency: Agency | None
    equipment: Equipment
    workers: Pool[Equipment]

    def read_files(self, progress: Progress) -> int:
        """Returns how many were parsed. The same bytes at several addresses are parsed once."""
        if not (contents := self._unread()):
            return 0
        with progress.stage(READING) as update:
            done = 0
            update(done, len(contents))
            for batch in self._read(contents):
                update(done := done + len(batch), len(contents))
        return len(contents)

    def read_among(self, ids: range, tick: Callable[[], None]) -> int:
        """Returns how many were parsed for good. The others are left for `read_files` to try again, and to count."""
        done = 0
        for batch in self._read(self._unread(ids)):
            done += sum(each.lasting for each in batch)
            tick()
        return done

    def _unread(self, ids: range | None = None) -> list[Content]:
        tesseract = self.equipment.tesseract
        with self.database.reading() as connection:
            return readings.unread(connection, self.agency_id, tesseract.setup if tesseract else None, ids)

    def _read(self, contents: Sequence[Content]) -> Iterator[list[Reading]]:
        for batch in _each_second(self.workers.map(read_content, contents)):
            results = [(content, _as_reading(result)) for content, result in batch]
            with self.database.writing() as connection:
                readings.store(connection, results)
            yield [reading for _, reading in results]

    def assess_files(self, progress: Progress) -> None:
        """Describe and judge what has changed, try changed rules on the rest, and give people the last word."""
        rules, missed = self.equipment.rules, Counter[str]()
        with self.database.writing() as connection:
            subjects.remember_rules(connection, rules.fingerprint, rules.signatures)
        try:
            with progress.stage("Assessing") as update:
                for batch in _each_second(watched(self.workers.map(assess_stored, self._stale(update)))):
                    self._store([(task.file_id, None if _missed(got) else task.under, got) for task, got in batch])
                    missed.update(filter(None, (_missed(result) for _, result in batch)))
            for reason, count in missed.most_common(1):
                progress.note(f"Described without GROBID until the next run: {count:,} files, since {reason}.")
            self._apply_changed_rules(progress)
        finally:
            with self.database.writing() as connection:
                labels.settle(connection, self.agency_id)

    def _apply_changed_rules(self, progress: Progress) -> None:
        fingerprint, done = self.equipment.rules.fingerprint, 0
        with self.database.reading() as connection:
            if not (total := subjects.count_cases(connection, self.agency_id, not_under=fingerprint)):
                return
        cases = subjects.cases(self.database, self.agency_id, not_under=fingerprint)
        with progress.stage("Applying changed rules") as update:
            for batch in _each_second(judge_cases(self.workers, self.equipment, cases), _JUDGED_AT_A_TIME):
                judged = {case.id: result for case, result in batch if isinstance(result, Judged)}
                self._store([(case.id, None, result) for case, result in batch if isinstance(result, Failure)])
                decisions = {file_id: each.decision for file_id, each in judged.items()}
                grown = {file_id: each.subject for file_id, each in judged.items() if each.subject}
                with self.database.writing() as connection:
                    assessments.store_decisions(connection, decisions, fingerprint)
                    subjects.store(connection, grown)
                update(done := done + len(batch), total)

    def _store(self, results: Sequence[tuple[int, str | None, Assessed | Failure]]) -> None:
        if results:
            with self.database.writing() as connection:
                assessments.store(connection, results, self.equipment.rules.fingerprint)

    def _stale(self, update: Update) -> Iterator[StoredDocument]:
        with self.database.reading() as connection:
            links, total = Links(connection, self.agency_id), assessments.count_files(connection, self.agency_id)
        method = describing_method(self.equipment)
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
                context = stored_context(connection, links, file, self.agency)
                under = digest(method, file.reading_digest, file.media_type, context)
                if under == file.assessed_under:
                    continue
                if failure := _failure_of(file):
                    settled.append((file.id, under, failure))
                else:
                    stored = file.failure or readings.document(connection, file.sha256, file.charset)
                    promises_pdf = names.promises_pdf(file.url, file.media_type)
                    content = Content(file.sha256, file.charset, publications.copy_of(connection, file.sha256))
                    tasks.append(StoredDocument(file.id, under, stored, context, promises_pdf, content))
        self._store(settled)
        return tasks


@contextmanager
def assessor_for(workspace: Workspace, agency: StoredAgency, equipment: Equipment) -> Iterator[Assessor]:
    identity = workspace.settings.identify(agency.name) if agency.named else None
    with assessing_pool(equipment, workspace.settings) as workers:
        yield Assessor(workspace.database, agency.id, identity, equipment, workers)


def describing_method(equipment: Equipment) -> str:
    """A digest of the code and data that make a description and a subject of a reading."""
    code = [source_digest(package) for package in ("engine.metadata", "scope_rules", "grouping", __package__)]
    return digest(code, equipment.own_resources, equipment.grobid and equipment.grobid.url)


def _missed(result: Assessed | Failure) -> str | None:
    return result.assessment.metadata.other.get(MISSED) if isinstance(result, Assessed) else None


def _as_reading(result: Reading | Failure) -> Reading:
    return Reading(digest(result), failure=result) if isinstance(result, Failure) else result


def _failure_of(file: ReadFile) -> Failure | None:
    if names.is_style_or_script(file.url, file.media_type):
        return Failure("it is a style sheet or a script, not a document", "skipped", lasting=True)
    return file.failure if file.failure and file.failure.outcome == "failed" else None


def _each_second(items: Iterable[Item], most: int = _FILES_AT_A_TIME) -> Iterator[list[Item]]:
    """Few enough commits to be cheap, and little work lost to a kill."""
    batch, began = [], time.monotonic()
    for item in items:
        batch.append(item)
        if len(batch) >= most or time.monotonic() - began >= 1:
            yield batch
            batch, began = [], time.monotonic()
    if batch:
        yield batch
