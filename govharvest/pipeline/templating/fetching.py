"""A workspace's publications as samples for templates, and its accepted ones as a labelled set."""

from collections.abc import Iterator, Sequence
from itertools import islice

from sqlalchemy import Connection

from engine.runner import Failure
from govharvest.errors import BadInput
from govharvest.pipeline.contexts import stored_context
from govharvest.pipeline.inputs import Input
from govharvest.pipeline.labelled import Labelled
from govharvest.pipeline.reviewing.standing import Standing, standings_of
from govharvest.pipeline.templating.heads import Head
from govharvest.workspace import addresses, specimens
from govharvest.workspace.corrections import fields_of
from govharvest.workspace.folder import Workspace
from govharvest.workspace.links import Links
from govharvest.workspace.payloads import payload_of, reading_of
from govharvest.workspace.reviews import has_same_files

MOST_ACCEPTED = 2000
_AT_A_TIME = 200


class Heads:
    def __init__(self, workspace: Workspace, connection: Connection) -> None:
        self._settings, self._connection = workspace.settings, connection
        self._links: dict[int, Links] = {}

    def of(self, standing: Standing) -> Head | None:
        """None where there is no reading."""
        agency, head, connection = standing.agency, standing.stored.head, self._connection
        packed = reading_of(connection, payload_of(connection, head.sha256))
        if isinstance(packed, Failure) or (address := addresses.find(connection, agency.id, head.key)) is None:
            return None
        if agency.id not in self._links:
            self._links[agency.id] = Links(connection, agency.id)
        identity = self._settings.identify(agency.name) if agency.named else None
        context = stored_context(connection, self._links[agency.id], address, identity)
        return Head(standing.stored.id, head.url, head.sha256, packed, context)

    def required(self, standing: Standing) -> Head:
        if (head := self.of(standing)) is None:
            raise BadInput(f"The first file of {standing.stored.id} has not been read, so it cannot be a sample.")
        return head

    def all_of(self, ids: Sequence[str]) -> list[Head]:
        return list(filter(None, map(self.of, self._standings(ids))))

    def accepted(self, most: int) -> list[Labelled]:
        """The latest, with their fields as people left them."""
        sound = filter(_describes_its_head, self._standings(specimens.ever_accepted(self._connection)))
        return list(islice((_labelled(each, head) for each in sound if (head := self.of(each))), most))

    def _standings(self, ids: Sequence[str]) -> Iterator[Standing]:
        for start in range(0, len(ids), _AT_A_TIME):
            yield from standings_of(self._connection, ids[start : start + _AT_A_TIME])


def accepted_in(workspace: Workspace, most: int = MOST_ACCEPTED) -> list[Labelled]:
    with workspace.database.reading() as connection:
        return Heads(workspace, connection).accepted(most)


def _describes_its_head(standing: Standing) -> bool:
    """A serial's record is not of the issue that stands for it, and nobody has seen a file that changed since."""
    decision = standing.decision
    if decision is None or decision.state != "accepted" or decision.record_as == "serial":
        return False
    return standing.stored.listed and has_same_files(standing.stored, decision.seen)


def _labelled(standing: Standing, head: Head) -> Labelled:
    """An empty field is judged only if a person emptied it. The documents of one folder count as one source."""
    metadata, corrections = standing.publication.metadata, standing.decision.corrections if standing.decision else {}
    keys = frozenset(name for name, value in fields_of(metadata).items() if value or name in corrections)
    return Labelled(Input({"file": head.url}), metadata, keys, source=head.url.rpartition("/")[0], head=head)
