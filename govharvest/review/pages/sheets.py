"""The queue as a sheet, out and back."""

from datetime import UTC, datetime
from functools import partial

from fastapi import APIRouter, Request, Response, UploadFile

from engine.errors import FaultyFile
from govharvest.errors import BadInput, Conflict, WorkspaceBusy
from govharvest.pipeline.progress import Progress
from govharvest.pipeline.reviewing.sheets import importing
from govharvest.pipeline.reviewing.sheets.reading import MOST_BYTES, ReturnedSheet
from govharvest.pipeline.run import apply_decision
from govharvest.reports.decision_sheet import remarks_on, sheet_of
from govharvest.reports.review_words import cautions_on
from govharvest.review.access.people import Cataloguer, Reader
from govharvest.review.answers import Page, in_background
from govharvest.review.browsing import Browsing
from govharvest.review.desk import AtDesk
from govharvest.review.downloads import streamed
from govharvest.review.indexing import current_queue
from govharvest.workspace.folder import Workspace

router = APIRouter(prefix="/decisions/sheet")


@router.get("")
def download(desk: AtDesk, _: Reader, browsing: Browsing) -> Response:
    with current_queue(desk, browsing.query) as (queue, behind):
        if behind:
            raise WorkspaceBusy(
                f"{behind:,} changes are still being indexed, and the sheet would lack them; try again."
            )
        ids = [line["id"] for line in queue.every_line()]
    name = f"queue-{browsing.query.view}-{datetime.now(UTC).date()}.csv"
    return streamed(name, sheet_of(desk.workspace, ids), "text/csv")


@router.post("")
def upload(request: Request, desk: AtDesk, person: Cataloguer, sheet: UploadFile) -> Response:
    name, data = (sheet.filename or "The sheet")[:120], sheet.file.read(MOST_BYTES + 1)
    return in_background(request, "Importing the sheet", partial(_take_back, desk.workspace, [data], name, person.name))


def _take_back(workspace: Workspace, upload: list[bytes], name: str, by: str, progress: Progress) -> Page:
    """It takes the bytes out of `upload`, since a job is kept long after its work."""
    try:
        with progress.stage("Reading the sheet"):
            found = importing.examine(workspace, ReturnedSheet(upload.pop(), name), by)
        if refusal := found.refusal():
            return _refused(refusal, found.faults)
        with progress.stage("Recording the changes"):
            act = importing.record(workspace, found, by)
    except (BadInput, Conflict, FaultyFile) as error:
        return _refused(error, [])
    apply_decision(workspace, list(act.to_reassess), progress)
    remarks = [*cautions_on(act), *remarks_on(found)]
    result = {"name": name, "rows": found.rows, "changes": list(found.changes.values()), "act": act.number}
    return Page("sheet_imported.html", result | {"remarks": remarks})


def _refused(error: Exception, faults: list[importing.Fault]) -> Page:
    context = {"sentence": str(error), "faults": faults, "most": importing.MOST_FAULTS}
    return Page("sheet_refused.html", context, 409 if isinstance(error, Conflict) else 422)
