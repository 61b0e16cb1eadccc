"""Building a rule set from the shipped files and a librarian's own."""

import copy
import dataclasses
import re
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from pathlib import Path
from typing import Any

from engine.metadata.vocabulary import folded
from engine.tables import Table, nearest, read_table
from scope_rules import fields, issuers
from scope_rules.language.conditions import AnyOf, Condition
from scope_rules.language.parsing import DEEPEST, Vocabulary, check_named, parse_all, parse_conditions
from scope_rules.language.words import Phrase, phrase_of
from scope_rules.rule import SIGNS, Rule
from scope_rules.ruleset import RuleSet
from scope_rules.weighing import KIND_SETTINGS, Thresholds

FORMAT = 1
SHIPPED = Path(__file__).with_name("shipped")
_SECTIONS = ("format", "extends", "shipped_rules", "thresholds", "variables", "conditions", "rules", "kinds")
# A file that gives one of these a weight may be older than the sign "federal", and must get that weight and no more.
_RELEASED_AS_SIGNS_OF_PUBLICATION = (
    *("names-federal-body", "federal-funding", "no-federal-body", "state-or-local", "academic-or-company"),
    *("outside-author", "vendor-proposal"),
)
_ABOVE_ZERO = ("part", "special", "federal", "catalog_only", "spread")


def load_rules(extra_files: Sequence[Path] = ()) -> RuleSet:
    """The shipped rules, as each extra file in turn adds to them and changes them. Raises FaultyFile."""
    shipped, shipped_files = _shipped()
    builder, seen = shipped.copy(), set(shipped_files)
    for file in _in_order(extra_files, seen):
        builder.add(file)
    return builder.rule_set(frozenset(seen))


@cache
def _shipped() -> tuple["_Builder", frozenset[Path]]:
    builder, seen = _Builder(), set[Path]()
    for file in _in_order(sorted(SHIPPED.glob("*.toml"), key=lambda path: path.name), seen):
        builder.add(file)
    return dataclasses.replace(builder, shipped=frozenset(builder.rules)), frozenset(seen)


def _in_order(paths: Iterable[Path], seen: set[Path], extending: tuple[Path, ...] = ()) -> Iterator[Table]:
    """Each file after those that it extends. One that has been read is not read again for that."""
    for path in paths:
        if extending and path.resolve() in seen:
            continue
        file, chain = read_table(path), (*extending, path.resolve())
        _check_format(file)
        bases = [path.parent / name for name in file.texts("extends")] if "extends" in file.values else []
        for base in bases:
            _check_base(file, base, chain)
        yield from _in_order(bases, seen, chain)
        seen.add(path.resolve())
        yield file


def _check_format(file: Table) -> None:
    if "format" in file.values and (given := file.number("format")) != FORMAT:
        file.refuse(f"it is in format {given:g}, and this version of govharvest reads format {FORMAT}", "format")
    file.allow(_SECTIONS)


def _check_base(file: Table, base: Path, chain: tuple[Path, ...]) -> None:
    if not str(base).isprintable() or not base.is_file():
        file.refuse(f"it extends {str(base)!r}, and there is no such file", "extends")
    if base.resolve() in chain:
        file.refuse(f"it extends {base}, which extends it in turn", "extends")
    if len(chain) > DEEPEST:
        file.refuse(f"files extend one another more than {DEEPEST} deep", "extends")


@dataclasses.dataclass
class _Builder:
    rules: dict[str, Rule] = dataclasses.field(default_factory=dict)
    conditions: dict[str, Condition] = dataclasses.field(default_factory=dict)
    thresholds: dict[str, float] = dataclasses.field(default_factory=dict)
    variables: dict[str, tuple[Phrase, ...]] = dataclasses.field(default_factory=dict)
    kinds: dict[str, str] = dataclasses.field(default_factory=dict)
    shipped: frozenset[str] = frozenset()  # the ids of the shipped rules

    def copy(self) -> "_Builder":
        return _Builder(**{name: copy.copy(value) for name, value in vars(self).items()})

    def add(self, file: Table) -> None:
        if "shipped_rules" in file.values and not file.switch("shipped_rules"):
            self.rules |= {name: dataclasses.replace(self.rules[name], enabled=False) for name in self.shipped}
        self._add_variables(file.table("variables", f"{file.place}, variables"))
        vocabulary = self._add_conditions(file)
        self._set_thresholds(file.table("thresholds", f"{file.place}, thresholds"))
        for name in file.table("rules").values:
            table = file.table("rules").table(name, f"{file.place}, rule {name!r}")
            rule = _rule(name, table, self.rules, vocabulary, f"{file.place}, line {table.line()}")
            is_reweighted = name in self.shipped and "weight" in table.values and "sign_of" not in table.values
            keeps_old_sign = is_reweighted and name in _RELEASED_AS_SIGNS_OF_PUBLICATION
            self.rules[name] = dataclasses.replace(rule, sign_of="publication") if keeps_old_sign else rule
        self._set_kinds(file.table("kinds", f"{file.place}, kinds"))

    def rule_set(self, files: frozenset[Path]) -> RuleSet:
        rules = tuple(rule for rule in self.rules.values() if rule.enabled)
        return RuleSet(rules, self.conditions, Thresholds(**self.thresholds), self.variables, self.kinds, files)

    def _add_variables(self, table: Table) -> None:
        for name in table.values:
            if name in _SECTIONS:
                table.refuse(f"{name!r} belongs at the head of the file, before any table", name)
            if name in issuers.VARIABLES:
                table.refuse(f"{name!r} is filled in from the agency's name and aliases, and cannot be set", name)
            if not re.fullmatch("[a-z_]+", name):
                table.refuse(f"the name {name[:60]!r} may have only small letters and underscores", name)
            self.variables[name] = tuple(map(phrase_of, table.texts(name)))

    def _add_conditions(self, file: Table) -> Vocabulary:
        given = file.table("conditions")
        variables = (*issuers.VARIABLES, *self.variables)
        vocabulary = Vocabulary(fields.TEXTS, fields.NUMBERS, variables, {*self.conditions, *given.values})
        for name in given.values:
            self.conditions[name] = parse_all(
                Table(given.values, f"{file.place}, condition {name!r}"), name, vocabulary
            )
        check_named(given, self.conditions)
        return vocabulary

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


def _rule(name: str, table: Table, earlier: dict[str, Rule], vocabulary: Vocabulary, place: str) -> Rule:
    given = _rule_keys(table, vocabulary)
    also_when, also_unless = given.pop("also_when", None), given.pop("also_unless", ())
    if also_when or also_unless or given.keys() & {"when", "unless"}:
        given["place"] = place
    if name in earlier:
        rule = dataclasses.replace(earlier[name], **given)
    else:
        _check_new(name, table, given, earlier)
        rule = Rule(name, **given)
    when = AnyOf((*_alternatives(rule.when), also_when), 1) if also_when else rule.when
    return dataclasses.replace(rule, when=when, unless=rule.unless + also_unless)


def _alternatives(when: Condition) -> tuple[Condition, ...]:
    return when.conditions if isinstance(when, AnyOf) else (when,)


def _check_new(name: str, table: Table, given: dict[str, Any], earlier: dict[str, Rule]) -> None:
    needed = ("means", "when") if given.get("veto") else ("means", "weight", "when")
    if missing := [key for key in needed if key not in given]:
        near = nearest(name, earlier)
        hint = f" (the nearest is {near!r})" if near else ""
        table.refuse(f"no earlier rule has this id{hint}, and a new rule needs {' and '.join(map(repr, missing))}")


def _rule_keys(table: Table, vocabulary: Vocabulary) -> dict[str, Any]:
    readers = {
        "means": table.text,
        "weight": table.number,
        "when": lambda key: parse_all(table, key, vocabulary),
        "also_when": lambda key: parse_all(table, key, vocabulary),
        "unless": lambda key: parse_conditions(table, key, vocabulary),
        "also_unless": lambda key: parse_conditions(table, key, vocabulary),
        "sign_of": lambda key: table.known("sign", table.text(key), SIGNS),
        "veto": table.switch,
        "kind": table.text,
        "cause": table.text,
        "issuer": table.text,
        "conceal": table.switch,
        "enabled": table.switch,
    }
    table.allow(readers)
    return {key: readers[key](key) for key in table.values}
