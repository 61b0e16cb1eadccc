"""A publication with the decision in force on it, as someone is shown it."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from sqlalchemy import Connection

from govharvest.errors import Conflict, NotFound
from govharvest.pipeline.digests import digest
from govharvest.workspace import publications, reviews
from govharvest.workspace.agencies import StoredAgency, all_agencies
from govharvest.workspace.corrections import fields_of
from govharvest.workspace.publications import Publication
from govharvest.workspace.reviews import Review, Seen


@dataclass(frozen=True)
class Standing:
    stored: Publication  # as the machine describes it
    agency: StoredAgency
    former_ids: Sequence[str]
    history: Sequence[Review]

    @cached_property
    def decision(self) -> Review | None:
        return reviews.in_force(self.history)

    @property
    def state(self) -> str:
        return reviews.state_of(self.decision)

    @cached_property
    def publication(self) -> Publication:
        """As people have left it."""
        return reviews.as_reviewed(self.stored, self.decision)

    @property
    def seen(self) -> Seen:
        return Seen.of(self.publication, self.former_ids)

    @property
    def version(self) -> str:
        """It changes with every decision, and whenever a run changes what there is to decide on."""
        shown = self.stored.id, [file.content for file in self.stored.files], fields_of(self.publication.metadata)
        return f"v{self._latest}-{digest(*shown)[:10]}"

    def check_version(self, version: str | None) -> None:
        if version is None or version == self.version:
            return
        title = self.publication.metadata.title or self.stored.id
        if self.history and not version.startswith(f"v{self._latest}-"):
            last = self.history[-1]
            raise Conflict(
                f'{last.made_by} changed "{title}" at {last.made_at:%H:%M} UTC on {last.made_at.date()} and left it '
                f"{last.state}, after it was shown to you; nothing was recorded."
            )
        raise Conflict(
            f'The files or fields of "{title}" have changed since it was shown to you; nothing was recorded.'
        )

    @property
    def _latest(self) -> int:
        return self.history[-1].id if self.history else 0


def standing_of(connection: Connection, publication_id: str) -> Standing:
    """An id that was merged into another gives that other."""
    owner = publications.owner_of(connection, publication_id)
    if (stored := publications.by_id(connection, owner, publication_id)) is None:
        raise NotFound(f"{publication_id[:80]} is no publication of this workspace.")
    agency = next(each for each in all_agencies(connection) if each.id == owner)
    return Standing(stored, agency, publications.aliases(connection, stored.id), reviews.history(connection, stored.id))
