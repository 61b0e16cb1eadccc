"""The templates in force, and the series that want one."""

from typing import Any

from fastapi import APIRouter, Request, Response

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
    return show(request, "template_list.html", **_in_force(desk.workspace), clusters=None)


@router.post("/suggest")
def suggest(request: Request, desk: AtDesk, _: Cataloguer) -> Response:
    def work(progress: Progress) -> Page:
        return Page("template_list.html", _in_force(desk.workspace) | _wanting(desk.workspace, progress))

    return in_background(request, "Looking for series", work)


def _in_force(workspace: Workspace) -> dict[str, Any]:
    try:
        return {"lines": [listed(each.template) for each in templates_of(workspace)], "problem": None}
    except FaultyFile as error:
        return {"lines": [], "problem": str(error)}


def _wanting(workspace: Workspace, progress: Progress) -> dict[str, Any]:
    samples = []
    with progress.stage("Looking at untrusted documents") as update:
        for _, each in suggesting.sample_workspace(bench_of(workspace, None), workspace, None, trusted_too=False):
            if not isinstance(each, Failure):
                samples.append(each)
                update(len(samples), None)
    with progress.stage("Clustering"):
        clusters = suggesting.suggest(samples)
    shown = [(each, each.files[:_SAMPLES]) for each in clusters[:_MOST_CLUSTERS]]
    with workspace.database.reading() as connection:
        ids = specimens.headed_by(connection, [url for _, urls in shown for url in urls])
    return {"clusters": shown, "found": len(clusters), "untrusted": len(samples), "ids": ids}
