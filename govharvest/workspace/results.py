"""The values that pass between the workers and the database. Workers import this, so it needs no database library."""

from dataclasses import dataclass
from pathlib import Path

from crawler.model import Location
from engine.metadata.model import Metadata
from engine.runner import Failure
from grouping.traits import Traits
from grouping.versions.claims import Claims
from scope_rules.decision import Decision, Earlier


@dataclass(frozen=True, slots=True)
class Content:
    """Bytes to read, and where they are."""

    sha256: str
    charset: str
    location: Location | Path  # in a WARC file, or a file of its own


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
    claims: Claims | None = None  # None if it was assessed before format 5


@dataclass(frozen=True, slots=True)
class Assessed:
    assessment: Assessment
    subject: bytes


@dataclass(frozen=True, slots=True)
class Case:
    """A stored subject, to be put before the rules."""

    id: int  # of a file, or of an example
    url: str
    subject: bytes
    content: Content  # for a rule that asks for the full text
    earlier: Earlier | None = None
    scope: str | None = None  # by the rules that were last applied to it


@dataclass(frozen=True, slots=True)
class Judged:
    decision: Decision
    former: Decision | None = None  # by the rules that are compared with these
    subject: bytes | None = None  # if it has gained its full text
