"""Recording a person's merge or split, and bringing the publications into line with it."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from sqlalchemy import Connection

from govharvest.errors import NotFound, WrongCall
from govharvest.pipeline.grouping.editions import statements_of
from govharvest.pipeline.grouping.identity import are_among
from govharvest.pipeline.names import PUBLICATION_ID
from govharvest.pipeline.reviewing.choices import OUT_OF_SCOPE
from govharvest.pipeline.scoping.finding import Finder
from govharvest.workspace import assessments, publications, regroupings, reviews
from govharvest.workspace.addresses import Address
from govharvest.workspace.agencies import StoredAgency
from govharvest.workspace.folder import Workspace
from govharvest.workspace.publications import Publication, PublicationFile
from govharvest.workspace.regroupings import MERGE, ORDER, SPLIT, UNDO, Regrouping, SeenFile
from grouping.divisions import slotted_in


@dataclass(frozen=True, slots=True)
class Maker:
    name: str
    note: str | None


@dataclass(frozen=True, slots=True)
class _Named:
    """What a person has typed: a publication, one file of it, or a file of none."""

    given: str
    publication: Publication | None
    file: PublicationFile | None

    @property
    def files(self) -> tuple[PublicationFile, ...]:
        """All that go with it in a merge."""
        return self.publication.files if self.publication else (self.file,) if self.file else ()


def merge(
    workspace: Workspace, given: Sequence[str], agency: str | None, role: str, maker: Maker
) -> tuple[StoredAgency, Regrouping]:
    """The first is the head. The heads of the others get `role`."""
    with workspace.database.writing() as connection:
        owner, (first, *others) = _look_up(workspace, connection, given, agency)
        for whole in (named.publication for named in (first, *others) if named.publication):
            if (decision := reviews.on(connection, whole.id)) and decision.reason in OUT_OF_SCOPE:
                raise WrongCall(f"{whole.id} has been rejected as out of scope; reopen it, and then it can be merged.")
        head = first.file if first.file else first.files[0]
        files = {head.content: replace(head, role="head")}
        for each in (file for named in (first, *others) for file in named.files):
            files.setdefault(each.content, replace(each, role=role) if each.role == "head" else each)
        if first.publication and first.publication.head.content == head.content:
            if files.keys() == {each.content for each in first.files}:
                raise WrongCall(f"These are all in {first.publication.id} already; name a file or publication to add.")
        elif len(files) < 2:
            raise WrongCall("Name two or more publications or files to merge.")
        return owner, _record(connection, owner, MERGE, maker, [_in_reading_order(list(files.values()), first)])


def _in_reading_order(files: Sequence[PublicationFile], first: _Named) -> list[PublicationFile]:
    """The head comes first, and its publication keeps its order. Chapter 3 goes in before Chapter 4."""
    head, *others = files
    settled = {each.content for each in first.files}
    ordered = [each for each in others if each.content in settled]
    new = [each for each in others if each.content not in settled]
    if {each.label for each in new if each.label} & {each.label for each in ordered}:
        return [head, *ordered, *new]  # another volume, with chapters of its own
    slotted = slotted_in(((each, each.division) for each in ordered), ((each, each.division) for each in new))
    return [head, *(file for file, _ in slotted)]


def split(
    workspace: Workspace, given: Sequence[str], agency: str | None, together: bool, maker: Maker
) -> tuple[StoredAgency, Regrouping]:
    """Take files out of their publication. An id stands for all of its files."""
    with workspace.database.writing() as connection:
        owner, named = _look_up(workspace, connection, given, agency)
        if stray := next((each for each in named if each.publication is None), None):
            raise WrongCall(f"{stray.given} is in no publication, so it cannot be split from one.")
        if len({each.publication.id for each in named if each.publication}) > 1:
            raise WrongCall("These are in different publications already; split one publication at a time.")
        distinct = {file.content: file for file in reversed(named[0].files) if file.role != "copy"}
        wanted = [file.content for each in named for file in ([each.file] if each.file else each.files)]
        taken = [distinct[content] for content in dict.fromkeys(wanted)]
        rest = [file for file in named[0].files if file.role != "copy" and file not in taken]
        if len(distinct) < 2:
            raise WrongCall(f"{named[0].given} is a single file, or copies of one, and those cannot be split.")
        if together and not rest:
            raise WrongCall("That would take out every file together; name only those that do not belong.")
        heads = [replace(file, role="head") for file in taken]
        parts = [replace(file, role="part") if file.role == "head" else file for file in taken[1:]]
        if not _has_chosen_head(connection, owner.id, rest):
            rest = [replace(file, role="part") if file.role == "head" else file for file in rest]
        sets = [[heads[0], *parts]] if together else [[head] for head in heads]
        return owner, _record(connection, owner, SPLIT, maker, [*sets, *filter(None, [rest])])


def order(
    workspace: Workspace, given: Sequence[str], agency: str | None, maker: Maker
) -> tuple[StoredAgency, Regrouping]:
    """Files of one publication. The first becomes its head, and those that are not named follow."""
    with workspace.database.writing() as connection:
        owner, named = _look_up(workspace, connection, given, agency)
        if len({each.publication and each.publication.id for each in named}) > 1 or not named[0].publication:
            raise WrongCall("These are not all in one publication; `groups merge` makes them one.")
        distinct = {file.content: file for file in named[0].files if file.role != "copy"}
        wanted = [*(each.file.content for each in named if each.file), *distinct]
        head, *others = (distinct[content] for content in dict.fromkeys(wanted))
        if [head, *others] == list(distinct.values()):
            raise WrongCall(f"The files of {named[0].publication.id} are in that order already.")
        former_head = "format" if head.role == "format" else "part"
        others = [replace(file, role=former_head) if file.role == "head" else file for file in others]
        return owner, _record(connection, owner, ORDER, maker, [[replace(head, role="head"), *others]])


def _has_chosen_head(connection: Connection, agency_id: int, files: Sequence[PublicationFile]) -> bool:
    """If no one chose it, the rules may yet find a better."""
    decisions = regroupings.in_force(regroupings.of_agency(connection, agency_id))
    chosen = (seen.file for each in decisions for one in each.followed for seen in one if seen.file.role == "head")
    return are_among([file for file in files if file.role == "head"], chosen)


def undo(workspace: Workspace, number: int, maker: Maker) -> tuple[StoredAgency, Regrouping]:
    agencies = workspace.agencies()
    with workspace.database.writing() as connection:
        for owner in agencies:
            for decision in regroupings.in_force(regroupings.of_agency(connection, owner.id)):
                if decision.id == number:
                    undoing = Regrouping(UNDO, decision.followed, maker.name, maker.note, undoes=number)
                    return owner, regroupings.add(connection, owner.id, undoing)
    raise NotFound(f"No merge or split with the number {number} is in force; `groups decisions` lists them.")


def _look_up(
    workspace: Workspace, connection: Connection, given: Sequence[str], agency: str | None
) -> tuple[StoredAgency, list[_Named]]:
    faults = []
    fitting = []
    for owner in workspace.agencies(agency):
        finder = Finder(connection, [owner], workspace.settings)
        named = [_named(connection, finder, owner.id, each.strip()) for each in given]
        if all(named):
            fitting.append((owner, list(filter(None, named))))
        faults.append([each for each, found in zip(given, named, strict=True) if not found])
    if len(fitting) > 1:
        raise WrongCall("Several agencies have these files; say with --agency whose are meant.")
    if fitting:
        return fitting[0]
    if unknown := [each for each in given if all(each in lacking for lacking in faults)]:
        raise NotFound(f"{unknown[0]} is no publication or assessed file of this workspace; `why` tells more.")
    raise WrongCall("These belong to different agencies, and a publication has only one.")


def _named(connection: Connection, finder: Finder, agency_id: int, given: str) -> _Named | None:
    if PUBLICATION_ID.fullmatch(given):
        publication = publications.by_id(connection, agency_id, given)
        if publication and publication.change == "vanished":
            raise WrongCall(f"{given} has vanished from its site, and only files that are there can be regrouped.")
        return _Named(given, publication, None) if publication and publication.listed else None
    address = next((each for each in finder.files(given) if each.rules_say), None)
    if address is None:
        return None
    if publication := publications.holding(connection, agency_id, address.key):
        return _Named(given, publication, next(each for each in publication.files if each.key == address.key))
    return _Named(given, None, _loose_file(connection, address))


def _loose_file(connection: Connection, address: Address) -> PublicationFile:
    assert address.sha256
    member = assessments.member_at(connection, address.agency_id, address.key)
    if member.rejected or member.scope == "special":
        state = "has been rejected" if member.rejected else "is held for a person"
        raise WrongCall(f"{address.url} {state}; `overrule --as part` releases it, and then it can be merged.")
    label = member.division.label if member.division else None
    return PublicationFile(address.key, address.url, address.sha256, member.content, "head", label)


def _record(
    connection: Connection, agency: StoredAgency, action: str, maker: Maker, sets: Sequence[Sequence[PublicationFile]]
) -> Regrouping:
    def seen(file: PublicationFile) -> SeenFile:
        try:
            found = assessments.assessment_of(connection, agency.id, file.key)
        except LookupError:  # a crawl that is running has replaced it
            return SeenFile(file, "", ())
        return SeenFile(file, found.sketch, statements_of(found))

    decision = Regrouping(action, tuple(tuple(map(seen, files)) for files in sets), maker.name, maker.note)
    return regroupings.add(connection, agency.id, decision)
