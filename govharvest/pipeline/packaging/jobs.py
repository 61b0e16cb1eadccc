"""What the capped workers do for a package: all that looks into harvested bytes."""

import io
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field, replace

from crawler.archiving.answers import Answer, size_problem
from crawler.archiving.store import Archives, StoreUnavailable
from crawler.archiving.streams import joined
from crawler.archiving.warc import read_original, read_payload
from crawler.finding.pages import MOST_BYTES, is_page
from crawler.model import HarvestError
from crawler.offline.banner import Banner
from crawler.offline.linking import Linker, Reference
from crawler.offline.names import ending_of
from crawler.offline.pages import rewrite_page
from crawler.offline.styles import rewrite_sheet
from engine.errors import TryAgain, Unreadable
from govharvest.workspace.fetched import Fetched

PAGE, SHEET = "html", "css"  # the endings of what gets a browsing copy
START_PAGE = "index.html"
STORE_AWAY = "the store is away: "  # how a worker's reason then starts
_START = 8192


@dataclass(frozen=True, slots=True)
class Job:
    fetched: Fetched
    is_sheet: bool = False
    root: str | None = None  # the imported folder that it came from
    paths: Mapping[Reference, str] = field(default_factory=dict)


@dataclass(frozen=True, slots=True)
class Kind:
    ending: str
    media_type: str | None = None
    charset: str | None = None


def kind_of(archives: Archives, job: Job) -> Kind:
    fetched = job.fetched
    with _reading():
        content_type = read_original(archives, fetched.payload.location).content_type
        start = joined(read_payload(archives, fetched.payload.location)).read(_START)
    stored = Answer(fetched.url, fetched.at, io.BytesIO(), content_type=content_type)
    media_type, charset = fetched.media_type or stored.media_type, fetched.charset or stored.charset
    ending = ending_of(fetched.url, start, media_type or "")
    # Scripts that make style sheets and pictures often call them web pages.
    if job.is_sheet and not start.lstrip().startswith(b"<"):
        return Kind(SHEET, media_type, charset)
    is_text = b"\0" not in start[:16] or b"<" in start[:4]
    if ending not in ("svg", "js", "webp") and is_text and is_page(start, media_type):
        return Kind(PAGE, media_type, charset)
    return Kind(ending, media_type, charset)


def references_in(archives: Archives, job: Job) -> list[Reference]:
    return list(_rewritten(archives, replace(job, paths={}))[1].asked)


def browsing_copy(archives: Archives, job: Job) -> bytes:
    return _rewritten(archives, job)[0]


def _rewritten(archives: Archives, job: Job) -> tuple[bytes, Linker]:
    fetched = job.fetched
    if fetched.payload.size > MOST_BYTES:
        raise Unreadable(size_problem(MOST_BYTES))
    with _reading():
        data = b"".join(read_payload(archives, fetched.payload.location))
    linker = Linker(fetched.url, job.paths, job.root)
    if job.is_sheet:
        return rewrite_sheet(data, fetched.charset, linker), linker
    return rewrite_page(data, fetched.charset, linker, Banner(fetched.url, fetched.at, f"../{START_PAGE}")), linker


@contextmanager
def _reading() -> Iterator[None]:
    try:
        yield
    except StoreUnavailable as error:
        raise TryAgain(f"{STORE_AWAY}{error}") from error
    except HarvestError as error:
        raise Unreadable("its stored copy is damaged") from error
