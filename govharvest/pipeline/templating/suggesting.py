"""Where one new template would pay most: clusters of untrusted documents that look alike."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from engine.metadata import extract
from engine.metadata.layout import Layout
from engine.metadata.similarity.clustering import Cluster, clusters_of
from engine.metadata.similarity.looks import Look, look_of
from engine.runner import Failure
from govharvest.pipeline.batch import Bench
from govharvest.pipeline.examining import LocalFile, Tools, read_local, unpacked
from govharvest.pipeline.inputs import Input
from govharvest.workspace.described import Described, described_files
from govharvest.workspace.folder import Workspace


@dataclass(frozen=True, slots=True)
class Sample:
    file: str  # its path, or its address
    look: Look
    trusted: bool
    template: str | None


@dataclass(frozen=True, slots=True)
class Suggestion:
    documents: int
    untrusted: int
    likeness: float
    wording: tuple[str, ...]
    template: str | None  # one that already fits most of them, and could be improved instead
    files: tuple[str, ...]


def sample_files(bench: Bench[Tools], inputs: Sequence[Input]) -> Iterator[tuple[str, Sample | Failure]]:
    for given, result in bench.each_file(_sample_file, inputs):
        yield given.label, result


def sample_workspace(
    bench: Bench[Tools], workspace: Workspace, agency: str | None, *, trusted_too: bool
) -> Iterator[tuple[str, Sample | Failure]]:
    """Its documents in scope, as the last run read and described them."""
    agencies = [each.id for each in workspace.agencies(agency)]
    stored = described_files(workspace.database, agencies, trusted_too=trusted_too)
    return ((file.url, result) for file, result in bench.each(_sample_stored, stored))


def suggest(samples: Sequence[Sample]) -> list[Suggestion]:
    """The one that would settle most untrusted documents comes first."""
    ordered = sorted(samples, key=lambda sample: sample.file)  # the order of arrival must not matter
    suggestions = [_suggestion(cluster, ordered) for cluster in clusters_of([sample.look for sample in ordered])]
    return sorted(suggestions, key=lambda suggestion: -suggestion.untrusted)


def _suggestion(cluster: Cluster, samples: Sequence[Sample]) -> Suggestion:
    members = [samples[at] for at in cluster.members]
    ((commonest, fitted),) = Counter(member.template for member in members).most_common(1)
    template = commonest if 2 * fitted > len(members) else None
    untrusted, files = sum(not member.trusted for member in members), tuple(member.file for member in members)
    return Suggestion(len(members), untrusted, cluster.likeness, cluster.wording, template, files)


def _sample_file(tools: Tools, task: LocalFile) -> Sample:
    document = read_local(tools, task)
    metadata = extract(document, task.context, tools.resources)
    return Sample(str(task.path), look_of(Layout(document)), metadata.trusted, metadata.template)


def _sample_stored(_: Tools, file: Described) -> Sample:
    document = unpacked(file.packed)
    return Sample(file.url, look_of(Layout(document)), file.trusted, file.template)
