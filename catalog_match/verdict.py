"""What the catalogs say of a publication. It is stored with the publication, so a new field needs a default."""

from dataclasses import dataclass, field

SURE_VERDICTS = ("online", "serial", "tangible")  # the best first


@dataclass(frozen=True, slots=True)
class TangibleVersion:
    """A catalogued version on paper, film or disc, as a candidate's 776 cites it."""

    carrier: str  # "Print", "Microfiche", "Microfilm", "Microform" or "Disc"
    title: str
    oclc_number: str | None = None


@dataclass(frozen=True, slots=True)
class Finding:
    """One key that both sides have."""

    key: str
    agrees: bool
    ours: str = ""
    theirs: str = ""


@dataclass(frozen=True, slots=True)
class Compared:
    """A record that the publication was set beside."""

    record: str
    catalog: str
    title: str
    kind: str  # such as "online monograph"
    findings: tuple[Finding, ...]


@dataclass(frozen=True, slots=True)
class Verdict:
    verdict: str  # online, serial, tangible, possible, unreported or unchecked
    records: tuple[str, ...] = ()  # control numbers of the records that describe this edition
    near: tuple[str, ...] = ()  # 001 of its neighbours, nearest first
    reasons: tuple[str, ...] = ()
    versions: tuple[TangibleVersion, ...] = ()  # for the verdict "tangible"
    catalog: str | None = None  # the name of the one that all the above comes from
    by_catalog: dict[str, str] = field(default_factory=dict)  # each catalog's own verdict
    proof: str | None = None  # of a match: "content", "address", "number" or "title"
    evidence: tuple[Compared, ...] = ()  # for `records`, then for `near`
    likely: tuple[str, ...] = ()  # those of `near` that may be of this very edition
    consulted: tuple[str, ...] = ()  # the URLs at which a catalogued copy was looked for

    @property
    def is_catalogued(self) -> bool:
        return self.verdict in ("online", "serial")
