"""Running some work on each of many files, in capped workers."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import TypeVar

from engine.context import Context
from engine.metadata.resources import Resources
from engine.metadata.templates import Template
from engine.reading.ocr import find_tesseract
from engine.runner import Failure
from govharvest.pipeline.examining import Equipment, LocalFile, start_workers
from govharvest.pipeline.inputs import Input
from govharvest.workspace.settings import Settings
from scope_rules.loading import load_rules

Task = TypeVar("Task")
Result = TypeVar("Result")


@dataclass(frozen=True)
class Bench:
    settings: Settings
    resources: Resources

    def with_templates(self, templates: Iterable[Template]) -> "Bench":
        return replace(self, resources=replace(self.resources, templates=tuple(templates)))

    def each(
        self, work: Callable[[Equipment, Task], Result], tasks: Iterable[Task]
    ) -> Iterator[tuple[Task, Result | Failure]]:
        """Results come as they are ready."""
        equipment = Equipment(find_tesseract(self.settings.reading.tesseract), self.resources, load_rules())
        with start_workers(equipment, self.settings.reading) as workers:
            yield from workers.map(work, tasks)

    def each_file(
        self, work: Callable[[Equipment, LocalFile], Result], inputs: Sequence[Input]
    ) -> list[Result | Failure]:
        """One result for each input, in order."""
        results = {task.position: result for task, result in self.each(work, self.files(inputs))}
        return [results.get(at, Failure(each.error or "it names no file")) for at, each in enumerate(inputs)]

    def files(self, inputs: Sequence[Input]) -> Iterator[LocalFile]:
        for position, given in enumerate(inputs):
            if given.path:
                agency = self.settings.identify(given.agency) if given.agency else None
                yield LocalFile(position, given.path, Context(given.url, given.path.name, agency))
