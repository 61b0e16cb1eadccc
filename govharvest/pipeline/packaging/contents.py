"""What goes into one publication's package."""

from dataclasses import dataclass, field, replace

from crawler.offline.linking import Reference, Use
from govharvest.pipeline.packaging.jobs import PAGE, SHEET, Job, Kind
from govharvest.workspace.fetched import Fetched

REQUISITE, WITHDRAWN = "requisite", "withdrawn"
ORIGINALS, BROWSE = "originals", "browse"
# A browser shows these, or offers to save them, and neither runs nor loads anything for them.
_SHOWN_IN_A_FRAME = {"pdf", "png", "gif", "jpg", "webp", "txt", "mp3", "mp4", "webm", "ogg", "wav"}
_ACTIVE = {"svg", "svgz", "xml", "xsl", "xslt", "rdf", "rss", "atom"}


@dataclass(eq=False)
class Member:
    """A file of the publication, or a requisite."""

    fetched: Fetched
    role: str
    label: str | None = None
    use: Use = Use.LINK  # for a requisite, what it was first asked for as
    root: str | None = None
    frames_deep: int = 0
    same_as: "Member | None" = None  # for a copy: what its links lead to instead
    kind: Kind = field(default_factory=lambda: Kind("bin"))
    leads_to: dict[Reference, "Member"] = field(default_factory=dict)
    original: str | None = None  # this and the next are paths under the payload's folder
    browse: str | None = None
    problem: str | None = None  # why it has no browsing copy

    @property
    def is_page(self) -> bool:
        return self.kind.ending == PAGE

    @property
    def is_error_page(self) -> bool:
        """It came in place of a picture or the like."""
        return self.is_page and self.use not in (Use.LINK, Use.FRAME)

    @property
    def is_rewritten(self) -> bool:
        return self.same_as is None and (self.is_page or (self.use is Use.STYLE and self.kind.ending == SHEET))

    @property
    def shown(self) -> str | None:
        """What a reader should open."""
        return self.same_as.shown if self.same_as else self.browse or self.original

    def objection(self, use: Use) -> str | None:
        """Why a browsing copy must not use it in this way: an original could run scripts, or load from the web."""
        if self.is_error_page or (self.is_page and use not in (Use.LINK, Use.FRAME)):
            return "its address gave a web page"
        if use is Use.STYLE:
            return None if self.is_rewritten else "it is no style sheet"
        if use is Use.FRAME:
            is_safe = self.is_page or self.kind.ending in (*_SHOWN_IN_A_FRAME, "svg")
            return None if is_safe else "it is among the originals, but cannot be shown inside a page"
        return "it could run scripts" if use is Use.LINK and self.kind.ending in _ACTIVE else None

    def job(self) -> Job:
        fetched = replace(self.fetched, charset=self.kind.charset or self.fetched.charset)
        paths = {
            reference: path.removeprefix(f"{BROWSE}/") if path.startswith(BROWSE) else f"../{path}"
            for reference, target in self.leads_to.items()
            if (path := target.shown)
        }
        return Job(fetched, self.use is Use.STYLE and not self.is_page, self.root, paths)


@dataclass(frozen=True, slots=True)
class Lack:
    """A requisite that the package does not hold, or cannot use."""

    url: str
    use: Use
    reason: str
    needed_by: list[str]


@dataclass
class Contents:
    members: list[Member]  # the publication's files in order, then the requisites
    lacking: list[Lack]
