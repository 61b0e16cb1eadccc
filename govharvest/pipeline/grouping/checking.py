"""The second pass: the integrity tests of each step between versions, made once."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from engine.runner import Failure
from govharvest.pipeline.examining import Equipment, start_workers
from govharvest.pipeline.grouping.measuring import measure_content
from govharvest.pipeline.progress import Progress
from govharvest.workspace import publications
from govharvest.workspace.folder import Workspace
from govharvest.workspace.lineages import Transition
from govharvest.workspace.publications import Publication
from govharvest.workspace.results import Content
from grouping.integrity.measures import Measures
from grouping.integrity.steps import check_step

_AT_A_TIME = 50


def check_transitions(
    workspace: Workspace, due: Sequence[Publication], equipment: Equipment, progress: Progress
) -> None:
    if not due:
        return
    due = sorted(due, key=lambda each: (each.lineage.family or each.id, each.lineage.order or 0))
    with start_workers(equipment, workspace.settings.reading) as pool, progress.stage("Comparing versions") as update:
        for start in range(0, len(due), _AT_A_TIME):
            update(start, len(due))
            batch = due[start : start + _AT_A_TIME]
            wanted = {
                sha256 for each in batch for one in each.lineage.transitions if one.is_due for sha256 in one.files
            }
            with workspace.database.reading() as connection:
                contents = [Content(sha256, "", publications.copy_of(connection, sha256)) for sha256 in sorted(wanted)]
            measured = {content.sha256: result for content, result in pool.map(measure_content, contents)}
            with workspace.database.writing() as connection:
                for each in batch:
                    checked = tuple(_checked(one, measured) if one.is_due else one for one in each.lineage.transitions)
                    publications.save_lineage(connection, each.id, replace(each.lineage, transitions=checked))
        update(len(due), len(due))


def _checked(transition: Transition, measured: Mapping[str, Measures | Failure]) -> Transition:
    before, after = (measured[sha256] for sha256 in transition.files)
    if isinstance(before, Measures) and isinstance(after, Measures):
        step = check_step(before, after, same_address=transition.overwritten, announced=transition.announced)
        return replace(transition, step=step)
    lasting = (each.reason for each in (before, after) if isinstance(each, Failure) and each.lasting)
    return replace(transition, problem=next(lasting, None))
