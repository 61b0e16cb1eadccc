"""Entering a list of labels into the regression set."""

import hashlib
import shutil
from dataclasses import dataclass, field, replace
from pathlib import Path

from engine.runner import Failure
from govharvest.errors import WrongCall
from govharvest.pipeline.contexts import local_context
from govharvest.pipeline.scoping.examiner import Examiner
from govharvest.pipeline.scoping.finding import Finder
from govharvest.pipeline.scoping.label_lists import Row
from govharvest.workspace import examples, labels
from govharvest.workspace.examples import Specimen
from govharvest.workspace.folder import Workspace
from govharvest.workspace.saving import replacing
from scope_rules.decision import agree


@dataclass
class Imported:
    added: int = 0
    unchanged: int = 0
    left_out: list[str] = field(default_factory=list)  # a sentence for each


def import_labels(examiner: Examiner, rows: list[Row], agency: str | None) -> Imported:
    workspace, result = examiner.workspace, Imported()
    entered: dict[int, tuple[Row, Specimen]] = {}
    for row, specimen in _specimens(workspace, rows, agency, result):
        with workspace.database.writing() as connection:
            example_id = examples.enter(connection, specimen)
        first = entered.setdefault(example_id, (row, specimen))[0]
        if first is not row and agree(first.label.scope or "", row.label.scope or ""):
            result.unchanged += 1
        elif first is not row:
            result.left_out.append(
                _sentence(row, f"{first.place} gives the same content the scope {first.label.scope}")
            )
    said = {example.id: judged for example, _, judged in examiner.judge(entered)}
    with workspace.database.writing() as connection:
        for example_id, (row, specimen) in entered.items():
            if isinstance(judged := said[example_id], Failure):
                result.left_out.append(_sentence(row, judged.reason))
                continue
            label = replace(specimen, rules_said=judged.decision.scope).with_label(row.label)
            if labels.add(connection, example_id, label):
                result.added += 1
            else:
                result.unchanged += 1
    return result


def _specimens(
    workspace: Workspace, rows: list[Row], agency: str | None, result: Imported
) -> list[tuple[Row, Specimen]]:
    """A row's file if it is there, and else what the workspace holds at its address."""
    found = []
    with workspace.database.reading() as connection:
        finder = Finder(connection, workspace.agencies(), workspace.settings)
        for row in rows:
            try:
                if row.input.path and row.input.path.is_file():
                    found.append((row, _copied(workspace, row, row.input.path, row.input.agency or agency)))
                elif row.input.url:
                    found.append((row, finder.specimens(row.input.url)[0]))
                else:
                    raise LookupError("there is no such file")
            except (LookupError, WrongCall) as error:
                result.left_out.append(_sentence(row, str(error).rstrip(".")))
    return found


def _copied(workspace: Workspace, row: Row, path: Path, agency: str | None) -> Specimen:
    context = local_context(path, row.input.url, workspace.settings.identify(agency) if agency else None)
    if (context.size or 0) > (limit := workspace.settings.crawl.max_file_mb) * 1_000_000:
        raise LookupError(f"it is larger than the limit of {limit} MB")
    try:
        file = path.open("rb")
    except OSError as error:
        raise LookupError(f"it cannot be read ({error.strerror})") from error
    with file:
        sha256 = hashlib.file_digest(file, "sha256").hexdigest()
        if not (workspace.labelled / sha256).exists():
            workspace.labelled.mkdir(exist_ok=True)
            file.seek(0)
            with replacing(workspace.labelled / sha256) as copy:
                shutil.copyfileobj(file, copy)
    return Specimen(row.input.url or path.name, sha256, "", context, imported=True)


def _sentence(row: Row, cause: str) -> str:
    return f"{row.place.capitalize()} ({row.input.url or row.input.label}) is left out: {cause}."
