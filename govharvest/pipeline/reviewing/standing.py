"""A publication with the decision in force on it, as someone is shown it."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import cached_property

from sqlalchemy import Connection, select

from govharvest.errors import Conflict, NotFound
from govharvest.pipeline.digests import digest
from govharvest.workspace import publications, reviews, schema
from govharvest.workspace.agencies import StoredAgency, all_agencies
from govharvest.workspace.corrections import fields_of
from govharvest.workspace.publications import Publication
from govharvest.workspace.reviews import Review, Seen

_MATCHED = "m"  # ends the version of one that the catalog has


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
        return f"v{self._latest}-{digest(*shown)[:10]}{_MATCHED * self.stored.verdict.is_catalogued}"

    def change_since(self, version: str) -> str | None:
        """In a sentence with no stop. The verdict does not count, since the stored one may lag behind the catalog."""
        if version.removesuffix(_MATCHED) == self.version.removesuffix(_MATCHED):
            return None
        title = self.publication.metadata.title or self.stored.id
        if not self.history or version.startswith(f"v{self._latest}-"):
            return f'The files or fields of "{title}" have changed since it was shown to you'
        last = self.history[-1]
        when = f"at {last.made_at:%H:%M} UTC on {last.made_at.date()}"
        return f'{last.made_by} changed "{title}" {when}, after it was shown to you, and left it {last.state}'

    def check_version(self, version: str | None) -> None:
        if version is not None and (change := self.change_since(version)):
            raise Conflict(f"{change}; nothing was recorded.")

    def check_match_was_seen(self, version: str | None) -> None:
        """Before an acceptance, which would overrule the match."""
        verdict = self.stored.verdict
        if version is not None and verdict.is_catalogued and not version.endswith(_MATCHED):
            raise Conflict(
                f'"{self.publication.metadata.title or self.stored.id}" has been matched to record '
                f"{', '.join(verdict.records)} since it was shown to you; nothing was recorded, so open it and compare."
            )

    @property
    def _latest(self) -> int:
        return self.history[-1].id if self.history else 0


def standing_of(connection: Connection, publication_id: str) -> Standing:
    """An id that was merged into another gives that other."""
    present = select(reviews.PRESENT_ID).where(schema.publication.c.id == publication_id)
    if not (found := standings_of(connection, connection.execute(present).scalars().all())):
        raise NotFound(f"{publication_id[:80]} is no publication of this workspace.")
    return found[0]


def standings_of(connection: Connection, ids: Collection[str]) -> list[Standing]:
    """Of a few hundred at a time. Here an id that was merged into another stands for itself."""
    table, agencies = schema.publication.c, {each.id: each for each in all_agencies(connection)}
    known = table.id.in_(ids) | table.merged_into.in_(ids)
    owners, former_ids, histories = {}, defaultdict(list), defaultdict(list)
    for each_id, agency_id, whole in connection.execute(
        select(table.id, table.agency_id, table.merged_into).where(known).order_by(table.id)
    ):
        owners[each_id] = agencies[agency_id]
        former_ids[whole].append(each_id)
    for decision in reviews.selected(connection, known):
        histories[decision.present_id].append(decision)
    found = publications.selected(connection, table.id.in_(ids))
    return [Standing(each, owners[each.id], sorted(former_ids[each.id]), histories[each.id]) for each in found]
