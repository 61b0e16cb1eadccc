"""The second pass: the integrity tests of each step between versions, made once."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from sqlalchemy import Connection

from engine.runner import Failure
from govharvest.pipeline.examining import Equipment
from govharvest.pipeline.grouping.measuring import measure_content
from govharvest.pipeline.pools import assessing_pool
from govharvest.pipeline.progress import Progress
from govharvest.workspace import files, harvests, publications
from govharvest.workspace.folder import Workspace
from govharvest.workspace.lineages import Transition
from govharvest.workspace.results import Content
from grouping.integrity.measures import Measures
from grouping.integrity.steps import check_step

_AT_A_TIME = 50


def check_transitions(
    workspace: Workspace, agency_id: int, due: Sequence[str], equipment: Equipment, progress: Progress
) -> None:
    if not due:
        return
    with assessing_pool(equipment, workspace.settings) as pool, progress.stage("Comparing versions") as update:
        for start in range(0, len(due), _AT_A_TIME):
            update(start, len(due))
            with workspace.database.reading() as connection:
                batch = publications.with_ids(connection, due[start : start + _AT_A_TIME])
                steps = [one for each in batch for one in each.lineage.transitions if one.is_due]
                contents = {each.sha256: each for step in steps for each in contents_of(connection, step)}
                harvest = harvests.latest_id(connection, agency_id)
            measured = {content.sha256: result for content, result in pool.map(measure_content, contents.values())}
            with workspace.database.writing() as connection:
                for each in batch:
                    checked = tuple(
                        _checked(one, measured, harvest) if one.is_due else one for one in each.lineage.transitions
                    )
                    publications.save_lineage(connection, each.id, replace(each.lineage, transitions=checked))
        update(len(due), len(due))


def contents_of(connection: Connection, transition: Transition) -> list[Content]:
    """The charset of a page that has been overwritten is no longer on record, so that of its successor stands in."""
    charsets = [files.charset_of(connection, sha256) for sha256 in transition.files]
    return [
        Content(sha256, charset or charsets[-1], publications.copy_of(connection, sha256))
        for sha256, charset in zip(transition.files, charsets, strict=True)
    ]


def _checked(transition: Transition, measured: Mapping[str, Measures | Failure], harvest: int) -> Transition:
    before, after = (measured[sha256] for sha256 in transition.files)
    if isinstance(before, Measures) and isinstance(after, Measures):
        step = check_step(before, after, same_address=transition.overwritten, announced=transition.announced)
        return replace(transition, step=step, tested_in=harvest)
    lasting = (each.reason for each in (before, after) if isinstance(each, Failure) and each.lasting)
    return replace(transition, problem=next(lasting, None))
