"""Weighing the rules that fire into a decision."""

import hashlib
import math
from dataclasses import dataclass

from engine.context import Context
from engine.errors import TryAgain
from engine.metadata.model import Metadata
from engine.reading.document import Document
from scope_rules.decision import Decision, Reason
from scope_rules.fields import Subject, facts_of
from scope_rules.language.conditions import AllOf, Condition, Facts, NoneOf

SIGNS = ("publication", "part", "special")
_MOST_EVIDENCE = 6
_POINTS_A_STEP = 4  # this far above `accept` the score is 0.88, and as far below it 0.12


@dataclass(frozen=True, slots=True)
class Rule:
    id: str
    means: str
    weight: float
    when: Condition
    unless: tuple[Condition, ...] = ()
    sign_of: str = "publication"
    kind: str | None = None
    enabled: bool = True

    def reason(self, facts: Facts) -> Reason | None:
        try:
            evidence = AllOf((self.when, NoneOf(self.unless))).find(facts)
        except TimeoutError as error:
            raise TryAgain(f"a pattern of the scope rule {self.id!r} ran out of time") from error
        if evidence is None:
            return None
        return Reason(self.id, self.weight, self.means, ", ".join(evidence[:_MOST_EVIDENCE]))


@dataclass(frozen=True, slots=True)
class Thresholds:
    accept: float
    sure_in: float
    sure_out: float
    part: float
    special: float


@dataclass(frozen=True, slots=True)
class RuleSet:
    rules: tuple[Rule, ...]  # those that are switched on
    conditions: dict[str, Condition]
    thresholds: Thresholds

    @property
    def fingerprint(self) -> str:
        """The same for two rule sets that differ only in comments, layout, or rules that are switched off."""
        return hashlib.sha256(ascii(self).encode()).hexdigest()[:20]

    def decide(self, document: Document, metadata: Metadata, context: Context) -> Decision:
        """Raises TryAgain when a pattern runs out of time."""
        facts = facts_of(Subject(document, metadata, context), self.conditions)
        fired = [(rule, reason) for rule in self.rules if (reason := rule.reason(facts))]
        # Rounded, so that weights such as 0.1 add up to a threshold as they do on paper.
        points = {sign: round(sum(rule.weight for rule, _ in fired if rule.sign_of == sign), 6) for sign in SIGNS}
        total = round(points["publication"] + points["part"], 6)
        scope = self._scope(total, points["part"], points["special"])
        fired.sort(key=lambda each: (not _bears_out(each[0], scope), -abs(each[0].weight)))
        all_seen = bool(document.pages) and not any(page.unread for page in document.pages)
        return Decision(
            scope,
            kind=next((rule.kind for rule, _ in fired if rule.kind and _bears_out(rule, scope)), None),
            score=round(0.5 + math.tanh((total - self.thresholds.accept) / _POINTS_A_STEP) / 2, 3),
            sure=self._sure(scope, total, points["special"]) and all_seen,
            reasons=tuple(reason for _, reason in fired),
        )

    def _scope(self, total: float, part: float, special: float) -> str:
        if special >= self.thresholds.special:
            return "special"
        if total < self.thresholds.accept:
            return "out"
        return "part" if part >= self.thresholds.part else "in"

    def _sure(self, scope: str, total: float, special: float) -> bool:
        if scope == "out":
            return total <= self.thresholds.sure_out
        return scope != "special" and special <= 0 and total >= self.thresholds.sure_in


def _bears_out(rule: Rule, scope: str) -> bool:
    if scope == "out":
        return rule.weight < 0 and rule.sign_of != "special"
    return rule.weight > 0 and rule.sign_of == ("publication" if scope == "in" else scope)
