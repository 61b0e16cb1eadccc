"""Labelled documents as learning sees them, and the folds that they are dealt into."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from scope_rules.decision import ACCEPTED
from scope_rules.measuring.figures import Answer
from scope_rules.ruleset import RuleSet

FOLDS = 5
Wording = tuple[str, str]  # a field, and some words in it


@dataclass(frozen=True, slots=True)
class Lesson:
    label: str
    borderline: bool
    group: str  # documents of one group are alike, so none is ever tested on what another taught
    fired: frozenset[str]
    phrases: frozenset[Wording]
    all_seen: bool = True

    @property
    def is_publication(self) -> bool:
        return self.label in ACCEPTED

    def answer(self, rules: RuleSet, also_fired: frozenset[str] = frozenset()) -> Answer:
        outcome = rules.weigh(self.fired | also_fired)
        return Answer(self.label, outcome.scope, outcome.sure and self.all_seen, outcome.score, self.borderline)


def folds_of(lessons: Sequence[Lesson]) -> dict[str, int]:
    """Each group's fold. The largest groups are dealt first, each to the emptiest."""
    sizes, fold_of = [0] * FOLDS, {}
    for group, size in sorted(Counter(each.group for each in lessons).items(), key=lambda item: (-item[1], item[0])):
        fold_of[group] = sizes.index(min(sizes))
        sizes[fold_of[group]] += size
    return fold_of
