"""The shipped grouping rules as a librarian's files change them, and weighing a proposal by them."""

import copy
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from engine.errors import FaultyFile
from engine.tables import Table
from grouping.model import Evidence, Fired, Proposal
from grouping.rules.fields import NUMBERS, TEXTS, Fields
from scope_rules.language.conditions import Facts
from scope_rules.language.files import SECTIONS, Definitions, in_order, rule_tables
from scope_rules.language.parsing import Vocabulary
from scope_rules.language.rules import WeightedRule, read_rule

SHIPPED = Path(__file__).with_name("shipped.toml")
_GIVEN = Vocabulary(TEXTS, NUMBERS, (), ())


@dataclass
class GroupingRules(Definitions[WeightedRule]):
    threshold: float = 0

    def weigh(self, proposal: Proposal) -> Evidence:
        """Raises FaultyFile if a pattern runs out of time."""
        fields = Fields(proposal)
        facts = Facts(fields.text, fields.number, self.variables.__getitem__, self.conditions)
        fired = [each for rule in self.enabled if (each := _fired(rule, facts))]
        fired.sort(key=lambda each: (not each.veto, -abs(each.weight)))
        return Evidence(proposal.found_by, proposal.reason, round(sum(each.weight for each in fired), 6), tuple(fired))

    def accept(self, evidence: Evidence) -> bool:
        return evidence.total >= self.threshold and not any(each.veto for each in evidence.rules)

    def add(self, file: Table) -> None:
        vocabulary = self.begin(file, _GIVEN, SECTIONS)
        thresholds = file.table("thresholds", f"{file.place}, thresholds")
        thresholds.allow(["join"])
        if "join" in thresholds.values:
            self.threshold = thresholds.number("join")
            if self.threshold <= 0:
                thresholds.refuse("'join' must be above 0, or files would be joined on no sign at all", "join")
        for name, table in rule_tables(file):
            self.rules[name] = read_rule(WeightedRule, name, table, self.rules, vocabulary, {})


def load_grouping_rules(extra_files: Sequence[Path] = ()) -> GroupingRules:
    """Raises FaultyFile."""
    rules = GroupingRules(**{name: copy.copy(value) for name, value in vars(_shipped()).items()})
    for file in in_order(extra_files, SECTIONS, set()):
        rules.add(file)
    return rules


@cache
def _shipped() -> GroupingRules:
    rules = GroupingRules()
    for file in in_order([SHIPPED], SECTIONS, set()):
        rules.add(file)
    rules.shipped = frozenset(rules.rules)
    return rules


def _fired(rule: WeightedRule, facts: Facts) -> Fired | None:
    try:
        found = rule.evidence(facts)
    except TimeoutError as error:
        raise FaultyFile(f"{rule.place}: a pattern of the grouping rule {rule.id!r} ran out of time.") from error
    return None if found is None else Fired(rule.id, rule.weight, rule.means, found, rule.veto)
