"""What a check comes upon, and how much it has read."""

from collections.abc import Collection
from dataclasses import asdict, dataclass

from govharvest.reports.values import Json


@dataclass(frozen=True, slots=True)
class Finding:
    part: str  # "database", "settings", "warc", "labelled", "batch", "catalog" or "bag"
    where: str
    problem: str  # a clause
    is_damage: bool = True
    start: int | None = None
    end: int | None = None
    publications: Collection[str] = ()
    addresses: Collection[str] = ()

    def line(self) -> Json:
        return {
            "kind": "fault" if self.is_damage else "note",
            "part": self.part,
            "where": self.where,
            "problem": self.problem,
            "start": self.start,
            "end": self.end,
            "publications": sorted(self.publications),
            "addresses": sorted(self.addresses),
        }


@dataclass(slots=True)
class Tally:
    faults: int = 0
    notes: int = 0
    warc_files: int = 0
    records: int = 0  # this and the next count the sound ones
    payloads: int = 0
    labelled: int = 0
    batches: int = 0
    catalogs: int = 0
    bags: int = 0
    bytes: int = 0  # of WARC files and bags

    def count(self, finding: Finding) -> None:
        self.faults += finding.is_damage
        self.notes += not finding.is_damage

    def line(self) -> Json:
        return {"kind": "summary", "sound": not self.faults, **asdict(self)}
