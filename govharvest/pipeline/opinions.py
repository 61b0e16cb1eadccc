"""Asking the GROBID server of the settings, if there is one, for its offers on a description."""

from pathlib import Path
from typing import TYPE_CHECKING

from crawler.archiving.store import Archives
from crawler.model import Location
from engine.errors import TryAgain, Unreadable
from engine.metadata.offers import Offer
from engine.reading.document import Document
from govharvest.pipeline.working import stored_file

if TYPE_CHECKING:
    from engine.grobid.client import Server
    from govharvest.workspace.settings import Settings

# Among a description's `other` fields, why GROBID had no say: it may next time, or it cannot use these bytes.
MISSED, REFUSED = "grobid_missed", "grobid_refused"


def server_of(settings: "Settings") -> "Server | None":
    if not settings.grobid.url:
        return None
    from engine.grobid.client import Server

    # A server that hangs must leave time to describe the file without it.
    return Server(settings.grobid.url, min(settings.grobid.seconds, settings.reading.seconds_per_file / 2))


def second_opinion(
    server: "Server | None", document: Document, archives: Archives, location: Location | Path
) -> tuple[list[Offer], dict[str, str]]:
    """The offers, or a note of why there are none."""
    if server is None or document.format != "pdf":
        return [], {}
    from engine.grobid.client import HEADER
    from engine.grobid.extractor import proposed_by
    from engine.grobid.proposing import offers_of

    try:
        with stored_file(archives, location) as path:
            return list(offers_of(proposed_by(server, HEADER, path).header, document)), {}
    except (TryAgain, Unreadable) as error:
        return [], {MISSED if isinstance(error, TryAgain) else REFUSED: str(error)}
