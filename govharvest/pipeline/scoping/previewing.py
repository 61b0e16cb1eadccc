"""What a draft of the rules would do, and what learning would make of it. Nothing is saved."""

import tomllib
from collections.abc import Iterator
from contextlib import AbstractContextManager
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING

from engine.errors import FaultyFile
from govharvest.pipeline.progress import Progress
from govharvest.pipeline.run import equip
from govharvest.pipeline.scoping.comparing import Comparison, Flip
from govharvest.pipeline.scoping.drafts import Draft, rules_with
from govharvest.pipeline.scoping.editing import merged
from govharvest.pipeline.scoping.examiner import Examiner, examining
from govharvest.pipeline.scoping.testing import learn_rules, try_rules
from govharvest.workspace import labels
from govharvest.workspace.folder import Workspace
from scope_rules.decision import agree
from scope_rules.loading import load_rules
from scope_rules.measuring.regression import Report
from scope_rules.ruleset import RuleSet
from scope_rules.slips import slips_in

if TYPE_CHECKING:
    from scope_rules.learning.course import Learned

MOST_LISTED = 100


@dataclass
class Flips:
    """All are counted, and the first are kept."""

    count: int = 0
    first: list[Flip] = field(default_factory=list)


@dataclass
class Preview:
    compared: int = 0
    failed: int = 0
    labelled: int = 0
    slips: list[str] = field(default_factory=list)
    turns: dict[tuple[str, str], Flips] = field(default_factory=dict)  # by the old outcome and the new
    fixed: Flips = field(default_factory=Flips)
    regressed: Flips = field(default_factory=Flips)


def preview(workspace: Workspace, draft: Draft, progress: Progress, most: int = MOST_LISTED) -> Preview:
    """Against the rules in force, or what the last run decided if those are faulty."""
    rules = rules_with(workspace, draft)
    with workspace.database.reading() as connection:
        found = Preview(labelled=len(labels.in_force(connection)), slips=list(slips_in(rules)))
    with (
        _examining(workspace, rules, progress, _in_force(workspace)) as examiner,
        progress.stage("Comparing") as update,
    ):
        comparison = Comparison(examiner, workspace.agencies(), labelled_too=True, on_count=lambda n: update(n, None))
        for flip in comparison:
            for flips in _places_of(flip, found):
                flips.count += 1
                if len(flips.first) < most:
                    flips.first.append(flip)
    return replace(found, compared=comparison.compared, failed=comparison.failed)


def _places_of(flip: Flip, found: Preview) -> Iterator[Flips]:
    yield found.turns.setdefault((flip.old.scope, flip.new.scope), Flips())
    if flip.label and (is_right := agree(flip.new.scope, flip.label)) != agree(flip.old.scope, flip.label):
        yield found.fixed if is_right else found.regressed


def learn_into(workspace: Workspace, draft: Draft, progress: Progress) -> tuple[Draft, "Learned"]:
    """What `rules learn` would propose with the draft in force, written into it."""
    from scope_rules.learning.writing import rule_file

    with _examining(workspace, rules_with(workspace, draft), progress) as examiner:
        learned, _ = learn_rules(examiner, phrases=True, afresh=False)
    return merged(draft, tomllib.loads(rule_file(learned))), learned


def measure_rules(workspace: Workspace, progress: Progress) -> Report:
    """The rules in force, on the regression set."""
    with _examining(workspace, load_rules(workspace.rule_files), progress) as examiner:
        return try_rules(examiner)[0]


def _examining(
    workspace: Workspace, rules: RuleSet, progress: Progress, former: RuleSet | None = None
) -> AbstractContextManager[Examiner]:
    return examining(workspace, replace(equip(workspace, ()), rules=rules, former_rules=former), progress)


def _in_force(workspace: Workspace) -> RuleSet | None:
    try:
        return load_rules(workspace.rule_files)
    except FaultyFile:
        return None
