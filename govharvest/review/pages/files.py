"""The harvested files by outcome, each with its reasons, and a person's last word on them."""

from dataclasses import asdict, dataclass, replace
from functools import partial
from typing import Annotated

from fastapi import APIRouter, Depends, Form, Request, Response
from pydantic import BaseModel, Field

from govharvest.errors import WrongCall
from govharvest.pipeline.progress import Progress
from govharvest.pipeline.run import apply_decision
from govharvest.pipeline.scoping.deciding import Committed
from govharvest.reports import shelves
from govharvest.reports.plurals import counted
from govharvest.review.access.people import Cataloguer, Reader
from govharvest.review.answers import Onward, in_background, show
from govharvest.review.desk import AtDesk
from govharvest.review.overruling import HIGHEST_ID, Beside, FileId, Ruling, Search, overrule
from govharvest.review.rendering import address
from govharvest.review.viewing.views import view_of
from govharvest.workspace.folder import Workspace
from govharvest.workspace.outcomes import Outcome
from govharvest.workspace.shelves import MOST_COUNTED

router = APIRouter(prefix="/files")
_ON_A_PAGE = 50


@dataclass
class Asked:
    outcome: Outcome = Outcome.SPECIAL
    agency: str = ""
    q: Search = ""
    after: Beside = None
    before: Beside = None

    def at(self, **changes: object) -> str:
        """The first page, unless a change names another."""
        return address("/files", **(asdict(replace(self, after=None, before=None)) | changes))

    @property
    def here(self) -> str:
        return self.at(after=self.after, before=self.before)


class Typed(BaseModel):
    ruling: Ruling
    note: str = ""
    ticked: list[Annotated[int, Field(ge=1, le=HIGHEST_ID)]] = []


Asking = Annotated[Asked, Depends()]
Filled = Annotated[Typed, Form()]
_BLANK = Typed(ruling="rules")


@router.get("")
def files(request: Request, desk: AtDesk, _: Reader, asked: Asking) -> Response:
    return _list(request, desk.workspace, asked)


@router.post("")
def overrule_ticked(request: Request, desk: AtDesk, person: Cataloguer, asked: Asking, typed: Filled) -> Response:
    try:
        made = overrule(desk.workspace, typed.ticked, typed.ruling, typed.note, person.name)
    except WrongCall as error:
        return _list(request, desk.workspace, asked, typed, str(error))
    return _apply(request, desk.workspace, made, typed.ruling, asked.here)


@router.get("/{file_id}")
def file(request: Request, desk: AtDesk, _: Reader, file_id: FileId) -> Response:
    return _one(request, desk.workspace, file_id)


@router.post("/{file_id}")
def overrule_one(request: Request, desk: AtDesk, person: Cataloguer, file_id: FileId, typed: Filled) -> Response:
    try:
        made = overrule(desk.workspace, [file_id], typed.ruling, typed.note, person.name)
    except WrongCall as error:
        return _one(request, desk.workspace, file_id, typed, str(error))
    return _apply(request, desk.workspace, made, typed.ruling, f"/files/{file_id}")


def _list(request: Request, workspace: Workspace, asked: Asked, typed: Typed = _BLANK, fault: str = "") -> Response:
    shelf = shelves.shelf_of(workspace, asked.outcome, asked.agency, asked.q)
    return show(
        request,
        "files.html",
        status=400 if fault else 200,
        **shelves.page_of(workspace, shelf, _ON_A_PAGE, asked.after, asked.before),
        counts=shelves.counts_beside(workspace, shelf),
        most_counted=MOST_COUNTED,
        agencies=[each.name for each in workspace.agencies()],
        asked=asked,
        typed=typed,
        fault=fault,
    )


def _one(request: Request, workspace: Workspace, file_id: int, typed: Typed = _BLANK, fault: str = "") -> Response:
    found, line = shelves.one_file(workspace, file_id)
    with workspace.database.reading() as connection:
        evidence = found.assessment.metadata.evidence if found.assessment else None
        view = view_of(connection, found.sha256, evidence) if found.sha256 else None
    return show(request, "file.html", status=400 if fault else 200, file=line, view=view, typed=typed, fault=fault)


def _apply(request: Request, workspace: Workspace, made: Committed, ruling: Ruling, back: str) -> Response:
    new = sum(each.is_new for each in made.recorded)
    deed = "given back to the rules" if ruling == "rules" else f"marked “{ruling}”"
    notice = f"{counted(new, 'file was', 'files were')} {deed}." if new else "There was nothing new to record."
    work = partial(_reassess, workspace, made, Onward(back, [notice]))
    return in_background(request, "Your decision is saved, and is being applied", work)


def _reassess(workspace: Workspace, made: Committed, then: Onward, progress: Progress) -> Onward:
    apply_decision(workspace, made.concerned, progress)
    return then
