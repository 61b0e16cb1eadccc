"""Running the extractors for the pages and the API, in a lane of its own, since it may take hours."""

from collections.abc import Iterator
from contextlib import closing
from functools import partial
from threading import Lock

from govharvest.pipeline.extracting import STAGE, extract_workspace
from govharvest.pipeline.extracting.keeping import ask_to_stop
from govharvest.pipeline.extracting.tallies import Tallies
from govharvest.pipeline.progress import Progress
from govharvest.reports.plurals import counted
from govharvest.review.answers import Onward
from govharvest.review.desk import Desk
from govharvest.review.jobs import Job, Lane


class Extraction:
    def __init__(self, desk: Desk) -> None:
        self._desk, self._lane, self._lock = desk, Lane(), Lock()
        self._root, self._is_closed = desk.workspace.root, False
        self._unfinished: dict[object, Job[Onward]] = {}

    def start(self, agency: str | None, publication: str | None, then: str = "/search") -> Job[Onward]:
        """Whoever asks for what is under way joins it."""
        self._desk.workspace.agencies(agency)  # a wrong name is refused at once
        with self._lock:
            self._unfinished = {key: job for key, job in self._unfinished.items() if not job.finished.is_set()}
            if (key := (agency, publication)) not in self._unfinished:
                work = partial(self._work, agency, publication, then)
                self._unfinished[key] = self._desk.jobs.start(STAGE, work, lane=self._lane)
            return self._unfinished[key]

    def close(self) -> None:
        """Or the server could not end until the batch had."""
        with self._lock:
            self._is_closed = True
            if not all(job.finished.is_set() for job in self._unfinished.values()):
                ask_to_stop(self._root)

    def _work(self, agency: str | None, publication: str | None, then: str, progress: Progress) -> Onward:
        if self._is_closed:
            return Onward(then)
        tallies = extract_workspace(self._desk.workspace, progress, agency, [publication] if publication else None)
        return Onward(then, list(_told(tallies)))


def extraction_at(desk: Desk) -> Extraction:
    return desk.kept(_open)


def _open(desk: Desk) -> closing[Extraction]:
    return closing(Extraction(desk))


def _told(tallies: Tallies) -> Iterator[str]:
    yield f"The extractors have gone through {counted(tallies.files, 'file')}."
    for name, tally in tallies.of.items():
        for reason, _ in tally.reasons.most_common(1):
            why = "most often because" if len(tally.reasons) > 1 else "because"
            yield f'The extractor "{name}" failed on {counted(tally.statuses["failed"], "file")}, {why} {reason}.'
    if tallies.lacks_tesseract:
        yield "Scanned pages were not read, since Tesseract is not installed on the server."
