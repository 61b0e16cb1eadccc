"""Pages of the harvested files, and all that is known of one."""

from dataclasses import replace

from sqlalchemy import Connection

from govharvest.pipeline.scoping.deciding import Committed
from govharvest.reports.listing import file_line
from govharvest.reports.traces import explained
from govharvest.reports.values import Json
from govharvest.workspace import assessments
from govharvest.workspace.assessments import FileOutcome
from govharvest.workspace.folder import Workspace
from govharvest.workspace.outcomes import Outcome
from govharvest.workspace.shelves import Place, Shelf, place_of


def shelf_of(workspace: Workspace, outcome: Outcome, agency: str, text: str) -> Shelf:
    return Shelf(outcome, workspace.agencies(agency)[0].id if agency else None, text)


def counts_beside(workspace: Workspace, shelf: Shelf) -> dict[str, int | None]:
    """Of each outcome, under the same agency and search."""
    with workspace.database.reading() as connection:
        return {each.value: replace(shelf, outcome=each).count(connection) for each in Outcome}


def page_of(workspace: Workspace, shelf: Shelf, most: int, after: int | None, before: int | None = None) -> Json:
    """`next` and `previous` are the ids to give as `after` and `before`."""
    names = {each.id: each.real_name for each in workspace.agencies()}
    with workspace.database.reading() as connection:
        places = shelf.places(connection, most, before or after, backwards=bool(before))
        if before and len(places) < most:
            places = shelf.places(connection, most, None)
        has_more = places and shelf.places(connection, 1, places[-1].id)
        has_earlier = places and (after or before) and shelf.places(connection, 1, places[0].id, backwards=True)
        return {
            "items": [{"id": each.id} | file_line(_file(connection, each), names[each.agency_id]) for each in places],
            "previous": places[0].id if has_earlier else None,
            "next": places[-1].id if has_more else None,
        }


def one_file(workspace: Workspace, file_id: int) -> tuple[FileOutcome, Json]:
    """Its line has what `why` says of it. Raises NotFound."""
    with workspace.database.reading() as connection:
        file = _file(connection, place := place_of(connection, file_id))
    (owner,) = (each for each in workspace.agencies() if each.id == place.agency_id)
    why, *_ = explained(workspace, [place.key], owner.name)
    return file, {"id": file_id} | file_line(file, owner.real_name) | {"why": why}


def traced(workspace: Workspace, given: str, agency: str) -> Json:
    return {"traces": list(explained(workspace, [given], agency or None))}


def overruled(made: Committed) -> Json:
    files = [
        {"url": each.specimen.url, "sha256": each.specimen.sha256, "recorded": each.is_new} for each in made.recorded
    ]
    return {"files": files}


def _file(connection: Connection, place: Place) -> FileOutcome:
    found = assessments.outcome_of(connection, place.agency_id, place.key)
    assert found
    return found
