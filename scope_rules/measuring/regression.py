"""A rule set on the regression set: what has turned wrong, and what each rule is worth."""

from collections.abc import Sequence
from dataclasses import dataclass

from scope_rules.decision import ACCEPTED, Decision, agree
from scope_rules.measuring.figures import FAILED, Answer, Figures, figures_of
from scope_rules.measuring.shares import Share, share
from scope_rules.rule import IN_THE_TOTAL, Rule
from scope_rules.ruleset import RuleSet


@dataclass(frozen=True, slots=True)
class Trial:
    """One labelled document, and what the rules make of it."""

    url: str
    label: str
    borderline: bool
    before: str  # its outcome in the baseline, or when it was labelled if that was later
    decision: Decision | None
    problem: str | None = None  # why there is none

    @property
    def answer(self) -> Answer:
        if (now := self.decision) is None:
            return Answer(self.label, FAILED, borderline=self.borderline)
        return Answer(self.label, now.scope, now.sure, now.score, self.borderline)

    @property
    def state(self) -> str:
        was_right = agree(self.before, self.label)
        if self.answer.right:
            return "right" if was_right else "fixed"
        return "regressed" if was_right else "wrong"


@dataclass(frozen=True, slots=True)
class Worth:
    rule: Rule
    hits: int
    precision: Share | None  # how often the label is on its side; None for a rule that takes no side
    breaks: tuple[str, ...]  # the documents that would turn wrong without it
    fixes: tuple[str, ...]  # and those that would turn right


@dataclass(frozen=True, slots=True)
class Report:
    trials: tuple[Trial, ...]
    figures: Figures
    rules: tuple[Worth, ...]

    def having(self, state: str) -> list[Trial]:
        return [trial for trial in self.trials if trial.state == state]


def report_on(rules: RuleSet, trials: Sequence[Trial]) -> Report:
    hits: dict[str, list[tuple[Trial, set[str]]]] = {rule.id: [] for rule in rules.rules}
    for trial in trials:
        fired = hits.keys() & trial.decision.fired if trial.decision else set()
        for name in fired:
            hits[name].append((trial, fired))
    worths = (_worth(rules, rule, hits[rule.id]) for rule in rules.rules)
    return Report(tuple(trials), figures_of([trial.answer for trial in trials]), tuple(worths))


def _worth(rules: RuleSet, rule: Rule, hits: Sequence[tuple[Trial, set[str]]]) -> Worth:
    without = [(trial, agree(rules.weigh(fired - {rule.id}).scope, trial.label)) for trial, fired in hits]
    side = _labels_on_its_side(rule)
    counted = [trial.label for trial, _ in hits if trial.label != "special" or rule.sign_of == "special"]
    return Worth(
        rule,
        len(hits),
        precision=share(label in side for label in counted) if side else None,
        breaks=tuple(trial.url for trial, right in without if trial.answer.right and not right),
        fixes=tuple(trial.url for trial, right in without if right and not trial.answer.right),
    )


def _labels_on_its_side(rule: Rule) -> tuple[str, ...]:
    is_against = rule.veto or rule.weight < 0
    if rule.sign_of == "special":
        return (*ACCEPTED, "out") if is_against else ("special",)
    if rule.sign_of not in IN_THE_TOTAL or not (rule.weight or rule.veto) or (rule.veto and rule.sign_of == "part"):
        return ()
    return ("out",) if is_against else ACCEPTED
