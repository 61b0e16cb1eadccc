"""A set of rules, and applying it to a file: all of them, or only those that have changed."""

import hashlib
from collections.abc import Collection
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

from scope_rules import issuers
from scope_rules.decision import Decision, Earlier, Reason
from scope_rules.language.conditions import VARIABLE, Condition, Facts, Named, Pattern, Phrases, within
from scope_rules.language.words import Phrase
from scope_rules.rule import Rule
from scope_rules.subject import FULL_TEXT, Subject
from scope_rules.weighing import Outcome, Thresholds, weigh

_KINDS_OF_LAST_RESORT = {"in": "publication", "part": "part of a publication"}


@dataclass(frozen=True)
class RuleSet:
    rules: tuple[Rule, ...]  # those that are switched on
    conditions: dict[str, Condition]
    thresholds: Thresholds
    variables: dict[str, tuple[Phrase, ...]]  # those of the rule files
    kinds: dict[str, str]
    files: frozenset[Path] = field(repr=False)  # all that it was read from

    @cached_property
    def fingerprint(self) -> str:
        """The same for two rule sets that differ only in comments, layout, or rules that are switched off."""
        return _digest(self)

    @cached_property
    def signatures(self) -> dict[str, str]:
        """For each rule, a digest of all that decides whether it fires. Its weight and wording are no part of it."""
        return {rule.id: _digest((rule.condition, rule.conceal, self._rests_on(rule))) for rule in self.rules}

    @cached_property
    def reads_full_text(self) -> bool:
        parts = (each for rule in self.rules for each in within(rule.condition, self.conditions))
        return any(isinstance(each, Phrases | Pattern) and FULL_TEXT in each.fields for each in parts)

    def judge(self, subject: Subject, earlier: Earlier | None = None) -> Decision:
        """Raises TryAgain when a pattern runs out of time, and FullTextNeeded."""
        fired = self._fired(subject, earlier)
        outcome = self.weigh(fired)
        reasons = (
            Reason(each.id, each.weight, each.means, fired[each.id], each.sign_of, each.veto) for each in outcome.ranked
        )
        issuer, is_other = issuers.issuer_of(subject, outcome.federal)
        named = next((rule.issuer for rule in outcome.ranked if rule.issuer), None)
        other_kind = "web page" if subject.text("format") == "html" else "other file"
        return Decision(
            outcome.scope,
            kind=outcome.kind or _KINDS_OF_LAST_RESORT.get(outcome.scope, other_kind),
            score=round(outcome.score, 3),
            sure=outcome.sure and subject.all_seen,
            reasons=(*reasons, *outcome.further),
            cause=outcome.cause,
            federal=outcome.federal,
            issuer=named or issuer,
            other_issuer=is_other or (named is not None and outcome.federal is not False),
            catalog_only=outcome.catalog_only and outcome.scope != "out",
        )

    def weigh(self, fired: Collection[str]) -> Outcome:
        return weigh([rule for rule in self.rules if rule.id in fired], self.thresholds, self.kinds)

    def _fired(self, subject: Subject, earlier: Earlier | None) -> dict[str, str]:
        owner = issuers.owner_of(subject)

        def values(variable: str) -> tuple[Phrase, ...]:
            return self.variables[variable] if variable in self.variables else issuers.values_of(variable, owner)

        facts = Facts(subject.text, subject.numbers.get, values, self.conditions)

        def found(rule: Rule) -> str | None:
            if earlier and earlier.signatures.get(rule.id) == self.signatures[rule.id]:
                return earlier.fired.get(rule.id)
            return rule.found(facts)

        return {rule.id: words for rule in self.rules if (words := found(rule)) is not None}

    def _rests_on(self, rule: Rule) -> list[object]:
        parts = list(within(rule.condition, self.conditions))
        phrases = " ".join(phrase for each in parts if isinstance(each, Phrases) for phrase in each.phrases)
        named = [self.conditions[each.name] for each in parts if isinstance(each, Named)]
        return [*named, *map(self.variables.get, VARIABLE.findall(phrases))]


def _digest(value: object) -> str:
    return hashlib.sha256(ascii(value).encode()).hexdigest()[:20]
