"""Examining files outside any harvest, for `extract`, `scope` and `match`."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from engine.context import Context
from engine.metadata.resources import Resources
from engine.reading.ocr import find_tesseract
from engine.runner import Failure
from govharvest.pipeline.examining import Equipment, Examined, LocalFile, examine_file, start_workers
from govharvest.pipeline.inputs import Input
from govharvest.workspace.settings import Settings
from scope_rules.loading import load_rules


def examine(
    inputs: Sequence[Input], settings: Settings, rule_files: Sequence[Path], resources: Resources
) -> Iterator[tuple[Input, Examined | Failure | None]]:
    """One answer for each input, in order. A citation has no file to examine, and gets None."""
    tasks = [_task(position, each, each.path, settings) for position, each in enumerate(inputs) if each.path]
    equipment = Equipment(find_tesseract(settings.reading.tesseract), resources, load_rules(rule_files))
    chosen = replace(settings.reading, workers=1) if len(tasks) == 1 else settings.reading
    with start_workers(equipment, chosen) as workers:
        results = workers.map(examine_file, tasks)
        early: dict[int, Examined | Failure] = {}
        for position, each in enumerate(inputs):
            while each.path and position not in early:
                task, result = next(results)
                early[task.position] = result
            yield each, Failure(each.error) if each.error else early.pop(position, None)


def _task(position: int, given: Input, path: Path, settings: Settings) -> LocalFile:
    agency = settings.identify(given.agency) if given.agency else None
    return LocalFile(position, path, Context(given.url, path.name, agency))
