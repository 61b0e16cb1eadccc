"""What a record is drafted from."""

from dataclasses import dataclass
from datetime import date

from catalog_match.verdict import Verdict
from engine.metadata.model import Metadata


@dataclass(frozen=True, slots=True)
class Access:
    url: str
    label: str | None = None
    role: str = "file"  # or "landing"


@dataclass(frozen=True, slots=True)
class Candidate:
    id: str
    metadata: Metadata
    verdict: Verdict
    agency: str | None
    format: str  # of the head file, as engine.reading.formats names it
    links: tuple[Access, ...]
    viewed: date
    vanished: bool = False  # its addresses now lead nowhere, or to another work
    fragment: bool = False  # it reads as a chapter or the like, and no other part was found
