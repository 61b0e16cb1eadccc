"""The values that pass between the workers and the database. Workers import this, so it needs no database library."""

from dataclasses import dataclass

from crawler.model import Location
from engine.metadata.model import Metadata
from engine.runner import Failure
from grouping.traits import Traits
from scope_rules.decision import Decision


@dataclass(frozen=True, slots=True)
class Content:
    """Bytes to read, and where they are."""

    sha256: str
    charset: str
    location: Location


@dataclass(frozen=True, slots=True)
class Reading:
    digest: str  # of the result, so that later stages are run again only if it changes
    document: bytes | None = None
    failure: Failure | None = None
    ocr_setup: str | None = None
    unread_pages: int = 0

    @property
    def lasting(self) -> bool:
        return self.failure.lasting if self.failure else not self.unread_pages


@dataclass(frozen=True, slots=True)
class Assessment:
    format: str
    metadata: Metadata
    decision: Decision
    traits: Traits
    sketch: str
