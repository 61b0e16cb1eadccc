"""The view of a stored file, which the macro in viewer.html draws. No file is opened or parsed for it."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

from sqlalchemy import Connection

from engine.metadata.model import Evidence
from engine.reading.document import Document, Page
from engine.runner import Failure
from govharvest.errors import NotFound
from govharvest.pipeline.examining import unpacked
from govharvest.pipeline.names import file_name
from govharvest.review.viewing.lights import Light, Piece, lights_on, marked_lines, printed
from govharvest.workspace.payloads import Payload, payload_of, reading_of

_PAGES_AT_A_TIME = 10
_MARKUP = ("text/html", "application/xhtml+xml", "image/svg+xml")


@dataclass(frozen=True, slots=True)
class Leaf:
    page: Page  # one that was not read has no lines, and the size of the first
    skipped: range  # the pages between the leaf before it and this one
    lights: Sequence[Light] = ()  # on a page image
    text: Sequence[Sequence[Piece]] = ()  # in place of one


@dataclass(frozen=True, slots=True)
class View:
    payload: Payload
    leaves: Sequence[Leaf] = ()
    page_count: int | None = None
    has_images: bool = False
    is_markup: bool = False  # it can be shown in the sandbox
    problem: str | None = None  # why there are no leaves, as a clause

    @property
    def address(self) -> str:
        return f"/copies/{self.payload.sha256}"

    @property
    def name(self) -> str:
        return file_name(self.payload.url) or self.payload.url


def view_of(
    connection: Connection, sha256: str, evidence: Mapping[str, Evidence] | None = None, *, start: int | None = None
) -> View:
    """The pages that were read, or else ten from `start` on. Raises NotFound."""
    stored = payload_of(connection, sha256)
    if isinstance(packed := reading_of(connection, stored), Failure):
        return View(stored, is_markup=stored.media_type in _MARKUP, problem=packed.reason)
    document = unpacked(packed)
    if not document.pages:
        return View(stored, problem="its format cannot be read")
    is_bare = "zip.member" not in document.properties
    has_images = is_bare and document.format in ("pdf", "image")
    pages = _pages_from(start, document) if start and has_images else document.pages
    leaves = _leaves(pages, printed(evidence or {}), has_images=has_images)
    return View(stored, leaves, document.page_count, has_images, is_bare and document.format == "html")


def _pages_from(start: int, document: Document) -> list[Page]:
    count, first = document.page_count or 1, document.pages[0]
    if start > count:
        raise NotFound(f"There is no page {start:,}: the last is page {count:,}.")
    read = {page.number: page for page in document.pages}
    numbers = range(start, min(start + _PAGES_AT_A_TIME, count + 1))
    return [read.get(number) or Page(number, (), first.width, first.height) for number in numbers]


def _leaves(pages: Iterable[Page], evidence: Mapping[str, Evidence], *, has_images: bool) -> list[Leaf]:
    leaves: list[Leaf] = []
    for page in pages:
        skipped = range(leaves[-1].page.number + 1 if leaves else page.number, page.number)
        if has_images:
            leaves.append(Leaf(page, skipped, lights=lights_on(page.number, evidence)))
        else:
            leaves.append(Leaf(page, skipped, text=marked_lines(page, evidence)))
    return leaves
