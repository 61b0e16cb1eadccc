"""Two rule sets on all that a workspace has read: which documents flip."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from engine.runner import Failure
from govharvest.errors import WrongCall
from govharvest.pipeline.examining import Equipment
from govharvest.pipeline.judging import judge_cases
from govharvest.pipeline.run import equip
from govharvest.pipeline.scoping.examiner import Examiner
from govharvest.workspace import assessments, labels, subjects
from govharvest.workspace.agencies import StoredAgency
from govharvest.workspace.folder import Workspace
from govharvest.workspace.results import Case, Judged
from scope_rules.decision import Decision
from scope_rules.loading import load_rules
from scope_rules.subject import Subject

CURRENT, SHIPPED, APPLIED = _NAMED = "current", "shipped", "applied"


@dataclass(frozen=True, slots=True)
class Flip:
    url: str
    agency: str | None
    old: Decision
    new: Decision
    label: str | None
    title: str | None
    file_id: int | None  # None for a labelled document that is not among the harvested
    overruled: bool  # a person has decided on it, so its outcome stays


@dataclass(frozen=True, slots=True)
class _Met:
    url: str
    agency: str | None
    subject: bytes
    example_id: int
    file_id: int | None = None


def equip_both(workspace: Workspace, old: str, new: str) -> Equipment:
    """With no former rules if the old side is what the last run decided."""
    if new == APPLIED:
        raise WrongCall(f"'{APPLIED}' stands for the decisions of the last run, so it can only be the old side.")
    former = None if old == APPLIED else load_rules(rule_files_of(old, new, workspace.rule_files))
    return replace(equip(workspace, rule_files_of(new, old, workspace.rule_files)), former_rules=former)


def rule_files_of(side: str, other: str, in_use: Sequence[Path]) -> list[Path]:
    """A file is read after those in use. If the other side is one of those, it takes the place of that one."""
    if side in (CURRENT, SHIPPED):
        return list(in_use) if side == CURRENT else []
    resolved = [path.resolve() for path in in_use]
    if Path(side).resolve() in resolved:
        rival = None if other in (*_NAMED, side) else Path(other).resolve()
        return [path for path in in_use if path.resolve() != rival]
    if other not in _NAMED and Path(other).resolve() in resolved:
        return [Path(side) if path.resolve() == Path(other).resolve() else path for path in in_use]
    return [*in_use, Path(side)]


class Comparison:
    """Iterating gives the flips as they are found, and counts. Nothing but a full text that was read is stored."""

    def __init__(
        self,
        examiner: Examiner,
        agencies: Sequence[StoredAgency],
        *,
        labelled_too: bool,
        on_count: Callable[[int], None] = lambda _: None,
    ) -> None:
        self._on_count = on_count
        self._examiner, self._agencies, self._labelled_too = examiner, agencies, labelled_too
        self.compared = self.failed = 0
        with examiner.workspace.database.reading() as connection:
            if without := sum(subjects.count_without(connection, agency.id) for agency in agencies):
                raise WrongCall(
                    f"{without:,} files were assessed by an earlier version of govharvest; give `run --no-fetch` once, "
                    "and then this command."
                )
            self._labels, self._marks = labels.in_force(connection), labels.marks(connection)

    def __iter__(self) -> Iterator[Flip]:
        examiner, unmet = self._examiner, set(self._labels)
        for agency in self._agencies:
            cases = subjects.cases(examiner.workspace.database, agency.id)
            for case, result in judge_cases(examiner.workers, examiner.equipment, cases):
                unmet.discard(example_id := self._marks.get(case.content.sha256, 0))
                if isinstance(result, Judged) and result.subject:
                    with examiner.workspace.database.writing() as connection:
                        subjects.renew(connection, case, result.subject)
                met = _Met(case.url, agency.real_name, case.subject, example_id, case.id)
                yield from self._flip(met, self._with_former(case, result))
        if not (self._labelled_too and examiner.equipment.former_rules):
            return
        for example, subject, result in examiner.judge(unmet):
            owner = example.context.agency
            yield from self._flip(_Met(example.url, owner.name if owner else None, subject, example.id), result)

    def _with_former(self, case: Case, result: Judged | Failure) -> Judged | Failure:
        if isinstance(result, Failure) or result.former or result.decision.scope == case.scope:
            return result
        with self._examiner.workspace.database.reading() as connection:
            return replace(result, former=assessments.decision_on(connection, case.id))

    def _flip(self, met: _Met, result: Judged | Failure) -> Iterator[Flip]:
        if isinstance(result, Failure):
            self.failed += 1
            self._examiner.progress.note(f"{met.url} could not be compared: {result.reason}.")
            return
        self.compared += 1
        self._on_count(self.compared)
        if result.former and result.former.scope != result.decision.scope:
            label = self._labels.get(met.example_id)
            scope, overruled = (label.scope, label.origin != labels.IMPORTED) if label else (None, False)
            title = Subject.unpacked(met.subject).text("title").partition("\n")[0] or None
            yield Flip(met.url, met.agency, result.former, result.decision, scope, title, met.file_id, overruled)
