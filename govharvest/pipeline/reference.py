"""Rebuilding the reference statistics from a workspace's catalog."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from catalog_match.catalog import Catalog
from catalog_match.examples import Example, examples
from engine.metadata.validation import Reference
from engine.metadata.validation.building import TooFewExamples, build_reference
from engine.metadata.validation.sample import Sample, draw_sample
from engine.metadata.validation.storing import save_reference
from govharvest.errors import BadInput, WrongCall
from govharvest.pipeline.progress import Progress, Update
from govharvest.pipeline.verdicts import open_catalog
from govharvest.workspace.folder import Workspace
from govharvest.workspace.saving import replacing

_PROGRESS_EVERY = 500


@dataclass(frozen=True, slots=True)
class Rebuilt:
    path: Path
    records: int
    examples: dict[str, int]  # how many different values of each kind were learned from


def rebuild_reference(workspace: Workspace, output: Path | None, progress: Progress) -> Rebuilt:
    if output and workspace.owns(output):
        raise WrongCall(f"{output} belongs to the workspace; name another file.")
    with open_catalog(workspace) as catalog:
        if catalog is None:
            raise BadInput(f"{workspace.root} has no catalog to learn from; `govharvest catalog load` loads one.")
        if output is None:
            workspace.resources.mkdir(exist_ok=True)
            output = workspace.resources / "reference.npz"
        with replacing(output) as out:  # before the work, so that a wrong path is found at once
            with progress.stage("Reading the catalog") as update:
                sample = draw_sample(_examples(catalog, update))
            with progress.stage("Learning"):
                save_reference(_learned(sample), out)
    return Rebuilt(output, catalog.size, {kind: len(texts) for kind, texts in sample.items()})


def _learned(sample: Sample) -> Reference:
    try:
        return build_reference(sample)
    except TooFewExamples as error:
        raise BadInput(f"The catalog is too small to learn from: {error}; load more records.") from None


def _examples(catalog: Catalog, update: Update) -> Iterator[Example]:
    for done, entry in enumerate(catalog.entries()):
        yield from examples(entry)
        if done % _PROGRESS_EVERY == 0:
            update(done, catalog.size)
    update(catalog.size, catalog.size)
