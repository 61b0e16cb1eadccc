"""What `entities` does once its options are read."""

import os
import signal
import sys
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, ExitStack, closing, contextmanager, nullcontext
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from govharvest.cli import entity_words
from govharvest.cli.gathering import gather
from govharvest.cli.printing import note, print_json, say, warn
from govharvest.errors import BadInput, WrongCall
from govharvest.pipeline.extracting import STAGE, setup_of, started
from govharvest.pipeline.extracting.batches import Batch, Extracted, Wanted
from govharvest.pipeline.extracting.choosing import Setup
from govharvest.pipeline.extracting.items import Item, loose_items, stored_items
from govharvest.pipeline.extracting.stores import Nowhere, Store
from govharvest.pipeline.names import PUBLICATION_ID
from govharvest.reports.entities.folders import write_folder
from govharvest.reports.entities.lines import entities_line, extractor_values, with_paths
from govharvest.reports.plurals import counted
from govharvest.reports.values import Json
from govharvest.workspace.settings import Settings
from govharvest.workspace.settings_file import read_settings

if TYPE_CHECKING:
    from govharvest.workspace.folder import Workspace


@dataclass(frozen=True)
class Places:
    workspace: Path | None = None
    settings: Path | None = None
    output: Path | None = None


@dataclass(frozen=True)
class Request:
    files: list[str]
    listing: Path | None
    agency: str | None
    only: tuple[str, ...]
    only_scholarly: bool
    grobid: str | None
    workers: int | None


@contextmanager
def opened(places: Places) -> Iterator[tuple[Setup, "Workspace | None"]]:
    with ExitStack() as stack:
        setup, workspace = Setup(Settings(), Path()), None
        if places.workspace:
            from govharvest.workspace.folder import open_workspace

            setup = setup_of(workspace := stack.enter_context(open_workspace(places.workspace)))
        if places.settings:
            if not places.settings.is_file():
                raise BadInput(f"There is no settings file {places.settings}.")
            setup = replace(setup, settings=read_settings(places.settings), folder=places.settings.parent)
        yield setup, workspace


def extract(places: Places, request: Request, *, as_json: bool) -> None:
    with opened(places) as (setup, workspace):
        _check_output(places.output, workspace)
        items = _items(request, workspace, places.output)
        settings = setup.settings.overridden(workers=request.workers, grobid=request.grobid)
        setup = replace(setup, settings=settings, only=request.only, only_scholarly=request.only_scholarly)
        shows = as_json or _is_for_reading(request, places)
        with (
            _store(workspace, places.output) as store,
            started(setup, store, workspace.archives if workspace else Path()) as batch,
            _stopping_softly(batch) if workspace or places.output else nullcontext(),
        ):
            _work(
                batch, items, places.output, (print_json if as_json else entity_words.show_entities) if shows else None
            )
    entity_words.report(batch.tallies, with_table=len(items) > 1 or bool(items and not shows))
    if not items:
        warn("There is nothing to extract: no file was found.")
    batch.check_is_finished(len(items))
    if places.output and not as_json and batch.tallies.files > batch.tallies.unreadable:
        say(f"The results are in {places.output}.")


def _is_for_reading(request: Request, places: Places) -> bool:
    """A folder, a list or a harvest that goes into a workspace would flood the terminal."""
    is_named = bool(request.files) and not request.listing and not any(map(os.path.isdir, request.files))
    return not places.output and (is_named or not places.workspace)


def _work(batch: Batch, items: list[Item], output: Path | None, show: Callable[[Json], None] | None) -> None:
    from govharvest.cli.bars import Bars

    wanted = Wanted(results=bool(show or output), files=bool(output))
    is_quiet = len(items) < 2 or (show and sys.stdout.isatty())  # a bar would run through the answers
    with (
        nullcontext(lambda *_: None) if is_quiet else Bars().stage(STAGE) as update,
        closing(batch.each(items, wanted, partial(_answer, batch, output))) as lines,
    ):
        for done, line in enumerate(lines, 1):
            show(line) if show else warn(*entity_words.troubles(line))
            update(done, len(items))


def _answer(batch: Batch, output: Path | None, extracted: Extracted) -> Json:
    line = entities_line(extracted)
    line = write_folder(output, extracted, line, warn) if output else with_paths(line, {})
    return {**line, "folder": line.get("folder"), "extractors": extractor_values(extracted, batch.plan)}


def _items(request: Request, workspace: "Workspace | None", output: Path | None) -> list[Item]:
    ids = [name for name in request.files if PUBLICATION_ID.fullmatch(name) and not Path(name).exists()]
    files = [name for name in request.files if name not in ids]
    if ids and not workspace:
        raise WrongCall(f"{ids[0]} is the id of a publication, so name its workspace with --workspace.")
    if not (files or request.listing or workspace):
        raise WrongCall(
            "Name at least one file or folder, a list of them with --list, or a workspace with --workspace."
        )
    items: list[Item] = []
    if files or request.listing:
        ours = [each for each in (output, workspace and workspace.root) if each]
        items += loose_items(gather(files, request.listing, request.agency), ours)
    if workspace and (ids or not (files or request.listing)):
        items += stored_items(workspace, request.agency, ids or None)
    return items


def _check_output(output: Path | None, workspace: "Workspace | None") -> None:
    if output and output.exists() and not output.is_dir():
        raise WrongCall(f"{output} is a file, and --output names a folder.")
    if output and workspace and workspace.owns(output):
        raise WrongCall(f"{output} belongs to the workspace; name another folder.")


def _store(workspace: "Workspace | None", output: Path | None) -> AbstractContextManager[Store]:
    if not (workspace or output):
        return nullcontext(Nowhere())
    from govharvest.pipeline.extracting import keeping

    return keeping.store_in(workspace) if workspace else keeping.store_beside(Path(output or ""))


@contextmanager
def _stopping_softly(batch: Batch) -> Iterator[None]:
    """The first Ctrl-C lets the files in hand be finished, and the second does not."""

    def stop_softly(*_: object) -> None:
        batch.stop_softly()
        for each in earlier:
            signal.signal(each, signal.default_int_handler)
        os.write(2, b"Finishing the files in hand; press Ctrl-C again to stop at once.\n")

    earlier = {each: signal.getsignal(each) for each in (signal.SIGINT, signal.SIGTERM)}
    try:
        for each in earlier:
            signal.signal(each, stop_softly)
        yield
    finally:
        for each, handler in earlier.items():
            signal.signal(each, handler)


def stop(workspace: Path | None, output: Path | None) -> None:
    from govharvest.pipeline.extracting.keeping import CACHE_NAME, ask_to_stop

    if not (root := workspace or (output and output / CACHE_NAME)):
        raise WrongCall("--stop needs the --workspace or the --output of the batch.")
    is_asked = ask_to_stop(root)
    note("It will stop when the files in hand are finished." if is_asked else "No batch is working there.")


def forget(root: Path | None, names: list[str], extractors: tuple[str, ...]) -> None:
    from govharvest.workspace import extractable, extractions
    from govharvest.workspace.folder import open_workspace

    if not root or bool(names) == bool(extractors):
        raise WrongCall("--forget needs a --workspace, and either files and folders, or an extractor with --only.")
    with open_workspace(root) as workspace, workspace.database.writing() as connection:
        for name in names:
            count = extractable.forget_loose(connection, extractable.loose_name(root, Path(name)))
            note(f"{name}: {counted(count, 'file')} forgotten.")
        for name in extractors:
            note(f"{name}: {counted(extractions.forget(connection, name), 'result')} forgotten.")
