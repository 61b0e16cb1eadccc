"""The template maker: a proposal from marks, and what a draft would do to a workspace's descriptions."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import chain
from typing import TypeVar

from engine.metadata.similarity.clustering import ALIKE
from engine.metadata.similarity.measures import likeness
from engine.metadata.templates.making.marks import Mark
from engine.metadata.templates.making.proposing import Proposal
from engine.runner import Failure, Workers
from govharvest.errors import BadInput
from govharvest.pipeline.batch import Bench
from govharvest.pipeline.examining import LocalFile, Tools
from govharvest.pipeline.labelled import Labelled
from govharvest.pipeline.progress import Progress
from govharvest.pipeline.templating import drafts
from govharvest.pipeline.templating.drafts import Draft, Marking, Trying
from govharvest.pipeline.templating.effects import Effect, Effects, effect_on
from govharvest.pipeline.templating.heads import Head, read_either
from govharvest.pipeline.working import start_workers

Task = TypeVar("Task")
Result = TypeVar("Result")
MOST_SIMILAR = 20
_MOST_OTHERS = 40


@dataclass(frozen=True)
class Company:
    """The documents around a sample, each list with the most alike first."""

    alike: Sequence[Head]
    others: Sequence[Head] = ()


@dataclass(frozen=True)
class Maker:
    workers: Workers[Tools]
    progress: Progress

    def company_of(self, sample: LocalFile | Head, neighbours: Sequence[Head]) -> Company:
        if not neighbours:
            return Company(())
        own = self._one(drafts.look_at, sample, "The sample cannot be read")
        scores = {each: likeness(own, look) for each, look in self._each("Comparing", drafts.look_at, neighbours)}
        ranked = sorted(scores, key=lambda each: (-scores[each], each.url))
        alike = [each for each in ranked if scores[each] >= ALIKE]
        return Company(alike[:MOST_SIMILAR], ranked[len(alike) :][:_MOST_OTHERS])

    def propose(
        self, sample: LocalFile | Head, marks: Sequence[Mark], alike: Sequence[LocalFile | Head], others: Sequence[Head]
    ) -> Proposal:
        """Raises BadInput."""
        document = self._one(read_either, sample, "The sample cannot be read")
        groups = (tuple(read for _, read in self._each("Reading", read_either, group)) for group in (alike, others))
        with self.progress.stage("Finding rules"):
            return self._one(drafts.propose_from, Marking(document, tuple(marks), *groups), "No template was made")

    def check(self, draft: Draft) -> None:
        """Raises BadInput."""
        if fault := self._one(drafts.fault_of, draft, "The template cannot be used"):
            raise BadInput(fault)

    def effects(self, draft: Draft, sample: Head | None, company: Company, accepted: Sequence[Labelled]) -> Effects:
        self.check(draft)
        labels = {each.head: each for each in accepted if each.head}
        shown = [*filter(None, [sample]), *company.alike]
        tasks = [Trying(draft, each, each in shown) for each in dict.fromkeys(chain(shown, company.others, labels))]
        found: dict[Head, Effect] = {
            task.head: effect_on(task.head, outcome, labels.get(task.head))
            for task, outcome in self._each("Trying the template", drafts.try_draft, tasks)
        }

        def among(heads: Sequence[Head]) -> list[Effect]:
            return [found[each] for each in heads if each in found]

        strangers = [each for each in among(company.others) if each.outcome.tried.fits]
        return Effects(found.get(sample) if sample else None, among(company.alike), strangers, among(list(labels)))

    def _one(self, work: Callable[[Tools, Task], Result], task: Task, otherwise: str) -> Result:
        if isinstance(result := self.workers.call(work, task), Failure):
            raise BadInput(f"{otherwise}: {result.reason}.")
        return result

    def _each(
        self, stage: str, work: Callable[[Tools, Task], Result], tasks: Sequence[Task]
    ) -> list[tuple[Task, Result]]:
        """Without those that failed."""
        done: list[tuple[Task, Result]] = []
        if not tasks:
            return done
        with self.progress.stage(stage) as update:
            for count, (task, result) in enumerate(self.workers.map(work, tasks), 1):
                if isinstance(result, Failure):
                    self.progress.note(f"A document is left out: {result.reason}.")
                else:
                    done.append((task, result))
                update(count, len(tasks))
        return done


@contextmanager
def open_maker(bench: Bench[Tools], progress: Progress) -> Iterator[Maker]:
    with start_workers(bench.tools, bench.settings.reading) as workers:
        yield Maker(workers, progress)
