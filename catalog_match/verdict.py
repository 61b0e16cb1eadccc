"""What the catalog says of a publication."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class TangibleVersion:
    """A catalogued version on paper, film or disc, as a candidate's 776 cites it."""

    carrier: str  # "Print", "Microfiche", "Microfilm", "Microform" or "Disc"
    title: str
    oclc_number: str | None = None


@dataclass(frozen=True, slots=True)
class Verdict:
    verdict: str  # online, serial, tangible, possible, unreported or unchecked
    records: tuple[str, ...] = ()  # control numbers of the records that describe this edition
    near: tuple[str, ...] = ()  # 001 of its neighbours, nearest first
    reasons: tuple[str, ...] = ()
    versions: tuple[TangibleVersion, ...] = ()  # for the verdict "tangible"
