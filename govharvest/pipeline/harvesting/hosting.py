"""Opening a crawl to the crawlers of other machines."""

import secrets
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from crawler.archiving.store import Archives, open_range, put_file
from crawler.plan import Plan
from govharvest.pipeline.harvesting import orders
from govharvest.pipeline.harvesting.leasing import LeaseTerms
from govharvest.pipeline.harvesting.mending import mend_archives
from govharvest.workspace import fleet
from govharvest.workspace.folder import Workspace
from govharvest.workspace.revisits import Revisits
from govharvest.workspace.storage import STORE_ID_NAME

_ID_BYTES = 32


@contextmanager
def sitting(workspace: Workspace, plan: Plan, revisits: Revisits) -> Iterator[LeaseTerms]:
    """Single fetches stay on this machine, since someone waits for them, and so do crawls that need its browser."""
    settings, seconds = workspace.settings, workspace.settings.cluster.lease_seconds
    if not (settings.database.url and settings.storage.url and plan.follows_links) or plan.browser:
        yield LeaseTerms(seconds)
        return
    token, choices = secrets.token_hex(8), (revisits.conditional, revisits.skips_unwanted)
    given = orders.Orders(orders.own_code(), _marked(workspace), seconds, *choices, orders.plain_plan(plan))
    with workspace.database.writing() as connection:
        fleet.begin_sitting(connection, token, revisits.harvest, orders.written(given))
    yield LeaseTerms(seconds, token, has_budget=plan.max_pages is not None)  # after an error it lapses
    mend_archives(workspace, revisits.harvest.agency_id)


def store_id(archives: Archives) -> str | None:
    """A path may name another place on another machine, where the copies would be lost to the workspace."""
    with suppress(FileNotFoundError), open_range(archives, STORE_ID_NAME, 0, _ID_BYTES) as file:
        return file.read().decode(errors="replace")
    return None


def _marked(workspace: Workspace) -> str:
    with workspace.locks.waiting_for("setup"), tempfile.TemporaryDirectory() as scratch:
        if not (found := store_id(workspace.archives)):
            (mark := Path(scratch, STORE_ID_NAME)).write_text(found := secrets.token_hex(_ID_BYTES // 2))
            put_file(workspace.archives, STORE_ID_NAME, mark)
    return found
