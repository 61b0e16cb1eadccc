"""Making an agency's next batch, and putting each batch's file in its folder exactly once.

The batch is committed, then written under a hidden name, then recorded as delivered, and then renamed. Whichever step
a kill follows, the next try takes the next, even if a loader has meanwhile taken the earlier files away.
"""

from datetime import UTC, datetime
from itertools import count
from pathlib import Path

from govharvest.reports import batching
from govharvest.reports.entries import Selection
from govharvest.reports.layouts import EXTENSIONS, Layout
from govharvest.reports.orders import Order, layout_of
from govharvest.reports.plurals import counted
from govharvest.reports.scheduled.outbox import made_folder
from govharvest.workspace import harvests, scheduled_runs
from govharvest.workspace.batches import Batch
from govharvest.workspace.folder import Workspace
from govharvest.workspace.saving import replacing
from govharvest.workspace.scheduled_runs import Outcome, Task
from govharvest.workspace.settings import AgencySettings

MAKER = "govharvest due"


def deliver_batches(workspace: Workspace, name: str) -> list[Path]:
    """The files that have now appeared."""
    agency, folder = workspace.settings.agency(name) or AgencySettings(name), made_folder(workspace, name)
    batching.obtain(workspace, _free_name(workspace, folder), _order(workspace, name), MAKER)
    with workspace.database.reading() as connection:
        deliveries = scheduled_runs.completed(connection, Task.DELIVERY)
    delivered = {each.details["batch"]: Path(each.details["file"]) for each in deliveries}
    appeared = []
    for batch in reversed(batching.latest_first(workspace)):
        if batch.made_by == MAKER and not batch.withdrawn_at and agency.answers_to(batch.options.get("agency", "")):
            path = delivered.get(batch.id) or _stage(workspace, name, batch, folder)
            if _hidden(path).exists():
                appeared.append(_hidden(path).replace(path))
    return appeared


def _order(workspace: Workspace, name: str) -> Order:
    """In the middle of a crawl a publication may still lack parts, so then only what a person has accepted goes."""
    schedule = workspace.settings.schedule
    with workspace.database.reading() as connection:
        is_whole = all(harvests.latest_is_finished(connection, each.id) for each in workspace.agencies(name))
    states = () if schedule.batch == "candidates" and is_whole else ("accepted",)
    return Order(Layout(schedule.batch_format), Selection(states=states), name)


def _free_name(workspace: Workspace, folder: Path) -> str:
    """Nor that of a file that waits there, which a copy of this workspace may have written."""
    taken = {each.name.casefold() for each in batching.latest_first(workspace)} | {
        each.stem for each in folder.iterdir()
    }
    names = (f"{folder.name}-{datetime.now(UTC).date()}-{number}" for number in count(1))
    return next(name for name in names if name not in taken)


def _stage(workspace: Workspace, name: str, batch: Batch, folder: Path) -> Path:
    layout = layout_of(batch.options)
    path = folder / f"{batch.name}{EXTENSIONS[layout.format]}"
    with batching.parts_of(workspace, batch, layout) as (write,), replacing(_hidden(path)) as out:
        write(out)
    news = f"{name}: a batch of {counted(batch.size, 'record')} is ready, {path}"
    details, now = {"batch": batch.id, "file": str(path), "records": batch.size, "news": [news]}, datetime.now(UTC)
    with workspace.database.writing() as connection:
        run_id = scheduled_runs.begin(connection, Task.DELIVERY, name, now, details)
        scheduled_runs.end(connection, run_id, now, Outcome.COMPLETE)
    return path


def _hidden(path: Path) -> Path:
    return path.with_name(f".{path.name}.ready")
