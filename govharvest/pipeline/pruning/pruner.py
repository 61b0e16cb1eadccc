"""Pruning agency by agency, or only working out what that would free."""

from collections.abc import Iterator, Sequence
from contextlib import ExitStack, closing
from dataclasses import dataclass, field

from crawler.archiving.store import Archives, StoreUnavailable, size_of
from crawler.model import HarvestError
from engine.runner import Workers
from govharvest.errors import WorkspaceBusy
from govharvest.pipeline.progress import Progress
from govharvest.pipeline.pruning.leftovers import Leftovers
from govharvest.pipeline.pruning.planning import Step, note_hidden_references, plan_files
from govharvest.pipeline.pruning.replacing import draft_path, replace_file
from govharvest.pipeline.pruning.requisites import keep_requisites
from govharvest.pipeline.working import start_workers
from govharvest.workspace import fleet
from govharvest.workspace.agencies import StoredAgency
from govharvest.workspace.folder import Workspace
from govharvest.workspace.pruning import ages, contents, names, sifting
from govharvest.workspace.pruning.ages import Policy
from govharvest.workspace.pruning.scratch import Scratch
from govharvest.workspace.storage import check_in_place

_BYTES_BETWEEN_SWEEPS = 200_000_000  # a disk that is nearly full has little room for new files beside the old


@dataclass
class Pruned:
    agency: StoredAgency
    is_busy: bool = False
    crawls: list[int] = field(default_factory=list)  # those that were whole until now
    captures: int = 0
    bodies: int = 0
    files: int = 0
    bytes: int = 0
    problems: list[str] = field(default_factory=list)

    def count(self, step: Step, saved: int) -> None:
        self.captures += step.captures
        self.bodies += step.bodies
        self.files += 1
        self.bytes += saved


class Pruner:
    def __init__(self, workspace: Workspace, policy: Policy, progress: Progress, *, acts: bool) -> None:
        self._workspace, self._policy, self._progress, self._acts = workspace, policy, progress, acts
        self.leftovers = Leftovers(workspace)
        self.removed_bytes = 0
        self._has_surveyed = False

    def prune(self, agencies: Sequence[StoredAgency]) -> Iterator[Pruned]:
        workspace = self._workspace
        check_in_place(workspace.archives, workspace.settings.storage, workspace.database)
        with ExitStack() as stack:
            if self._acts:
                refusal = f"A backup or another prune is working on {workspace.root}; try again when it ends."
                stack.enter_context(workspace.locks.holding("archives", refusal))
                draft_path(workspace).unlink(missing_ok=True)
                self._sweep()
            scratch = stack.enter_context(closing(Scratch()))
            workers = stack.enter_context(start_workers(workspace.archives, workspace.settings.reading))
            yield from (self._agency(each, scratch, workers) for each in agencies)

    def _agency(self, agency: StoredAgency, scratch: Scratch, workers: Workers[Archives]) -> Pruned:
        result = Pruned(agency, self._workspace.is_worked_on(agency.id))
        with ExitStack() as stack:
            try:
                if self._acts:
                    stack.enter_context(self._workspace.working_on(agency.id, agency.name))
                    result.is_busy = False
            except WorkspaceBusy:
                result.is_busy = True
            if result.is_busy:
                return result
            steps = self._plan(result, scratch, workers)
            if self._acts:
                self._carry_out(result, steps, scratch)
            else:
                for step in steps:
                    result.count(step, step.dead_bytes)
        return result

    def _plan(self, result: Pruned, scratch: Scratch, workers: Workers[Archives]) -> list[Step]:
        agency_id = result.agency.id
        scratch.begin_agency()
        if self._acts:
            with self._workspace.database.writing() as connection:
                fleet.end_sittings(connection, agency_id)  # of a run that was killed
        with self._workspace.database.reading() as connection:
            if not (series := ages.series_of(connection, agency_id, self._policy)):
                return []
            old = {each for one in series for each in one.old}
            result.crawls = sorted(old - ages.pruned(connection, agency_id))
            scratch.name(names.named_bodies(connection, agency_id if self._has_surveyed else None))
            if not self._has_surveyed:
                note_hidden_references(connection, self._workspace.archives, scratch)
            self._has_surveyed = True
            sifting.sift(connection, agency_id, series, scratch)
            keep_requisites(self._workspace, connection, result.agency, scratch, workers)
            result.captures = len(scratch.spare_in(None))
            return plan_files(connection, agency_id, old, set(sifting.harvests_of(connection, agency_id)), scratch)

    def _carry_out(self, result: Pruned, steps: list[Step], scratch: Scratch) -> None:
        with self._workspace.database.writing() as connection:
            ages.mark_pruned(connection, result.crawls)
            contents.forget(connection, scratch.spare_in(None))  # those for which nothing was stored
        if not steps:
            return
        with self._progress.stage(f"Pruning the WARC files of {result.agency.name}") as update:
            unswept = 0
            for done, step in enumerate(steps):
                update(done, len(steps))
                self._take(step, result, scratch)
                if (unswept := unswept + step.file.end) >= _BYTES_BETWEEN_SWEEPS or step is steps[-1]:
                    self._sweep(result.agency.id)
                    unswept = 0
            update(len(steps), len(steps))

    def _take(self, step: Step, result: Pruned, scratch: Scratch) -> None:
        old_size = size_of(self._workspace.archives, step.file.file) or 0
        try:
            if (new_size := replace_file(self._workspace, step.file, scratch)) is not None:
                result.count(step, old_size - new_size)
        except StoreUnavailable:
            raise
        except HarvestError as error:  # a damaged file is left as it is, for `verify` and a backup
            result.problems.append(str(error))

    def _sweep(self, own_agency: int | None = None) -> None:
        self.removed_bytes += self.leftovers.sweep(own_agency)
