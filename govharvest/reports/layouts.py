"""How an export is written."""

from dataclasses import dataclass

from govharvest.errors import WrongCall

EXTENSIONS = {
    "marc": ".mrc",
    "marcxml": ".xml",
    "mrk": ".mrk",
    "jsonl": ".jsonl",
    "csv": ".csv",
    "xlsx": ".xlsx",
    "gpo": ".csv",
    "gpo-xlsx": ".xlsx",
}


@dataclass(frozen=True, slots=True)
class Layout:
    format: str
    marc8: bool = False
    split: int | None = None  # publications to a file

    def __post_init__(self) -> None:
        if self.format not in EXTENSIONS:
            raise WrongCall(f'"{self.format[:80]}" is no format; use one of {", ".join(EXTENSIONS)}.')
        if self.marc8 and self.format != "marc":
            raise WrongCall(f"--encoding marc8 is for --format marc; {self.format} is always in Unicode.")

    @property
    def is_marc(self) -> bool:
        return self.format in ("marc", "marcxml", "mrk")

    @property
    def is_for_gpo(self) -> bool:
        return self.format.startswith("gpo")
