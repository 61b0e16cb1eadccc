"""The scope rules: those in force, trying a draft, saving it, and their versions."""

from functools import partial
from typing import Annotated

from fastapi import APIRouter, Path, Query
from pydantic import BaseModel, Field

from govharvest.pipeline.scoping.drafts import Draft
from govharvest.pipeline.scoping.previewing import MOST_LISTED, preview
from govharvest.pipeline.scoping.saving import Saved, apply_or_note, draft_of_version, save_draft
from govharvest.reports import rule_changes
from govharvest.reports.values import Json
from govharvest.review.access.people import Admin, Cataloguer, Reader
from govharvest.review.acting import applying
from govharvest.review.desk import AtDesk, Desk
from govharvest.review.paging import Limit, Offset, paged
from govharvest.workspace.own_rules import own_file

router = APIRouter(prefix="/rules", tags=["Rules"])
_FILE = "Which of the rule files in the workspace; by default the last."


class Text(BaseModel, extra="forbid"):
    text: str = Field(description="The whole rule file, in TOML.")
    file: str | None = Field(None, description=_FILE)


class Trial(Text):
    limit: int = Field(MOST_LISTED, ge=0, le=1000, description="The most documents to list for each sort of flip.")


class Change(BaseModel, extra="forbid"):
    base: str = Field(description="As /api/rules/file gave it. If the rules have changed since, the answer is 409.")
    note: str | None = Field(None, description="Why; it is kept with the version.")


class NewText(Text, Change):
    pass


@router.get("")
def list_rules(
    desk: AtDesk,
    person: Reader,
    q: Annotated[str, Query(max_length=200, description="Words that a rule's id, text or kind must have.")] = "",
    offset: Offset = 0,
    limit: Limit = 100,
) -> Json:
    """The scope rules in force, and the shipped ones that are switched off."""
    return paged(rule_changes.rules_in_force(desk.workspace, q), offset, limit)


@router.get("/file")
def rule_file(desk: AtDesk, person: Reader, file: Annotated[str | None, Query(description=_FILE)] = None) -> Json:
    """The text of the workspace's own rule file, and the `base` that saving it asks for."""
    return rule_changes.own_file_line(own_file(desk.workspace, file))


@router.get("/history")
def rule_history(
    desk: AtDesk,
    person: Reader,
    offset: Offset = 0,
    limit: Limit = 100,
) -> Json:
    """The versions of the rules, the latest first, each with its text and its difference from the one before."""
    versions, total = rule_changes.history(desk.workspace, offset, limit)
    return {"total": total, "items": versions}


@router.post("/try")
def try_draft(desk: AtDesk, person: Cataloguer, given: Trial) -> Json:
    """Which documents would flip with this text, and which labelled ones turn right or wrong. Nothing is saved."""
    draft = Draft(given.text, given.file)
    job = desk.jobs.start("Trying a draft", lambda progress: preview(desk.workspace, draft, progress, given.limit))
    return rule_changes.previewed(job.awaited())


@router.post("/save")
def save_rules(desk: AtDesk, person: Admin, given: NewText) -> Json:
    """Save this text as a new version, and apply it. Gives the keys of `rules save --json`, `applied` and `notices`."""
    draft = Draft(given.text, given.file, given.base)
    return _applied(desk, save_draft(desk.workspace, draft, person.name, given.note))


@router.post("/history/{number}/restore")
def restore_rules(
    desk: AtDesk, person: Admin, number: Annotated[int, Path(description="The version to go back to.")], given: Change
) -> Json:
    """Save the text of an earlier version as a new one, and apply it."""
    draft = draft_of_version(desk.workspace, number, given.base)
    return _applied(desk, save_draft(desk.workspace, draft, person.name, given.note, restores=number))


def _applied(desk: Desk, saved: Saved) -> Json:
    told = applying(desk, "Applying the rules", partial(apply_or_note, desk.workspace))
    return rule_changes.saved_line(desk.workspace, saved) | told
