"""The extractors that there are, and how each has fared in a workspace."""

from dataclasses import replace
from typing import TYPE_CHECKING

from engine.entities.built_in import BUILT_IN
from engine.extractors.plan import Choice, Step
from engine.extractors.running import loaded
from govharvest.pipeline.extracting.choosing import Setup, installed, switched_on
from govharvest.pipeline.working import start_workers
from govharvest.reports.values import Json

if TYPE_CHECKING:
    from govharvest.workspace.folder import Workspace


def extractor_lines(setup: Setup, workspace: "Workspace | None") -> list[Json]:
    """The code of a plug-in that is switched off is not loaded, so little is known of it."""
    on = switched_on(setup)
    with start_workers(None, replace(setup.settings.reading, workers=1)) as workers:
        lines = [_line(choice, described) for choice, described in loaded(workers, on)]
    others = [*(Choice(name, target, "built in") for name, (target, _) in BUILT_IN.items()), *installed()]
    lines += [_line(each, None) for each in others if all(each.target != choice.target for choice in on)]
    listed = {line["name"] for line in lines}
    lines += [_line(Choice(name, "", "settings"), None) for name in setup.settings.extractors if name not in listed]
    if workspace:
        _add_totals(lines, workspace)
    return lines


def _line(choice: Choice, described: Step | str | None) -> Json:
    step = described if isinstance(described, Step) else None
    return {
        "name": choice.name,
        "provider": choice.provider,
        "enabled": described is not None,
        "error": None if step else described,
        "version": step and step.version,
        "filter": step and step.is_filter,
        "needs": list(step.needs if step else ()),
        "uses": list(step.uses if step else ()),
        "time_limit": step and step.seconds,
        **dict.fromkeys(("done", "filtered", "failed", "seconds")),
    }


def _add_totals(lines: list[Json], workspace: "Workspace") -> None:
    from govharvest.workspace.extractions import totals

    with workspace.database.reading() as connection:
        kept = totals(connection)
    for line in lines:
        own = [(status, count, seconds) for name, status, count, seconds in kept if name == line["name"]]
        line |= {"done": 0, "filtered": 0, "failed": 0} | {status: count for status, count, _ in own}
        line["seconds"] = round(sum(seconds for *_, seconds in own), 3)
