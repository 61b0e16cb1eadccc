"""The second pass: the extractors, on a workspace's publications or on any files."""

from collections.abc import Collection, Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

from crawler.archiving.store import Archives
from govharvest.pipeline.extracting.batches import Batch, Wanted
from govharvest.pipeline.extracting.choosing import Setup, plan_of
from govharvest.pipeline.extracting.items import stored_items
from govharvest.pipeline.extracting.stores import Store
from govharvest.pipeline.extracting.tallies import Tallies
from govharvest.pipeline.progress import Progress
from govharvest.pipeline.working import start_workers

if TYPE_CHECKING:
    from govharvest.workspace.folder import Workspace

STAGE = "Extracting entities"


def setup_of(workspace: "Workspace") -> Setup:
    return Setup(workspace.settings, workspace.root, workspace.resources)


@contextmanager
def started(setup: Setup, store: Store, archives: Archives = Path()) -> Iterator[Batch]:
    with start_workers(None, setup.settings.reading) as workers:
        yield Batch(plan_of(setup, workers), workers, store, archives)


def extract_workspace(
    workspace: "Workspace",
    progress: Progress,
    agency: str | None = None,
    publication_ids: Collection[str] | None = None,
) -> Tallies:
    """Whatever is due for its listed publications and its loose files. Raises WorkspaceBusy or Stopped."""
    from govharvest.pipeline.extracting.keeping import store_in

    items = stored_items(workspace, agency, publication_ids)
    with (
        store_in(workspace) as store,
        started(setup_of(workspace), store, workspace.archives) as batch,
        progress.stage(STAGE) as update,
        closing(batch.each(items, Wanted(), lambda _: None)) as answers,
    ):
        for done, _ in enumerate(answers, 1):
            update(done, len(items))
    batch.check_is_finished(len(items))
    return batch.tallies
