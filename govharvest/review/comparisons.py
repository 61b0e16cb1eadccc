"""The matrices and differences that a server has worked out, or is working out."""

import hashlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from engine.reading.visuals.model import Raster
from govharvest.errors import NotFound, WrongCall
from govharvest.pipeline.comparing import Changes
from govharvest.pipeline.grouping.appraising import MOST_IN_A_MATRIX, appraise, changes_from
from govharvest.pipeline.grouping.timelines import Timeline
from govharvest.pipeline.progress import Progress
from govharvest.reports import families
from govharvest.reports.comparisons import page, values
from govharvest.reports.comparisons.markup import Markup
from govharvest.reports.values import Json
from govharvest.review.desk import Desk
from govharvest.review.jobs import Job
from govharvest.review.memos import Memos

SECONDS_TO_WAIT = 2
_MOST_MATRICES, _MOST_DIFFERENCES = 200, 12


@dataclass(frozen=True, slots=True)
class Differences:
    """All that is shown of two files, without their texts."""

    values: Json
    summary: str
    finding: Markup
    sections: dict[str, list[Markup]]
    thumbnails: dict[str, bytes]  # by their hashes
    is_whole: bool


def matrix_of(desk: Desk, timeline: Timeline) -> Job[Json]:
    workspace, copies = desk.workspace, timeline.copies[-MOST_IN_A_MATRIX:]

    def work(progress: Progress) -> Json:
        return families.matrix(appraise(workspace, copies, progress)) | {"left_out": copies[0].number - 1}

    key = workspace.settings.reading, *((each.number, each.url, each.sha256) for each in copies)
    return desk.kept(_matrices).job(key, "Comparing the files", work)


def differences_of(desk: Desk, timeline: Timeline, earlier: str, later: str) -> Job[Differences]:
    workspace, pair = desk.workspace, (timeline.copy_with(earlier), timeline.copy_with(later))
    if earlier == later:
        raise WrongCall("The same file is chosen twice; choose two different ones.")

    def work(progress: Progress) -> Differences:
        return _shown(changes_from(workspace, *pair, progress))

    key = workspace.settings.reading, *((each.number, each.url, each.sha256) for each in pair)
    return desk.kept(_differences).job(key, "Finding the differences", work)


def thumbnail(desk: Desk, sha256: str) -> bytes:
    for each in desk.kept(_differences).results():
        if sha256 in each.thumbnails:
            return each.thumbnails[sha256]
    raise NotFound("This image is no longer kept; open its differences again.")


def _shown(changes: Changes) -> Differences:
    thumbnails: dict[str, bytes] = {}

    def source(raster: Raster) -> str:
        thumbnails[sha256 := hashlib.sha256(raster.thumbnail).hexdigest()] = raster.thumbnail
        return f"/versions/images/{sha256}"

    parts = page.summary(changes), page.finding(changes), page.sections(changes, source)
    return Differences(values.differences(changes), *parts, thumbnails, not (changes.old.notes or changes.new.notes))


@contextmanager
def _matrices(_: Desk) -> Iterator[Memos[Json]]:
    yield Memos(_MOST_MATRICES, lambda matrix: not any(each["notes"] for each in matrix["files"]))


@contextmanager
def _differences(_: Desk) -> Iterator[Memos[Differences]]:
    yield Memos(_MOST_DIFFERENCES, lambda found: found.is_whole)
