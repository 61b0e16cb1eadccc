"""What is inside a document: its header, outline, references, figures, tables and algorithms."""

from typing import Annotated

from fastapi import APIRouter, Form, Request, Response

from govharvest.reports import contents
from govharvest.review.access.people import Cataloguer, Reader
from govharvest.review.answers import onward, own_address, show
from govharvest.review.desk import AtDesk
from govharvest.review.downloads import streamed
from govharvest.review.extracting import extraction_at
from govharvest.review.pages.copies import Hash

router = APIRouter()
Field = Annotated[str, Form(max_length=4000)]


@router.get("/contents/{sha256}")
def inside(request: Request, desk: AtDesk, _: Reader, sha256: Hash) -> Response:
    with desk.workspace.database.reading() as connection:
        return show(request, "contents.html", found=contents.contents_of(connection, sha256))


@router.get("/contents/{sha256}/figures/{name}")
def picture(desk: AtDesk, _: Reader, sha256: Hash, name: str) -> Response:
    with desk.workspace.database.reading() as connection:
        return Response(contents.picture(connection, sha256, name), media_type="image/png")


@router.get("/contents/{sha256}/tables/{item}")
def table(desk: AtDesk, _: Reader, sha256: Hash, item: int) -> Response:
    with desk.workspace.database.reading() as connection:
        return streamed(f"table-{item}.csv", [contents.table(connection, sha256, item)], "text/csv")


@router.post("/extraction")
def extract(
    request: Request, desk: AtDesk, _: Cataloguer, agency: Field = "", publication: Field = "", then: Field = ""
) -> Response:
    job = extraction_at(desk).start(agency or None, publication or None, own_address(then, "/search"))
    return onward(request, f"/jobs/{job.key}")
