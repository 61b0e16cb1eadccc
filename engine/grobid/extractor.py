"""The extractor "grobid", which "header" and "references" use."""

from pathlib import Path

from engine.entities.model import Proposed
from engine.extractors.interface import Extractor, Source
from engine.grobid.client import FULL_TEXT, Server, Service
from engine.grobid.tei import read_tei
from engine.reading.formats import identify

_SECONDS_TO_PARSE = 30


class GrobidExtractor(Extractor):
    name = "grobid"
    needs = ("reading",)  # so that a damaged file is not sent

    @property
    def seconds(self) -> float:  # type: ignore[override]
        return float(self.options["seconds"] + _SECONDS_TO_PARSE)

    def extract(self, source: Source) -> Proposed:
        return proposed_by(Server(self.options["url"], self.options["seconds"]), FULL_TEXT, source.path)


def proposed_by(server: Server, service: Service, path: Path) -> Proposed:
    """Nothing for a file that is no PDF. Raises Unreadable or TryAgain."""
    return read_tei(server.tei(service, path)) if identify(path) == "pdf" else Proposed()
