"""Reading a family's stored files whole, in the capped workers: each against each, or two word for word."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations

from engine.runner import Failure
from govharvest.errors import BadInput
from govharvest.pipeline.batch import bench_of
from govharvest.pipeline.comparing import Changes, Compared, changes_between, compare_files
from govharvest.pipeline.grouping.revisiting import Stored, name_at, unpacked
from govharvest.pipeline.grouping.timelines import Copy
from govharvest.pipeline.progress import Progress
from govharvest.workspace import files, publications
from govharvest.workspace.folder import Workspace
from govharvest.workspace.results import Content
from grouping.similarity.corpus import Corpus, Similarity
from grouping.similarity.profiles import Profile

MOST_IN_A_MATRIX = 12


@dataclass(frozen=True, slots=True)
class Appraised:
    copy: Copy
    profile: Profile | None  # None if it could not be read, which the notes explain
    notes: Sequence[str]


@dataclass(frozen=True, slots=True)
class Appraisal:
    files: Sequence[Appraised]
    pairs: Sequence[tuple[Copy, Copy, Similarity]]  # of those that were read, each once


def appraise(workspace: Workspace, copies: Sequence[Copy], progress: Progress) -> Appraisal:
    results = _read(workspace, copies, progress, for_report=False)
    found = [Appraised(copy, _profile(result), _notes(result)) for copy, result in zip(copies, results, strict=True)]
    read = [(each.copy, each.profile) for each in found if each.profile]
    corpus = Corpus(profile for _, profile in read)
    pairs = [(one, other, corpus.similarity(ours, theirs)) for (one, ours), (other, theirs) in combinations(read, 2)]
    return Appraisal(found, pairs)


def changes_from(workspace: Workspace, earlier: Copy, later: Copy, progress: Progress) -> Changes:
    results = _read(workspace, (earlier, later), progress, for_report=True)
    for copy, result in zip((earlier, later), results, strict=True):
        if _profile(result) is None:
            raise BadInput(f"{_label(copy)} cannot be compared. {_notes(result)[0]}")
    with progress.stage("Finding the differences"):
        return changes_between(*(each for each in results if isinstance(each, Compared)))


def _read(
    workspace: Workspace, copies: Sequence[Copy], progress: Progress, *, for_report: bool
) -> list[Compared | Failure]:
    stored = [_stored(workspace, each) for each in copies]
    with progress.stage("Reading the stored copies"), unpacked(workspace, stored) as inputs:
        return compare_files(bench_of(workspace, None), inputs, study_all=True, for_report=for_report)


def _stored(workspace: Workspace, copy: Copy) -> Stored:
    """The charset of a page that has been overwritten is no longer on record, so that of its successor stands in."""
    successors = (each.sha256 for each in copy.member.files if each.url == copy.url)
    with workspace.database.reading() as connection:
        charsets = [files.charset_of(connection, each) for each in (copy.sha256, *successors, copy.member.head.sha256)]
        location = publications.copy_of(connection, copy.sha256)
    return Stored(_label(copy), copy.url, Content(copy.sha256, next(filter(None, charsets), ""), location))


def _label(copy: Copy) -> str:
    return f"No. {copy.number}, {name_at(copy.url)}"


def _profile(result: Compared | Failure) -> Profile | None:
    return result.study.profile if isinstance(result, Compared) and result.study else None


def _notes(result: Compared | Failure) -> list[str]:
    return [f"It could not be read: {result.reason}."] if isinstance(result, Failure) else result.notes
