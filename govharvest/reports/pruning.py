"""The lines of `prune`."""

from collections import Counter
from collections.abc import Iterator

from govharvest.pipeline.progress import Progress
from govharvest.pipeline.pruning.pruner import Pruner
from govharvest.reports.values import Json
from govharvest.workspace.folder import Workspace
from govharvest.workspace.pruning.ages import Policy

_TOTALS = ("crawls", "captures", "bodies", "warc_files", "bytes")


def prune_lines(
    workspace: Workspace, agency: str | None, policy: Policy, progress: Progress, *, acts: bool
) -> Iterator[Json]:
    """One for each agency, and then a summary."""
    pruner, totals = Pruner(workspace, policy, progress, acts=acts), Counter[str]()
    for each in pruner.prune(workspace.agencies(agency)):
        counts = {"captures": each.captures, "bodies": each.bodies, "warc_files": each.files, "bytes": each.bytes}
        totals.update(counts, crawls=len(each.crawls))
        about: Json = {"type": "agency", "agency": each.agency.name, "busy": each.is_busy, "crawls": each.crawls}
        yield about | counts | {"problems": each.problems}
    waiting = pruner.leftovers.sizes()
    yield {
        "type": "summary",
        "done": acts,
        **{name: totals[name] for name in _TOTALS},
        "removed_bytes": pruner.removed_bytes,
        "waiting_files": len(waiting),
        "waiting_bytes": sum(waiting),
    }
