"""Making one serial record of a run of issues."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from sqlalchemy import Connection

from govharvest.errors import WrongCall
from govharvest.pipeline.reviewing import issues
from govharvest.pipeline.reviewing.choices import Choice, Decider, decision_after
from govharvest.pipeline.reviewing.recording import Act, acting
from govharvest.pipeline.reviewing.standing import Standing, standing_of
from govharvest.workspace import addresses, publications, reviews
from govharvest.workspace.folder import Workspace
from govharvest.workspace.reviews import COVERED, UNREVIEWED, Run


def make_serial(
    workspace: Workspace, ids: Sequence[str], choice: Choice, decider: Decider, left_out: Sequence[str] = ()
) -> Act:
    """The first is described, and `choice` is for it. The others are covered, and so is every open issue like them."""
    with workspace.database.reading() as connection:
        given = (standing_of(connection, each) for each in ids)
        first, *others = named = list({each.stored.id: each for each in given}.values())
        if any(each.agency != first.agency for each in others):
            raise WrongCall("These belong to different agencies, and a serial has only one.")
        earlier = first.decision and first.decision.run
        patterns = {*issues.patterns_of(each.stored for each in named), *(earlier.patterns if earlier else ())}
        apart = {*left_out, *(earlier.left_out if earlier else ())} - {each.stored.id for each in named}
        alike = [each for each in _open_issues(connection, first, sorted(patterns)) if each.id not in apart]
        page = _listing_page(connection, first, [*(each.stored for each in named), *alike])
    run = Run(tuple(sorted(patterns)), page or (earlier.page if earlier else None), tuple(sorted(apart)))
    with acting(workspace, decider) as act:
        serial = act.as_seen_for(first.stored.id, choice)
        state = choice.state or (UNREVIEWED if serial.state == COVERED else None)
        decision = decision_after(serial, replace(choice, state=state, record_as="serial"), decider)
        act.state(serial, replace(decision, run=run))
        chosen = [each.stored.id for each in others]
        for issue in map(act.look_at, dict.fromkeys([*chosen, *(each.id for each in alike)])):
            if issue.stored.id in chosen or issues.is_open(issue.stored, issue.decision):
                released = decision_after(issue, Choice(UNREVIEWED), decider)
                act.state(issue, replace(released, state=COVERED, covered_by=serial.stored.id))
    return act


def _open_issues(connection: Connection, first: Standing, patterns: Sequence[str]) -> list[publications.Publication]:
    fitting = (each for each in publications.of_agency(connection, first.agency.id) if issues.fits(each, patterns))
    return [
        each for each in fitting if each.id != first.stored.id and issues.is_open(each, reviews.on(connection, each.id))
    ]


def _listing_page(connection: Connection, first: Standing, run: Sequence[publications.Publication]) -> str | None:
    """The page that links to most of the issues, and to two at least."""
    keys = dict.fromkeys(each.head.key for each in run)
    pages = Counter(page for key in keys for page in addresses.linking_pages(connection, first.agency.id, key))
    best = max(pages, key=lambda page: (pages[page], len(page)), default=None)
    return best if best and pages[best] > 1 else None
