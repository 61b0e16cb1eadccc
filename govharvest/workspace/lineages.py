"""A publication's place among others and its own past. All is stored, so a new field needs a default."""

from dataclasses import dataclass, field
from datetime import UTC, datetime

from grouping.integrity.model import Step
from grouping.versions.claims import Claims


@dataclass(frozen=True, slots=True)
class Relative:
    kind: str
    id: str
    url: str
    title: str | None
    statement: str | None  # of its number, version and date
    edition: str | None
    year: int | None
    language: str | None
    reasons: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class Transition:
    """From a file that stood at this one's address, or from the version before it."""

    earlier_id: str
    earlier_url: str
    earlier_sha256: str
    url: str
    sha256: str
    overwritten: bool
    announced: bool
    noticed_on: str = field(default_factory=lambda: datetime.now(UTC).date().isoformat())
    step: Step | None = None  # None until both files have been measured
    tested_in: int | None = None  # the agency's latest harvest at that time
    problem: str | None = None  # why they never can be

    @property
    def files(self) -> tuple[str, str]:
        return self.earlier_sha256, self.sha256

    @property
    def is_suspicious(self) -> bool:
        return self.step is not None and self.step.suspicious

    @property
    def is_due(self) -> bool:
        return self.step is None and self.problem is None


@dataclass(frozen=True, slots=True)
class Lineage:
    claims: Claims | None = None  # None if it was last seen before format 5
    family: str | None = None  # the id of its earliest version, if it has other versions
    order: int | None = None
    relatives: tuple[Relative, ...] = ()
    transitions: tuple[Transition, ...] = ()
