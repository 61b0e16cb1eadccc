"""The template maker: marking a sample, and proposing, trying and saving a template."""

from collections.abc import Callable
from typing import Annotated

from fastapi import APIRouter, Form, Request, Response

from govharvest.errors import BadInput, Conflict, WrongCall
from govharvest.pipeline.examining import unpacked
from govharvest.pipeline.progress import Progress
from govharvest.pipeline.reviewing.standing import standing_of
from govharvest.pipeline.run import apply_to_all
from govharvest.pipeline.templating.fetching import Heads
from govharvest.pipeline.templating.marking import suggested_marks
from govharvest.pipeline.templating.own_files import saved_as
from govharvest.pipeline.templating.workshop import Spoiling, Workshop, open_workshop
from govharvest.review.access.people import Admin, Cataloguer, Reader
from govharvest.review.answers import Onward, Page, in_background, show_page
from govharvest.review.desk import AtDesk, Desk
from govharvest.review.template_form import MakerForm, maker_page

router = APIRouter(prefix="/templates")
Posted = Annotated[MakerForm, Form()]


@router.get("/new")
def new(request: Request, desk: AtDesk, _: Reader, publication: str, page: int = 0) -> Response:
    with desk.workspace.database.reading() as connection:
        standing = standing_of(connection, publication)
        head = Heads(desk.workspace, connection).required(standing)
    marks = suggested_marks(unpacked(head.packed), standing.publication.metadata)
    shown = maker_page(desk.workspace, MakerForm(publication=head.publication, page=page).with_marks(marks))
    return show_page(request, shown)


@router.get("/edit")
def edit(request: Request, desk: AtDesk, _: Reader, name: str) -> Response:
    saved = saved_as(desk.workspace, name)
    form = MakerForm(name=name, text=saved.text, edits=name, version=saved.version)
    cautions = ["This template is shipped. Saved under the same name, your copy takes its place in this workspace."]
    shown = maker_page(desk.workspace, form, cautions=cautions if saved.template.shipped else ())
    return show_page(request, shown)


@router.post("/propose")
def propose(request: Request, desk: AtDesk, _: Cataloguer, form: Posted) -> Response:
    def work(workshop: Workshop) -> Page:
        proposal = workshop.propose(form.marks())
        filled = form.model_copy(update={"text": proposal.text})
        return maker_page(workshop.workspace, filled, workshop.effects(filled.draft), cautions=proposal.notes)

    return _at_work(request, desk, form, "Proposing a template", work)


@router.post("/try")
def try_draft(request: Request, desk: AtDesk, _: Cataloguer, form: Posted) -> Response:
    def work(workshop: Workshop) -> Page:
        return maker_page(workshop.workspace, form, workshop.effects(form.draft))

    return _at_work(request, desk, form, "Trying the template", work)


@router.post("/save")
def save(request: Request, desk: AtDesk, _: Admin, form: Posted) -> Response:
    def work(workshop: Workshop) -> Onward:
        if not form.name.strip():
            raise WrongCall("Give the template a name.")
        workshop.save(form.draft, form.replaces, anyway=form.anyway)
        return Onward("/templates", [f"Saved the template {form.draft.name}."])

    return _at_work(request, desk, form, "Saving and applying the template", work)


def _at_work(
    request: Request, desk: Desk, form: MakerForm, title: str, work: Callable[[Workshop], Page | Onward]
) -> Response:
    """Work that leads onward has saved a template, which is then applied."""

    def job(progress: Progress) -> Page | Onward:
        workspace = desk.workspace
        try:
            with open_workshop(workspace, form.publication, progress) as workshop:
                result = work(workshop)
        except Spoiling as error:
            return maker_page(workspace, form, error.effects, 409, problem=str(error))
        except (BadInput, Conflict, WrongCall) as error:
            return maker_page(workspace, form, None, 409 if isinstance(error, Conflict) else 422, problem=str(error))
        if isinstance(result, Onward):
            apply_to_all(workspace, progress)
        return result

    return in_background(request, title, job)
