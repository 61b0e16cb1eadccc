"""Templates, and the template maker."""

from collections.abc import Callable
from functools import partial

from fastapi import APIRouter, HTTPException
from pydantic import BaseModel, ConfigDict, Field

from engine.typed_files import MOST_BYTES
from govharvest.pipeline.progress import Progress
from govharvest.pipeline.run import apply_to_all
from govharvest.pipeline.templating.drafts import Draft
from govharvest.pipeline.templating.marking import checked_mark
from govharvest.pipeline.templating.own_files import saved_as, templates_of
from govharvest.pipeline.templating.workshop import Spoiling, open_workshop
from govharvest.reports.template_values import listed, proposed, tried
from govharvest.reports.values import Json
from govharvest.review.access.people import Admin, Cataloguer, Reader
from govharvest.review.acting import applying
from govharvest.review.desk import AtDesk, Desk
from govharvest.review.paging import Limit, Offset, paged

router = APIRouter(prefix="/templates", tags=["Templates"])


class MarkedField(BaseModel):
    model_config = ConfigDict(extra="forbid")
    field: str = Field(description="Such as title, authors, date or report_numbers.")
    text: str = Field("", description="As it is printed. Without it, the whole of the lines.")
    page: int | None = Field(None, description="From 1. Without it, the text is looked for on every page.")
    lines: list[int] = Field([], max_length=300, description="Indexes from 0 among the page's lines.")


class MarkedSample(BaseModel):
    model_config = ConfigDict(extra="forbid")
    publication: str = Field(min_length=1, description="The id of the sample.")
    marks: list[MarkedField] = Field(max_length=30, description="Where its fields stand.")


class TemplateDraft(BaseModel):
    model_config = ConfigDict(extra="forbid")
    name: str = Field(min_length=1, max_length=200, description="It stands in for a template of this name.")
    text: str = Field(max_length=MOST_BYTES, description="The template, in TOML or XML.")
    publication: str | None = Field(None, description="The id of a sample, whose like it is tried on.")


class TemplateToSave(TemplateDraft):
    replaces: str | None = Field(None, description="The `version` of the template of this name, if there is one.")
    anyway: bool = Field(False, description="Save it even if it would spoil an accepted publication.")


@router.get("")
def templates(desk: AtDesk, _: Reader, offset: Offset = 0, limit: Limit = 100) -> Json:
    """The workspace's and then the shipped ones, each with `template`, `origin`, `enabled`, `about`, `text` and
    `version`."""
    found = templates_of(desk.workspace)
    return paged(
        [listed(each.template) | {"text": each.text, "version": each.version} for each in found], offset, limit
    )


@router.post("/propose")
def propose_template(desk: AtDesk, _: Cataloguer, body: MarkedSample) -> Json:
    """The `text` of a template that gives the marked fields, and `notes` on its weak points. Nothing is saved."""
    marks = [checked_mark(each.field, each.text, each.page, each.lines) for each in body.marks]

    def work(progress: Progress) -> Json:
        with open_workshop(desk.workspace, body.publication, progress) as workshop:
            return proposed(workshop.propose(marks))

    return _in_turn(desk, "Proposing a template", work)


@router.post("/try")
def try_template(desk: AtDesk, _: Cataloguer, body: TemplateDraft) -> Json:
    """What a draft would change in the `sample`, `similar` documents, `others` that it fits, and `accepted`
    publications, with the counts `accepted_tried` and `spoiled`. Nothing is saved."""

    def work(progress: Progress) -> Json:
        with open_workshop(desk.workspace, body.publication, progress) as workshop:
            return tried(workshop.effects(Draft(body.name, body.text)))

    return _in_turn(desk, "Trying a template", work)


@router.post("")
def save_template(desk: AtDesk, _: Admin, body: TemplateToSave) -> Json:
    """Tries a template, saves it, and describes the documents again. Gives `template`, `version`, `applied` and
    the trial's keys. The status is 409 if the name is taken, or if it would spoil an accepted publication."""

    def work(progress: Progress) -> Json:
        with open_workshop(desk.workspace, body.publication, progress) as workshop:
            effects = workshop.save(Draft(body.name, body.text), body.replaces, anyway=body.anyway)
        return {"template": body.name, "version": saved_as(desk.workspace, body.name).version} | tried(effects)

    try:
        saved = _in_turn(desk, "Saving a template", work)
    except Spoiling as error:
        raise HTTPException(409, str(error)) from None
    told = applying(desk, "Applying a template", partial(apply_to_all, desk.workspace))
    return saved | told | {"notices": [*saved["notices"], *told["notices"]]}


def _in_turn(desk: Desk, title: str, work: Callable[[Progress], Json]) -> Json:
    """So that no two saves cross, and only one pool of workers is started at a time."""
    job = desk.jobs.start(title, work)
    return job.awaited() | {"notices": job.notes}
