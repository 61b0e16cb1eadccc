"""The templates in force, and the series that want one."""

from typing import Annotated, Any

from fastapi import APIRouter, Form, Request, Response

from engine.errors import FaultyFile
from engine.runner import Failure
from govharvest.pipeline.batch import bench_of
from govharvest.pipeline.progress import Progress
from govharvest.pipeline.templating import suggesting
from govharvest.pipeline.templating.own_files import templates_of
from govharvest.reports.template_values import listed
from govharvest.review.access.people import Cataloguer, Reader
from govharvest.review.answers import Page, in_background, show
from govharvest.review.desk import AtDesk
from govharvest.workspace import specimens
from govharvest.workspace.folder import Workspace

router = APIRouter(prefix="/templates")
_MOST_CLUSTERS = 30
_SAMPLES = 3


@router.get("")
def template_list(request: Request, desk: AtDesk, _: Reader) -> Response:
    return show(request, "template_list.html", **_in_force(desk.workspace), clusters=None, trusted_too=False)


@router.post("/suggest")
def suggest(request: Request, desk: AtDesk, _: Cataloguer, trusted_too: Annotated[bool, Form()] = False) -> Response:
    def work(progress: Progress) -> Page:
        found = _wanting(desk.workspace, progress, trusted_too=trusted_too)
        return Page("template_list.html", _in_force(desk.workspace) | found | {"trusted_too": trusted_too})

    return in_background(request, "Looking for series", work)


def _in_force(workspace: Workspace) -> dict[str, Any]:
    try:
        return {"lines": [listed(each.template) for each in templates_of(workspace)], "problem": None}
    except FaultyFile as error:
        return {"lines": [], "problem": str(error)}


def _wanting(workspace: Workspace, progress: Progress, *, trusted_too: bool) -> dict[str, Any]:
    samples, bench = [], bench_of(workspace, None)
    with progress.stage("Looking at the documents") as update:
        for _, each in suggesting.sample_workspace(bench, workspace, None, trusted_too=trusted_too):
            if not isinstance(each, Failure):
                samples.append(each)
                update(len(samples), None)
    with progress.stage("Clustering"):
        clusters = suggesting.suggest(samples)
    shown = [(each, each.files[:_SAMPLES]) for each in clusters[:_MOST_CLUSTERS]]
    with workspace.database.reading() as connection:
        ids = specimens.headed_by(connection, [url for _, urls in shown for url in urls])
    return {"clusters": shown, "found": len(clusters), "looked_at": len(samples), "ids": ids}
