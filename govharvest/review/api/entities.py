"""What is inside documents: searching it, reading it, extracting it, and the leads in their references."""

from typing import Annotated

from fastapi import APIRouter, Path, Query, Response
from pydantic import BaseModel, Field

from govharvest.reports import contents
from govharvest.reports.leads import filling as leads_filling
from govharvest.reports.leads.listing import open_leads
from govharvest.reports.search import filling, finding
from govharvest.reports.values import Json
from govharvest.review.access.people import Cataloguer, Reader
from govharvest.review.acting import SECONDS_TO_APPLY
from govharvest.review.desk import AtDesk
from govharvest.review.downloads import streamed
from govharvest.review.extracting import extraction_at
from govharvest.review.indexing import caught_up
from govharvest.review.paging import Limit, Offset

router = APIRouter(tags=["Entities"])
Agency = Annotated[str, Query(description="Only this agency's documents.")]
Hash = Annotated[str, Path(pattern="^[0-9a-f]{64}$", description="The `sha256` of a file.")]


class Extracting(BaseModel, extra="forbid"):
    agency: str | None = Field(default=None, description="Only this agency's publications.")
    publication: str | None = Field(default=None, description="Only the publication with this id.")


@router.get("/search")
def search(
    desk: AtDesk,
    _: Reader,
    q: Annotated[str, Query(description='Words, "phrases", beginnings* and -exclusions.')],
    kinds: Annotated[
        list[str] | None,
        Query(alias="in", description="Only these kinds, such as `text` or `figures`. May be repeated."),
    ] = None,
    agency: Agency = "",
    offset: Offset = 0,
    limit: Limit = 100,
) -> Json:
    """The best hits first, each with the keys of the command `search`. Give `next` as `offset` for the next page.

    `kinds` counts the hits of each kind. `coverage` counts the documents that could not be looked in, and `behind` the
    results that are not indexed yet.
    """
    behind = caught_up(desk, filling)
    return finding.search(desk.workspace, q, kinds or (), agency, offset=offset, limit=limit) | {"behind": behind}


@router.get("/leads")
def leads(
    desk: AtDesk,
    _: Reader,
    agency: Agency = "",
    everything: Annotated[bool, Query(alias="all", description="Also the catalogued and the harvested.")] = False,
    offset: Offset = 0,
    limit: Limit = 100,
) -> Json:
    """The most cited first, each with the keys of the command `leads`. Give `next` as `offset` for the next page.

    `standings` counts all the federal reports that are cited. `coverage` counts the documents that could not be looked
    in, and the list is complete only when `behind` is 0.
    """
    behind = caught_up(desk, leads_filling)
    with open_leads(desk.workspace, agency, everything=everything) as listed:
        return listed.page(offset, limit) | {"behind": behind}


@router.get("/contents/{sha256}")
def inside(desk: AtDesk, _: Reader, sha256: Hash) -> Json:
    """A file's `document`, `header`, `sections`, `references`, `figures`, `tables` and `algorithms`.

    One that has not been extracted is null, and `extractors` says why. `results` has those of plug-ins, and `files`
    all the files of its publication.
    """
    with desk.workspace.database.reading() as connection:
        return contents.contents_of(connection, sha256)


@router.get("/contents/{sha256}/figures/{name}")
def picture(
    desk: AtDesk, _: Reader, sha256: Hash, name: Annotated[str, Path(description="The figure's `image`.")]
) -> Response:
    """A figure's picture, as PNG."""
    with desk.workspace.database.reading() as connection:
        return Response(contents.picture(connection, sha256, name), media_type="image/png")


@router.get("/contents/{sha256}/tables/{item}")
def table(
    desk: AtDesk, _: Reader, sha256: Hash, item: Annotated[int, Path(description="Its place among the tables, from 1.")]
) -> Response:
    """A table's cells, as CSV."""
    with desk.workspace.database.reading() as connection:
        return streamed(f"table-{item}.csv", [contents.table(connection, sha256, item)], "text/csv")


@router.post("/extraction")
def extract(desk: AtDesk, _: Cataloguer, given: Extracting) -> Json:
    """Run the extractors wherever a result is missing or out of date.

    Gives `finished`, `done`, `total` and `notices`. After 30 seconds it answers with `finished` false and goes on; the
    same request then waits for the same work.
    """
    job = extraction_at(desk).start(given.agency or None, given.publication or None)
    told = job.result().notices if (finished := job.finished.wait(SECONDS_TO_APPLY)) else ()
    return {"finished": finished, "done": job.done, "total": job.total, "notices": [*told, *job.notes]}
