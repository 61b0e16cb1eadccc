"""The whole of learning, and the cross-validation that tells whether it gained anything."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from scope_rules.learning.lessons import FOLDS, Lesson, folds_of
from scope_rules.learning.phrases import Proposal, propose
from scope_rules.learning.weights import refitted
from scope_rules.measuring.figures import Figures, figures_of
from scope_rules.ruleset import RuleSet

FEWEST_OF_EACH = 10


class TooFewLessons(Exception):
    """The message is a clause."""


@dataclass(frozen=True, slots=True)
class Learned:
    before: RuleSet
    reweighted: RuleSet
    proposals: tuple[Proposal, ...]
    groups: int
    in_use: Figures
    # In these two, each document is judged by what was learned without its group.
    with_weights: Figures
    with_phrases: Figures | None  # None if none were asked for

    @property
    def phrases_help(self) -> bool:
        return self.with_phrases is not None and self.with_phrases.right.count >= self.with_weights.right.count

    @property
    def gain(self) -> int:
        """In documents that are right."""
        return self._written.right.count - self.in_use.right.count

    @property
    def is_better(self) -> bool:
        return self.gain > 0 or (self.gain == 0 and (self._written.log_loss or 0) < (self.in_use.log_loss or 0))

    @property
    def _written(self) -> Figures:
        return self.with_phrases if self.with_phrases and self.phrases_help else self.with_weights


def learn(rules: RuleSet, lessons: Sequence[Lesson], *, phrases: bool = True, afresh: bool = False) -> Learned:
    """`afresh` keeps only the sign of each weight to start from. Raises TooFewLessons."""
    _check(lessons)
    fold_of = folds_of(lessons)
    with_weights, with_phrases = [], []
    for fold in range(FOLDS):
        held = [each for each in lessons if fold_of[each.group] == fold]
        rest = [each for each in lessons if fold_of[each.group] != fold]
        reweighted = refitted(rules, rest, afresh=afresh)
        with_weights += [each.answer(reweighted) for each in held]
        if phrases:
            proposals = propose(reweighted, rest)
            extended = replace(reweighted, rules=(*reweighted.rules, *(each.rule for each in proposals)))
            for lesson in held:
                also = frozenset(each.rule.id for each in proposals if each.phrase in lesson.phrases)
                with_phrases.append(lesson.answer(extended, also))
    reweighted = refitted(rules, lessons, afresh=afresh)
    return Learned(
        rules,
        reweighted,
        tuple(propose(reweighted, lessons)) if phrases else (),
        len({each.group for each in lessons}),
        figures_of([each.answer(rules) for each in lessons]),
        figures_of(with_weights),
        figures_of(with_phrases) if phrases else None,
    )


def _check(lessons: Sequence[Lesson]) -> None:
    publications, others = sum(each.is_publication for each in lessons), sum(each.label == "out" for each in lessons)
    if min(publications, others) < FEWEST_OF_EACH:
        raise TooFewLessons(
            f"it has {publications} labelled in or part and {others} labelled out, and needs {FEWEST_OF_EACH} of each"
        )
    if len({each.group for each in lessons}) < FOLDS:
        raise TooFewLessons(f"its documents fall into fewer than {FOLDS} groups")
