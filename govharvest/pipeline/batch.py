"""Running some work on each of many files outside any harvest, in capped workers."""

from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, Generic, TypeVar

from engine.metadata.resources import load_resources
from engine.metadata.templates import Template
from engine.reading.ocr import find_tesseract
from engine.runner import Failure
from govharvest.pipeline.contexts import local_context
from govharvest.pipeline.examining import Equipment, Kit, LocalFile, Tools
from govharvest.pipeline.inputs import Input
from govharvest.pipeline.opinions import server_of
from govharvest.pipeline.working import start_workers
from govharvest.workspace.settings import Settings

if TYPE_CHECKING:
    from govharvest.workspace.folder import Workspace

Task = TypeVar("Task")
Result = TypeVar("Result")


@dataclass(frozen=True)
class Bench(Generic[Kit]):
    settings: Settings
    tools: Kit
    rule_files: tuple[Path, ...] = ()  # the workspace's

    def with_templates(self, templates: Iterable[Template]) -> "Bench[Kit]":
        resources = replace(self.tools.resources, templates=tuple(templates))
        return replace(self, tools=replace(self.tools, resources=resources))

    def with_rules(self, more_files: Sequence[Path]) -> "Bench[Equipment]":
        from scope_rules.loading import load_rules

        rules = load_rules([*self.rule_files, *more_files])
        tools = self.tools
        return Bench(self.settings, Equipment(tools.tesseract, tools.resources, rules, grobid=tools.grobid))

    def with_grobid(self, url: str | None) -> "Bench[Kit]":
        """In place of the one in the settings, if it is given."""
        settings = self.settings.overridden(grobid=url)
        return replace(self, settings=settings, tools=replace(self.tools, grobid=server_of(settings)))

    def each(
        self, work: Callable[[Kit, Task], Result], tasks: Iterable[Task], workers: int | None = None
    ) -> Generator[tuple[Task, Result | Failure], None, None]:
        """Results come as they are ready."""
        with start_workers(self.tools, self.settings.overridden(workers=workers).reading) as started:
            yield from started.map(work, tasks)

    def each_file(
        self, work: Callable[[Kit, LocalFile], Result], inputs: Sequence[Input]
    ) -> Iterator[tuple[Input, Result | Failure]]:
        """One answer for each input, in order."""
        tasks = list(self.files(inputs))
        early: dict[int, Result | Failure] = {}
        with closing(self.each(work, tasks, 1 if len(tasks) == 1 else None)) as results:
            for position, given in enumerate(inputs):
                while given.path and position not in early:
                    task, result = next(results)
                    early[task.position] = result
                yield given, early.pop(position) if given.path else Failure(given.error or "it names no file")

    def files(self, inputs: Sequence[Input]) -> Iterator[LocalFile]:
        for position, given in enumerate(inputs):
            if given.path:
                agency = self.settings.identify(given.agency) if given.agency else None
                yield LocalFile(position, given.path, local_context(given.path, given.url, agency), given.charset)


def set_up_bench(workspace: Path | None, workers: int | None) -> Bench[Tools]:
    """With a workspace's settings, templates and rules, or else with the shipped ones."""
    if not workspace:
        return _bench(Settings(), None, (), workers)
    from govharvest.workspace.folder import open_workspace

    with open_workspace(workspace) as opened:
        return bench_of(opened, workers)


def bench_of(workspace: "Workspace", workers: int | None) -> Bench[Tools]:
    return _bench(workspace.settings, workspace.resources, workspace.rule_files, workers)


def _bench(settings: Settings, resources: Path | None, rule_files: Sequence[Path], workers: int | None) -> Bench[Tools]:
    tools = Tools(find_tesseract(settings.reading.tesseract), load_resources(resources), grobid=server_of(settings))
    return Bench(settings.overridden(workers=workers), tools, tuple(rule_files))
