"""Putting the regression set before the rules. A document is parsed once, and again only by a later reader."""

from collections.abc import Collection, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path

from engine.context import Context
from engine.errors import TryAgain
from engine.reading import READER_VERSION
from engine.runner import Failure, Workers
from govharvest.pipeline import names
from govharvest.pipeline.assessing import describing_method
from govharvest.pipeline.digests import digest
from govharvest.pipeline.examining import Equipment, StoredDocument, describe_stored, read_content
from govharvest.pipeline.judging import judge_cases
from govharvest.pipeline.progress import Progress
from govharvest.pipeline.working import start_workers
from govharvest.workspace import examples
from govharvest.workspace.examples import Example
from govharvest.workspace.folder import Workspace
from govharvest.workspace.results import Case, Judged
from scope_rules.fields import subject_of


@dataclass(frozen=True, slots=True)
class _Task:
    example: Example
    under: str
    document: bytes | None


@dataclass(frozen=True, slots=True)
class _Made:
    subject: bytes
    document: bytes | None  # None where pages wait for OCR, so that it is read again


@dataclass(frozen=True)
class Examiner:
    workspace: Workspace
    equipment: Equipment
    workers: Workers[Equipment]
    progress: Progress

    def judge(self, example_ids: Collection[int]) -> Iterator[tuple[Example, bytes, Judged | Failure]]:
        """Each with its subject. In no set order."""
        with self.workspace.database.reading() as connection:
            known = {each: examples.by_id(connection, each, self.workspace.labelled) for each in example_ids}
        failures = self._refresh(known.values())
        yield from ((known[each], b"", failure) for each, failure in failures.items())
        cases = (self._case(each) for each in known.values() if each.id not in failures)
        for case, result in judge_cases(self.workers, self.equipment, cases):
            if isinstance(result, Judged) and result.subject:
                with self.workspace.database.writing() as connection:
                    examples.store_subject(connection, case.id, result.subject)
            yield known[case.id], case.subject, result

    def _case(self, example: Example) -> Case:
        with self.workspace.database.reading() as connection:
            return Case(example.id, example.url, examples.subject(connection, example.id), example.content)

    def _refresh(self, known: Collection[Example]) -> dict[int, Failure]:
        method, failures = describing_method(self.equipment), {}
        today = (replace(each, context=self._with_aliases(each.context)) for each in known)
        stale = [
            (each, under)
            for each in today
            if (under := digest(method, READER_VERSION, each.context)) != each.made_under
        ]
        if not stale:
            return {}
        with self.progress.stage("Describing labelled documents") as update:
            for done, (task, made) in enumerate(self.workers.map(_make, (self._task(*each) for each in stale)), 1):
                if isinstance(made, Failure):
                    failures[task.example.id] = made
                else:
                    with self.workspace.database.writing() as connection:
                        examples.store_reading(connection, task.example.id, made.document, task.under)
                        examples.store_subject(connection, task.example.id, made.subject)
                update(done, len(stale))
        return failures

    def _with_aliases(self, context: Context) -> Context:
        return replace(context, agency=context.agency and self.workspace.settings.identify(context.agency.name))

    def _task(self, example: Example, under: str) -> _Task:
        with self.workspace.database.reading() as connection:
            return _Task(example, under, examples.document(connection, example))


@contextmanager
def examining(workspace: Workspace, equipment: Equipment, progress: Progress) -> Iterator[Examiner]:
    with start_workers(equipment, workspace.settings.reading) as workers:
        yield Examiner(workspace, equipment, workers, progress)


def _make(equipment: Equipment, task: _Task) -> _Made:
    content, context, packed, is_whole = task.example.content, task.example.context, task.document, True
    if packed is None:
        if isinstance(content.location, Path) and not content.location.exists():
            raise TryAgain(f"its copy, {content.location}, is missing")
        reading = read_content(equipment, content)
        packed, is_whole = reading.document or b"", reading.lasting
    promises_pdf = names.promises_pdf(context.file_name, context.media_type)
    document, metadata = describe_stored(
        equipment, StoredDocument(0, task.under, packed, context, promises_pdf, content)
    )
    return _Made(subject_of(document, metadata, context).packed(), packed if is_whole else None)
