"""The template maker in a workspace: proposing, trying and saving, for the pages, the API and the command."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass

from engine.metadata.templates.making.marks import Mark
from engine.metadata.templates.making.proposing import Proposal
from govharvest.errors import GreedyTemplate, WrongCall
from govharvest.pipeline.batch import bench_of
from govharvest.pipeline.progress import Progress
from govharvest.pipeline.reviewing.standing import standing_of
from govharvest.pipeline.templating import own_files
from govharvest.pipeline.templating.drafts import Draft
from govharvest.pipeline.templating.effects import Effects
from govharvest.pipeline.templating.fetching import Heads, accepted_in
from govharvest.pipeline.templating.heads import Head
from govharvest.pipeline.templating.making import MOST_SIMILAR, Company, Maker, open_maker
from govharvest.workspace import specimens
from govharvest.workspace.folder import Workspace

_NEIGHBOURS = 200
_REGRESSION_SET = 500


@dataclass(frozen=True)
class Workshop:
    workspace: Workspace
    maker: Maker
    sample: Head | None
    company: Company

    def propose(self, marks: Sequence[Mark]) -> Proposal:
        if self.sample is None:
            raise WrongCall("Name the publication that the fields are marked on.")
        return self.maker.propose(self.sample, marks, self.company.alike, self.company.others)

    def effects(self, draft: Draft) -> Effects:
        """With no sample, the similar documents are those that the template of its name describes now."""
        company = self.company
        if self.sample is None:
            with self.workspace.database.reading() as connection:
                ids = specimens.described_by(connection, draft.name, MOST_SIMILAR)
                company = Company(Heads(self.workspace, connection).all_of(ids))
        return self.maker.effects(draft, self.sample, company, accepted_in(self.workspace, _REGRESSION_SET))

    def save(self, draft: Draft, replaces: str | None, *, anyway: bool) -> Effects:
        """Raises GreedyTemplate if it would spoil an accepted publication's description, unless `anyway`."""
        own_files.place_for(self.workspace, draft, replaces)
        effects = self.effects(draft)
        if effects.spoiled and not anyway:
            raise Spoiling(effects)
        own_files.write(own_files.place_for(self.workspace, draft, replaces), draft)  # the trial may have taken long
        return effects


class Spoiling(GreedyTemplate):
    def __init__(self, effects: Effects) -> None:
        first, count = effects.spoiled[0].publication, len(effects.spoiled)
        harmed = f"the accepted publication {first}" + (f" and {count - 1:,} more" if count > 1 else "")
        super().__init__(f"The template would spoil {harmed}; require more wording, or save it anyway.")
        self.effects = effects


@contextmanager
def open_workshop(
    workspace: Workspace, publication_id: str | None, progress: Progress, workers: int | None = None
) -> Iterator[Workshop]:
    sample, neighbours = _sample_and_neighbours(workspace, publication_id) if publication_id else (None, [])
    with open_maker(bench_of(workspace, workers), progress) as maker:
        yield Workshop(workspace, maker, sample, maker.company_of(sample, neighbours) if sample else Company(()))


def _sample_and_neighbours(workspace: Workspace, publication_id: str) -> tuple[Head, list[Head]]:
    with workspace.database.reading() as connection:
        heads, standing = Heads(workspace, connection), standing_of(connection, publication_id)
        ids = specimens.neighbours(connection, standing.agency.id, standing.stored, _NEIGHBOURS)
        return heads.required(standing), heads.all_of(ids)
