"""The scope rules in force, and a draft of the workspace's own: changing, trying and saving it."""

from collections.abc import Callable
from typing import Annotated, Literal

from fastapi import APIRouter, Form, Query, Request, Response

from govharvest.errors import GovharvestError
from govharvest.pipeline.faults import EXPECTED
from govharvest.pipeline.progress import Progress
from govharvest.pipeline.scoping import editing
from govharvest.pipeline.scoping.drafts import Draft
from govharvest.pipeline.scoping.previewing import learn_into, measure_rules, preview
from govharvest.pipeline.scoping.saving import apply_or_note, draft_of_version, save_draft
from govharvest.reports import rule_changes
from govharvest.reports.rule_values import tested
from govharvest.review.access.people import Admin, Cataloguer, Reader
from govharvest.review.answers import Onward, Page, in_background, show, show_page
from govharvest.review.desk import AtDesk, Desk
from govharvest.review.rule_editor import Typed, editor, or_refused, refused
from govharvest.workspace.folder import Workspace
from govharvest.workspace.own_rules import own_file
from govharvest.workspace.rule_versions import Versions

router = APIRouter(prefix="/rules")
Sent = Annotated[Typed, Form()]
Change = Literal["weight", "off", "on", "add"]
_VERSIONS_A_PAGE = 20


@router.get("")
def rules(
    request: Request, desk: AtDesk, person: Reader, q: str = "", file: str = "", version: int | None = None
) -> Response:
    earlier = None if version is None else draft_of_version(desk.workspace, version)
    own = own_file(desk.workspace, earlier.file if earlier else file)
    typed = Typed(text=(earlier or own).text, file=own.name, base=own.base, restores=str(version or ""), q=q)
    return show_page(request, editor(desk.workspace, typed))


@router.post("/draft/{change}")
def change_draft(request: Request, desk: AtDesk, person: Cataloguer, change: Change, typed: Sent) -> Response:
    def changed() -> Page:
        draft = _changed(desk.workspace, typed, change)
        return editor(desk.workspace, typed.with_draft(draft), done="The change is in the draft. Try it, then save it.")

    return show_page(request, or_refused(desk.workspace, typed, changed))


def _changed(workspace: Workspace, typed: Typed, change: Change) -> Draft:
    if change == "add":
        return editing.add_phrase_rule(workspace, typed.draft, typed.field, typed.phrase, typed.phrase_weight)
    if change == "weight":
        return editing.set_weight(workspace, typed.draft, typed.rule.strip(), typed.weight)
    return editing.switch(workspace, typed.draft, typed.rule.strip(), on=change == "on")


@router.post("/try")
def try_draft(request: Request, desk: AtDesk, person: Cataloguer, typed: Sent) -> Response:
    def tried(progress: Progress) -> Page:
        found = preview(desk.workspace, typed.draft, progress)
        return editor(desk.workspace, typed, trial=rule_changes.previewed(found))

    return _keeping_draft(request, desk, typed, "Trying the draft", tried)


@router.post("/learn")
def learn(request: Request, desk: AtDesk, person: Cataloguer, typed: Sent) -> Response:
    def learned(progress: Progress) -> Page:
        draft, result = learn_into(desk.workspace, typed.draft, progress)
        return editor(desk.workspace, typed.with_draft(draft), done=rule_changes.learned_in_words(result))

    return _keeping_draft(request, desk, typed, "Learning from the labelled documents", learned)


@router.post("/measure")
def measure(request: Request, desk: AtDesk, person: Cataloguer, typed: Sent) -> Response:
    def measured(progress: Progress) -> Page:
        return editor(desk.workspace, typed, worth=tested(measure_rules(desk.workspace, progress), None))

    return _keeping_draft(request, desk, typed, "Measuring the rules", measured)


@router.post("/save")
def save(request: Request, desk: AtDesk, person: Admin, typed: Sent) -> Response:
    try:
        saved = save_draft(desk.workspace, typed.draft, person.name, typed.note, _restored(desk.workspace, typed))
    except (GovharvestError, *EXPECTED) as error:
        return show_page(request, refused(desk.workspace, typed, error))

    def applied(progress: Progress) -> Onward:
        apply_or_note(desk.workspace, progress)
        return Onward("/rules", [rule_changes.saved_in_words(saved)])

    return in_background(request, f"Applying version {saved.version.number} of the rules", applied)


def _restored(workspace: Workspace, typed: Typed) -> int | None:
    """A draft that was begun from a version, and then edited, is no return to it."""
    versions = Versions(workspace.rule_versions)
    begun_from = versions.readable(number for number in versions.numbers() if str(number) == typed.restores)
    return next((each.number for each in begun_from if each.text == typed.draft.text), None)


@router.get("/history")
def history(request: Request, desk: AtDesk, person: Reader, page: Annotated[int, Query(ge=1)] = 1) -> Response:
    versions, total = rule_changes.history(desk.workspace, (page - 1) * _VERSIONS_A_PAGE, _VERSIONS_A_PAGE)
    own = own_file(desk.workspace)
    latest = Versions(desk.workspace.rule_versions).latest_of(own.name)
    return show(
        request,
        "rule_history.html",
        versions=versions,
        page=page,
        has_more=total > page * _VERSIONS_A_PAGE,
        own=own,
        in_use=latest.number if latest and own.is_named and latest.text == own.text else None,
        by_hand=rule_changes.difference(latest.text if latest else "", own.text),
        what_happened=rule_changes.what_happened,
    )


def _keeping_draft(
    request: Request, desk: Desk, typed: Typed, title: str, work: Callable[[Progress], Page]
) -> Response:
    return in_background(request, title, lambda progress: or_refused(desk.workspace, typed, lambda: work(progress)))
