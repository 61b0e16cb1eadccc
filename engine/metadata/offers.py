"""What a proposer hands to the contest."""

from dataclasses import dataclass

from engine.metadata.model import Evidence

Value = str | int | tuple[str, ...]

LIST_FIELDS = ("authors", "report_numbers", "isbns", "contract_numbers", "keywords")
TEXT_FIELDS = (
    *("title", "subtitle", "date", "publisher", "place", "responsibility", "distribution", "edition", "series"),
    *("authority", "issn", "doi", "abstract", "language", "degree", "program", "institution", "advisor"),
)
FIELDS = ("year", *TEXT_FIELDS, *LIST_FIELDS)
METHODS = (
    *("form", "template", "thesis", "article", "citation", "label", "typography", "heading", "statement", "labeller"),
    *("properties", "link", "title", "agency", "grobid"),
)


@dataclass(frozen=True, slots=True)
class Offer:
    field: str  # an attribute of Metadata; any other name goes to its `other`
    value: Value
    # The proposer's own belief, before validation: about 1 for a value that is plainly printed where it belongs, 1.5
    # for one under its own label, and 2 for one that nothing but failed validation should beat.
    strength: float
    evidence: Evidence
    method: str  # the proposer: one of METHODS
    name: str | None = None  # which of its forms or templates
    companions: tuple["Offer", ...] = ()  # they win or lose with it: a title's subtitle, a year's date

    @property
    def whole(self) -> str:
        """Its value as text; a title with its subtitle."""
        if isinstance(self.value, tuple):
            return "; ".join(self.value)
        return " ".join([str(self.value), *(each.whole for each in self.companions if each.field == "subtitle")])
