"""What `extract`, `scope` and `match` share: gathering the inputs, and printing one answer for each."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path

from engine.metadata.model import Metadata
from engine.metadata.resources import Resources, load_resources
from engine.reading import ocr
from engine.runner import Failure
from govharvest.cli.printing import TESSERACT_REMEDY, print_json, say, warn
from govharvest.errors import WrongCall
from govharvest.pipeline.batch import examine
from govharvest.pipeline.examining import Examined
from govharvest.pipeline.inputs import Input, file_input, read_list
from govharvest.reports.values import Json
from govharvest.workspace.settings import Settings


@dataclass
class Batch:
    inputs: list[Input]
    settings: Settings
    rule_files: list[Path]
    resources: Resources


def prepare(
    files: list[str] | None, listing: Path | None, agency: str | None, workspace: Path | None, workers: int | None
) -> Batch:
    if not files and listing is None:
        raise WrongCall("Name at least one file, or a list of them with --list.")
    for name in files or []:
        if name.lower().endswith((".csv", ".tsv", ".jsonl")):
            warn(f"{name} is read as a document; if it is a list of inputs, put --list before it.")
    inputs = [*map(file_input, files or []), *(read_list(listing) if listing else [])]
    settings, rule_files, folder = Settings(), [], None
    if workspace:
        from govharvest.workspace.folder import open_workspace

        with open_workspace(workspace) as opened:
            settings, rule_files, folder = opened.settings, opened.rule_files, opened.resources
    inputs = [replace(each, agency=each.agency or agency) for each in inputs]
    return Batch(inputs, settings.overridden(workers=workers), rule_files, load_resources(folder))


def answer(
    batch: Batch,
    for_file: Callable[[Examined, Input], Json],
    for_citation: Callable[[Metadata, Input], Json] | None = None,
    *,
    as_json: bool,
) -> None:
    needing_ocr = False
    for given, result in examine(batch.inputs, batch.settings, batch.rule_files, batch.resources):
        if isinstance(result, Failure):
            line = {"error": result.reason}
            needing_ocr |= result.reason == ocr.MISSING
        elif result is not None:
            line = for_file(result, given)
            if result.unread_pages:
                needing_ocr = True
                warn(f"{given.path}: scanned pages were not read.")
        elif for_citation and given.citation:
            line = for_citation(given.citation, given)
        else:
            line = {"error": "it names no file, and only `match` takes citations"}
        print_json(given.name | line) if as_json else _print_for_a_person(given, line)
    if needing_ocr:
        warn(TESSERACT_REMEDY)


def _print_for_a_person(given: Input, line: Json) -> None:
    say(str(next(iter(given.name.values())) or "?"))
    for key, value in line.items():
        if key == "reasons":
            for reason in value:
                say(f"    {reason if isinstance(reason, str) else _rule_that_fired(reason)}")
        elif key != "evidence" and value not in (None, []):
            source = line.get("evidence", {}).get(key)
            say(f"  {key.replace('_', ' '):15} {_shown(value)}" + (f"  [{source['source']}]" if source else ""))


def _rule_that_fired(reason: Json) -> str:
    return f"{reason['weight']:+5g}  {reason['rule']}: {reason['text']}" + (
        f" [{reason['found']}]" if reason["found"] else ""
    )


def _shown(value: object) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    return "; ".join(value) if isinstance(value, list) else str(value)
