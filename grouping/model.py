"""What grouping is told about each file, and what it gives back."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

from grouping.divisions import Address, Division, in_address
from grouping.traits import Traits, folded

# Stored publications keep their reasons, and their contents page is known by these words.
LISTS_THEM = "lists them as divisions of one work"
LIKE_A_BOOK = "pages in one folder lead to one another like a book's"
ABSENT = "absent"  # the scope of a file that is linked to, and that the harvest lacks


@dataclass(frozen=True, slots=True, eq=False)
class Member:
    key: str  # the canonical address
    url: str
    sha256: str
    format: str
    scope: str
    traits: Traits
    title: str | None = None
    year: int | None = None
    report_numbers: tuple[str, ...] = ()
    sketch: str = ""
    rejected: bool = False  # by a person or a veto, so no group may rescue it
    authors: tuple[str, ...] = ()
    issued: str | None = None
    language: str | None = None
    address: Address = field(init=False)

    def __post_init__(self) -> None:
        object.__setattr__(self, "address", in_address(self.key))

    @property
    def content(self) -> str:
        """Equal for files that say the same."""
        return self.traits.text_digest or self.sha256

    @property
    def marks(self) -> tuple[str, str]:
        return self.sha256, self.content

    @property
    def names(self) -> set[str]:
        return {folded(name) for name in (self.title, *self.report_numbers) if name}

    @property
    def division(self) -> Division | None:
        """By its name, or else by its own first page."""
        return self.address.division or self.traits.division

    @property
    def accepted(self) -> bool:
        return self.scope in ("in", "part")

    @property
    def reads_as_part(self) -> bool:
        return self.scope == "part" or self.traits.division is not None

    @property
    def is_web_page(self) -> bool:
        return self.format == "html"


Divisions = dict[Member, Division | None]


def repeated_labels(divisions: Divisions) -> int:
    """How many come a second time in one format, of those that a work has only one of."""
    places = [(member.format, each.place) for member, each in divisions.items() if each and each.place]
    return len(places) - len(set(places))


@dataclass(frozen=True, slots=True)
class Reference:
    """A link on a web page."""

    key: str  # where it leads, after redirects
    text: str = ""
    rel: str = ""
    navigation: bool = False
    around: str = ""  # the text of the list item or row that holds it


References = Callable[[Member], Sequence[Reference]]


@dataclass(frozen=True, slots=True)
class Target:
    """A Reference, with the file that it leads to."""

    member: Member
    link: Reference


@dataclass(frozen=True, slots=True)
class Proposal:
    """A finder's proposal that these files are one publication."""

    found_by: str
    divisions: Divisions  # in reading order, as far as the finder knows it; absent files too
    reason: str
    head: Member | None = None
    contents_page: Member | None = None  # the head, should none of the files be fit for it
    link_texts: tuple[str, ...] = ()
    stem: str = ""  # what their names have in common


@dataclass(frozen=True, slots=True)
class Fired:
    rule: str
    weight: float
    text: str
    found: str
    veto: bool


@dataclass(frozen=True, slots=True)
class Evidence:
    """What the rules made of a Proposal. It is stored, so a new field needs a default."""

    found_by: str
    reason: str
    total: float
    rules: tuple[Fired, ...]


@dataclass(frozen=True, slots=True)
class Missing:
    """A part that a publication should have. It is stored, so a new field needs a default."""

    label: str
    url: str | None  # None where only a gap in the numbering tells of it
    cause: str = "not found"
    sha256: str | None = None  # of the copy that an earlier harvest got

    @property
    def sentence(self) -> str:
        return f"{self.label} is {self.cause}"


@dataclass(frozen=True, slots=True)
class Placed:
    member: Member
    role: str  # "head", "part", "format" (the same work in another format) or "copy" (at another address)
    label: str | None = None


@dataclass(frozen=True, slots=True, eq=False)
class Bundle:
    """Files that a person has put together, and apart from those of every other Bundle."""

    files: tuple[Placed, ...]
    reason: str
    is_ordered: bool = False  # their order is the person's too


@dataclass(frozen=True, slots=True)
class Group:
    files: tuple[Placed, ...]  # the head first
    landing_page: Member | None
    reasons: tuple[str, ...]
    evidence: tuple[Evidence, ...] = ()
    missing: tuple[Missing, ...] = ()
    in_other_languages: tuple[str, ...] = ()  # the keys of the files that are offered beside it as translations
    running_title: str | None = None  # where the head is only the first chapter
    by_hand: bool = False  # a person's merge or split has shaped it
    is_ordered_by_hand: bool = False

    @property
    def head(self) -> Member:
        return self.files[0].member
