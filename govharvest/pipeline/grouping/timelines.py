"""A family's stored files in order, and the steps between them. Nothing is parsed for this."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Literal

from govharvest.errors import NotFound
from govharvest.workspace import families, publications
from govharvest.workspace.agencies import StoredAgency
from govharvest.workspace.families import Sighting
from govharvest.workspace.folder import Workspace
from govharvest.workspace.lineages import Transition
from govharvest.workspace.publications import Publication

# A version's head; another of its files; a file that was overwritten; what overwrote one, and is no publication.
Role = Literal["version", "part", "earlier copy", "replacement"]


@dataclass(frozen=True, slots=True)
class Copy:
    number: int  # from 1
    role: Role
    url: str
    sha256: str
    member: Publication  # the version that it is, or in whose past it lies
    seen: Sighting | None


@dataclass(frozen=True, slots=True)
class Leg:
    earlier: Copy
    later: Copy
    transition: Transition | None  # None between neighbours that a run does not test

    @property
    def why_untested(self) -> str | None:
        if self.transition:
            return self.transition.problem or ("its files could not be read yet" if self.transition.is_due else None)
        if self.earlier.member.has_parts or self.later.member.has_parts:
            return "a version is in several files"
        return "neither states that it is the later"


@dataclass(frozen=True, slots=True)
class Timeline:
    agency: StoredAgency
    members: Sequence[Publication]
    copies: Sequence[Copy]
    legs: Sequence[Leg]

    @property
    def id(self) -> str:
        return self.members[0].id

    def copy_with(self, sha256: str) -> Copy:
        if found := next((each for each in self.copies if each.sha256 == sha256), None):
            return found
        raise NotFound(f"The family {self.id} has no file with the SHA-256 {sha256}.")


def timeline_of(workspace: Workspace, given: str) -> Timeline:
    """`given` is the id of any member, or one that was merged into it."""
    with workspace.database.reading() as connection:
        agency_id = publications.owner_of(connection, given)
        if not agency_id or (member := publications.by_id(connection, agency_id, given)) is None:
            raise NotFound(f"There is no publication {given} in this workspace.")
        members = families.family_of(connection, member)
        heads = {each.head.sha256 for each in members}
        files = [(each, sha256, url) for each in members for sha256, url in _files(each, heads).items()]
        copies = [
            Copy(number, _role(each, sha256), url, sha256, each, families.sighting(connection, agency_id, sha256))
            for number, (each, sha256, url) in enumerate(files, 1)
        ]
    (agency,) = (each for each in workspace.agencies() if each.id == agency_id)
    legs = sorted(_legs(members, copies), key=lambda each: (each.later.number, each.earlier.number))
    return Timeline(agency, members, copies, legs)


def _files(member: Publication, heads: set[str]) -> dict[str, str]:
    """The address of each by its hash, the earliest first. Another member's head has its place with that member."""
    found: dict[str, str] = {}
    for each in member.lineage.transitions:
        found |= {each.earlier_sha256: each.earlier_url, each.sha256: each.url}
    found[member.head.sha256] = member.head.url
    return {sha256: url for sha256, url in found.items() if sha256 == member.head.sha256 or sha256 not in heads}


def _role(member: Publication, sha256: str) -> Role:
    own, steps = {each.sha256 for each in member.files}, member.lineage.transitions
    if sha256 in own:
        return "version" if sha256 == member.head.sha256 else "part"
    has_replaced = any(each.sha256 == sha256 and each.earlier_sha256 in own for each in steps)
    return "replacement" if has_replaced and all(each.earlier_sha256 != sha256 for each in steps) else "earlier copy"


def _legs(members: Sequence[Publication], copies: Sequence[Copy]) -> Iterator[Leg]:
    anywhere = {each.sha256: each for each in copies}
    for member in members:
        holding = anywhere | {each.sha256: each for each in copies if each.member is member}
        yield from (Leg(holding[one.earlier_sha256], holding[one.sha256], one) for one in member.lineage.transitions)
    for earlier, later in pairwise(each for each in copies if each.role == "version"):
        if all(each.earlier_sha256 != earlier.sha256 for each in later.member.lineage.transitions):
            yield Leg(earlier, later, None)
