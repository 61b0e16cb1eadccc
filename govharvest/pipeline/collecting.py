"""Running one crawl or import in a process of its own: Scrapy runs once in each, and pages are parsed for links."""

import multiprocessing
import time
from collections.abc import Callable
from contextlib import closing
from pathlib import Path

from sqlalchemy.exc import DBAPIError

from crawler.model import HarvestError, Ledger
from engine.confinement import confine
from govharvest.errors import GovharvestError
from govharvest.pipeline.progress import Update
from govharvest.workspace import harvests
from govharvest.workspace.database import Database
from govharvest.workspace.folder import Workspace
from govharvest.workspace.harvests import Harvest
from govharvest.workspace.ledger import DatabaseLedger

Collect = Callable[[Path, str, Ledger], None]  # given the folder of WARC files and the prefix of their names
_Ending = str | GovharvestError | None


def collect_in_child(
    workspace: Workspace, harvest: Harvest, collect: Collect, update: Update, budget: int | None = None
) -> str | None:
    """Returns a sentence if the source is at fault, and raises if this machine is."""
    context = multiprocessing.get_context("spawn")
    receiver, sender = context.Pipe(duplex=False)
    arguments = collect, workspace.database.path, workspace.archives, harvest, budget, sender.send
    child = context.Process(target=_collect, args=arguments)
    with receiver:
        child.start()
        sender.close()
        try:
            _watch(workspace.database, harvest, receiver.poll, update)
            ending: _Ending = receiver.recv()
        except (EOFError, BrokenPipeError):
            ending = GovharvestError("The harvesting process was killed; the same command goes on from there.")
        finally:
            child.kill()
            child.join()
    if isinstance(ending, GovharvestError):
        raise ending
    return ending


def _watch(database: Database, harvest: Harvest, ends_within: Callable[[float], bool], update: Update) -> None:
    pause, ended = 0.3, False
    while not ended:
        ended, began = ends_within(pause), time.monotonic()
        with database.reading() as connection:
            captured, waiting = harvests.tally(connection, harvest)
        update(captured, captured + waiting if waiting or ended else None)
        pause = max(0.3, 20 * (time.monotonic() - began))  # counting a large crawl takes a while


def _collect(
    collect: Collect,
    database_path: Path,
    archives: Path,
    harvest: Harvest,
    budget: int | None,
    report: Callable[[_Ending], None],
) -> None:
    confine()
    ending: _Ending = None
    try:
        with closing(Database(database_path)) as database:
            collect(archives, harvests.archive_prefix(harvest.agency_id), DatabaseLedger(database, harvest, budget))
    except HarvestError as error:
        ending = str(error)
    except Exception as error:
        cause = error.orig if isinstance(error, DBAPIError) else error
        ending = GovharvestError(f"The harvest stopped ({type(cause).__name__}: {cause}); what it had fetched is kept.")
    report(ending)
