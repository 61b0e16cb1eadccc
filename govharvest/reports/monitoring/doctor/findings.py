"""What a check finds, and running one so that its failure is a finding too."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path

from govharvest.pipeline.faults import translated
from govharvest.workspace.database import Database
from govharvest.workspace.folder import DATABASE_NAME, Workspace
from govharvest.workspace.settings import Settings

OK, WARNING, MISSING = "ok", "warning", "missing"
_GENERAL_REMEDY = "Put that right, and run `doctor` again."


@dataclass(frozen=True, slots=True)
class Finding:
    result: str
    message: str
    remedy: str | None = None
    check: str = ""


@dataclass
class Patient:
    """What the checks share. Earlier ones note what later ones depend on."""

    root: Path
    settings: Settings = field(default_factory=Settings)
    has_settings: bool = False
    has_database: bool = False  # one of this version's format

    @property
    def folder(self) -> Workspace:
        """For its paths alone: its database is never connected to, since that may be out of reach or not be made."""
        return Workspace(self.root, Database(self.root / DATABASE_NAME), self.settings)


Check = Callable[[Patient], Iterator[Finding]]


def findings_of(name: str, check: Check, patient: Patient) -> Iterator[Finding]:
    try:
        for finding in check(patient):
            yield replace(finding, check=name)
    except Exception as error:
        yield replace(told(MISSING, str(translated(error))), check=name)


def told(result: str, sentence: str) -> Finding:
    """Our messages give the fault, and after a semicolon the remedy."""
    fault, _, remedy = sentence.partition("; ")
    if not remedy or fault.count("(") != fault.count(")") or fault.count('"') % 2:
        return Finding(result, sentence, _GENERAL_REMEDY)
    return Finding(result, f"{fault}.", remedy[0].upper() + remedy[1:])
