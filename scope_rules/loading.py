"""Building a rule set from the shipped files and a librarian's own."""

import copy
import dataclasses
from collections.abc import Sequence
from functools import cache
from pathlib import Path

from engine.metadata.vocabulary import folded
from engine.tables import Table
from scope_rules import fields, issuers
from scope_rules.language.files import SECTIONS, Definitions, in_order, rule_tables
from scope_rules.language.parsing import Vocabulary
from scope_rules.language.rules import Readers, read_rule
from scope_rules.rule import SIGNS, Rule
from scope_rules.ruleset import RuleSet
from scope_rules.weighing import KIND_SETTINGS, Thresholds

SHIPPED = Path(__file__).with_name("shipped")
_SECTIONS = (*SECTIONS, "kinds")
_GIVEN = Vocabulary(fields.TEXTS, fields.NUMBERS, issuers.VARIABLES, ())
# A file that gives one of these a weight may be older than the sign "federal", and must get that weight and no more.
_RELEASED_AS_SIGNS_OF_PUBLICATION = (
    *("names-federal-body", "federal-funding", "no-federal-body", "state-or-local", "academic-or-company"),
    *("outside-author", "vendor-proposal"),
)
_ABOVE_ZERO = ("part", "special", "federal", "catalog_only", "spread")


def load_rules(extra_files: Sequence[Path] = ()) -> RuleSet:
    """The shipped rules, as each extra file in turn adds to them and changes them. Raises FaultyFile."""
    if not extra_files:
        return _shipped_alone()
    shipped, shipped_files = _shipped()
    builder, seen = shipped.copy(), set(shipped_files)
    for file in in_order(extra_files, _SECTIONS, seen):
        builder.add(file)
    return builder.rule_set(frozenset(seen))


@cache
def _shipped_alone() -> RuleSet:
    """One set for all callers, so that its digests are worked out once."""
    shipped, files = _shipped()
    return shipped.rule_set(files)


@cache
def _shipped() -> tuple["_Builder", frozenset[Path]]:
    builder, seen = _Builder(), set[Path]()
    for file in in_order(sorted(SHIPPED.glob("*.toml"), key=lambda path: path.name), _SECTIONS, seen):
        builder.add(file)
    return dataclasses.replace(builder, shipped=frozenset(builder.rules)), frozenset(seen)


@dataclasses.dataclass
class _Builder(Definitions[Rule]):
    thresholds: dict[str, float] = dataclasses.field(default_factory=dict)
    kinds: dict[str, str] = dataclasses.field(default_factory=dict)

    def copy(self) -> "_Builder":
        return _Builder(**{name: copy.copy(value) for name, value in vars(self).items()})

    def add(self, file: Table) -> None:
        vocabulary = self.begin(file, _GIVEN, _SECTIONS)
        self._set_thresholds(file.table("thresholds", f"{file.place}, thresholds"))
        for name, table in rule_tables(file):
            rule = read_rule(Rule, name, table, self.rules, vocabulary, _own_keys(table))
            is_reweighted = name in self.shipped and "weight" in table.values and "sign_of" not in table.values
            keeps_old_sign = is_reweighted and name in _RELEASED_AS_SIGNS_OF_PUBLICATION
            self.rules[name] = dataclasses.replace(rule, sign_of="publication") if keeps_old_sign else rule
        self._set_kinds(file.table("kinds", f"{file.place}, kinds"))

    def rule_set(self, files: frozenset[Path]) -> RuleSet:
        return RuleSet(self.enabled, self.conditions, Thresholds(**self.thresholds), self.variables, self.kinds, files)

    def _set_thresholds(self, table: Table) -> None:
        table.allow([field.name for field in dataclasses.fields(Thresholds)])
        for key in table.values:
            self.thresholds[key] = table.number(key)
            if key in _ABOVE_ZERO and table.number(key) <= 0:
                table.refuse(f"{key!r} must be above 0", key)
            if key == "not_federal" and table.number(key) >= 0:
                table.refuse(f"{key!r} must be below 0", key)

    def _set_kinds(self, table: Table) -> None:
        kinds = {folded(rule.kind): rule.kind for rule in self.rules.values() if rule.kind}
        for key in table.values:
            kind = kinds[table.known("kind", folded(key), kinds, key)]
            self.kinds[kind] = table.known("setting", table.text(key).strip().lower(), KIND_SETTINGS, key)


def _own_keys(table: Table) -> Readers:
    return {
        "sign_of": lambda key: table.known("sign", table.text(key), SIGNS),
        "kind": table.text,
        "cause": table.text,
        "issuer": table.text,
        "conceal": table.switch,
    }
