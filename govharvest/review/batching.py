"""What the pages and the API both take to make a batch and to give it out."""

from typing import Annotated, Literal

from fastapi import Path, Query, Response
from pydantic import BaseModel, Field

from govharvest.errors import WrongCall
from govharvest.reports import batching
from govharvest.reports.batch_files import BatchFile
from govharvest.reports.entries import Selection
from govharvest.reports.layouts import EXTENSIONS, Layout
from govharvest.reports.orders import Order
from govharvest.review.downloads import spooled
from govharvest.workspace.folder import Workspace

Encoding = Literal["utf8", "marc8"]
BatchId = Annotated[int, Path(ge=1, le=10**15, description="Its `id` in the list of batches.")]
_FORMATS = f"One of {', '.join(EXTENSIONS)}."
OtherFormat = Annotated[str, Query(description=f"{_FORMATS} By default, as the batch was made.")]
OtherEncoding = Annotated[Encoding | Literal[""], Query(description="Of marc. By default, as the batch was made.")]


class Wanted(BaseModel, extra="forbid"):
    name: str = Field(default="", description="One line of up to 80 characters.")
    format: str = Field(default="marc", description=_FORMATS)
    holds: Literal["accepted", "candidates"] = Field(
        default="accepted", description="Only the accepted, or all candidates."
    )
    agency: str = Field(default="", description="Only this agency's.")
    encoding: Encoding = Field(default="utf8", description="Of marc.")

    def checked(self, workspace: Workspace) -> tuple[str, Order]:
        """Raises WrongCall."""
        name = batching.checked_name(self.name)
        if self.encoding == "marc8" and self.format != "marc":
            raise WrongCall(f"MARC-8 is only for MARC 21 records; {self.format[:20]} is always in Unicode.")
        workspace.agencies(self.agency or None)
        selection = Selection(states=["accepted"] if self.holds == "accepted" else [])
        return name, Order(Layout(self.format, self.encoding == "marc8"), selection, self.agency or None)

    @property
    def nothing_new(self) -> WrongCall:
        which = "accepted publication" if self.holds == "accepted" else "candidate"
        return WrongCall(f"There is no {which} that an earlier batch does not hold, so no batch was made.")


def download(workspace: Workspace, batch_id: int, format: str, encoding: str) -> Response:
    batch = batching.by_id(workspace, batch_id)
    layout = batching.layout_for(batch, format or None, encoding == "marc8" if encoding else None)
    file = BatchFile(workspace, batch, layout)
    return spooled(file.name, file.write, workspace.root)
