"""What a record is drafted from."""

from dataclasses import dataclass, replace
from datetime import date

from catalog_match.entry import Entry
from catalog_match.verdict import Verdict
from engine.metadata.model import Metadata


@dataclass(frozen=True, slots=True)
class Access:
    url: str
    label: str | None = None
    role: str = "file"  # or "part", "contents" (a page that leads to every part) or "landing"


@dataclass(frozen=True, slots=True)
class Part:
    """One division of a publication that comes in several files."""

    label: str  # such as "Appendix B"; empty if it has none
    kind: str = ""  # "volume", "part", "chapter", "appendix", "cover" and so on
    number: int | None = None


@dataclass(frozen=True, slots=True)
class Edition:
    """Another harvested publication that is an edition or a translation of this one."""

    relationship: str  # such as "Revision of"
    id: str
    title: str | None
    edition: str | None
    year: int | None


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
    parts: tuple[Part, ...] = ()  # in reading order
    kind: str | None = None  # by the scope rules, such as "map" or "newsletter"
    catalog_only: bool = False
    record_as: str | None = None  # a person's choice: monograph, multipart, serial, integrating, map or video
    text: str = ""  # of the head file's first and last pages
    link_texts: tuple[str, ...] = ()  # of the links to it
    twin: Entry | None = None  # the record of its version on paper, film or disc
    missing: tuple[str, ...] = ()  # a clause for each part that it lacks
    withdrawn: tuple[str, ...] = ()  # the parts that were harvested, and are no longer online
    supersessions: tuple[str, ...] = ()  # a note for each statement of what it supersedes, or what supersedes it
    editions: tuple[Edition, ...] = ()
    has_other_issues: bool = False
    altered_on: str | None = None  # when a suspicious change at its address was noticed
    is_reviewed: bool = False  # a person has accepted it

    @property
    def is_continuing(self) -> bool:
        return self.record_as in ("serial", "integrating")

    @property
    def is_serial(self) -> bool:
        return self.record_as == "serial"

    @property
    def volumes(self) -> list[Part]:
        """Those of a set. Chapters, and a book that is cut in parts for downloading, make none unless asked to."""
        for kind in {None: ("volume",), "multipart": ("volume", "part", "chapter")}.get(self.record_as, ()):
            # "Volume 2, Chapter 1" and "Volume 2, Chapter 2" are one volume.
            named = (replace(part, label=part.label.partition(",")[0]) for part in self.parts if part.kind == kind)
            if len(found := list(dict.fromkeys(named))) > 1:
                return found
        return []

    @property
    def is_set(self) -> bool:
        return self.record_as == "multipart" or bool(self.volumes)
