"""Merging, splitting and ordering a publication's files, and making a serial of it."""

from collections.abc import Sequence
from typing import Annotated

from fastapi import APIRouter, Form, Request, Response

from govharvest.errors import WrongCall
from govharvest.pipeline.grouping import regrouping
from govharvest.pipeline.progress import Progress
from govharvest.pipeline.reviewing.choices import Choice, Decider
from govharvest.pipeline.reviewing.serials import make_serial
from govharvest.pipeline.reviewing.standing import standing_of
from govharvest.pipeline.run import apply_decision
from govharvest.pipeline.scoping.finding import no_path
from govharvest.reports.groups import outcome_of
from govharvest.reports.review_words import dropped_in_merging
from govharvest.review.access.people import Cataloguer, Person
from govharvest.review.acting import MOST_AT_ONCE, ORIGIN, follow_up
from govharvest.review.answers import Onward, in_background
from govharvest.review.browsing import Browsed, Browsing
from govharvest.review.desk import AtDesk, Desk
from govharvest.workspace.agencies import StoredAgency
from govharvest.workspace.regroupings import MERGE, ORDER, SPLIT, UNDO, Regrouping
from govharvest.workspace.reviews import UNREVIEWED

router = APIRouter()
_DONE = {
    MERGE: "They are merged.",
    SPLIT: "The files are split off.",
    ORDER: "The files are in their new order.",
    UNDO: "The files are grouped as they were before.",
}
Version = Annotated[str, Form()]


@router.post("/publications/{id}/parts")
def change_parts(
    request: Request,
    desk: AtDesk,
    person: Cataloguer,
    browsing: Browsing,
    id: str,
    version: Version,
    action: Annotated[str, Form()],
    ticked: Annotated[list[int], Form(default_factory=list)],
    place: Annotated[list[float], Form(default_factory=list)],
    other: Annotated[str, Form()] = "",
) -> Response:
    """`ticked` has positions among the files that are no copies, and `place` has a number for each of those."""
    workspace, maker = desk.workspace, regrouping.Maker(person.name, None)
    with workspace.database.reading() as connection:
        now = standing_of(connection, id)
    now.check_version(version)
    urls, agency = [file.url for file in now.stored.files if file.role != "copy"], now.agency.name
    if action in ("part", "format") and other.strip():
        made = regrouping.merge(workspace, [now.stored.id, no_path(other)], agency, action, maker)
    elif action in ("apart", "together") and (taken := [url for at, url in enumerate(urls) if at in ticked]):
        made = regrouping.split(workspace, taken, agency, action == "together", maker)
    elif action == "order" and len(place) == len(urls):
        # Of two with one number, the one that was given it goes first.
        order = sorted(range(len(urls)), key=lambda at: (place[at], (place[at] > at + 1) - (place[at] < at + 1)))
        made = regrouping.order(workspace, [urls[at] for at in order], agency, maker)
    else:
        raise WrongCall("Name what to merge, tick what to split off, or give every file a number.")
    return regroup(request, desk, browsing, *made)


@router.post("/publications/{id}/serial")
def cover_issues(
    request: Request,
    desk: AtDesk,
    person: Cataloguer,
    browsing: Browsing,
    id: str,
    version: Version,
    issue: Annotated[list[str], Form(default_factory=list, max_length=MOST_AT_ONCE)],
    offered: Annotated[list[str], Form(default_factory=list, max_length=MOST_AT_ONCE)],
) -> Response:
    return make_serial_of(request, desk, person, browsing, [id, *issue], version, [*{*offered} - {*issue}])


def regroup(request: Request, desk: Desk, browsing: Browsed, agency: StoredAgency, decision: Regrouping) -> Response:
    """The decision is recorded already."""

    def work(progress: Progress) -> Onward:
        if not apply_decision(desk.workspace, [agency], progress):
            return Onward(browsing.at("/decisions"), ["It is recorded, and not applied yet."])
        outcome = outcome_of(desk.workspace, agency.id, decision)
        unlisted = [f"{url} is now in no publication, as it is out of scope alone." for url in outcome["unlisted"]]
        if not (made := outcome["publications"]):
            return Onward(browsing.at("/queue"), [_DONE[decision.action], *unlisted])
        shown = made[-1 if decision.action == SPLIT else 0]
        merged = _after_merging(desk, shown["id"]) if decision.action == MERGE else []
        return Onward(browsing.at(f"/publications/{shown['id']}"), [_DONE[decision.action], *merged, *unlisted])

    return in_background(request, f"Regrouping the files of {agency.name}", work)


def _after_merging(desk: Desk, publication_id: str) -> list[str]:
    with desk.workspace.database.reading() as connection:
        whole = standing_of(connection, publication_id)
    passed = [] if whole.state == UNREVIEWED else [f"The merged entry is {whole.state}."]
    return [*passed, *dropped_in_merging(whole)]


def make_serial_of(
    request: Request,
    desk: Desk,
    person: Person,
    browsing: Browsed,
    ids: Sequence[str],
    version: str | None,
    left_out: Sequence[str] = (),
) -> Response:
    def work(_: Progress) -> Onward:
        act = make_serial(desk.workspace, ids, Choice(version=version), Decider(person.name, ORIGIN), left_out)
        return Onward(browsing.at(f"/publications/{ids[0]}"), follow_up(desk, act))

    return in_background(request, "Finding the issues of the serial", work)
