"""Building a rule set from the shipped files and a librarian's own."""

import dataclasses
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from engine.tables import Table, nearest, read_table
from scope_rules import fields
from scope_rules.language.conditions import Condition
from scope_rules.language.parsing import Vocabulary, check_named, parse_all, parse_conditions
from scope_rules.ruleset import SIGNS, Rule, RuleSet, Thresholds

FORMAT = 1
_SHIPPED = Path(__file__).with_name("shipped")
_NEEDED = ("means", "weight", "when")


def load_rules(extra_files: Sequence[Path] = ()) -> RuleSet:
    """The shipped rules, as each extra file in turn adds to them and changes them. Raises FaultyFile."""
    rules: dict[str, Rule] = {}
    conditions: dict[str, Condition] = {}
    thresholds: dict[str, float] = {}
    for path in (*sorted(_SHIPPED.glob("*.toml"), key=lambda path: path.name), *extra_files):
        file = read_table(path)
        _check_format(file)
        vocabulary = _add_conditions(file, conditions)
        _set_thresholds(file.table("thresholds", f"{path}, thresholds"), thresholds)
        for name in file.table("rules").values:
            table = file.table("rules").table(name, f"{path}, rule {name!r}")
            rules[name] = _rule(name, table, rules, vocabulary)
    return RuleSet(tuple(rule for rule in rules.values() if rule.enabled), conditions, Thresholds(**thresholds))


def _check_format(file: Table) -> None:
    if "format" in file.values and file.number("format") != FORMAT:
        file.refuse(f"it is in format {file.number('format'):g}, and this version of govharvest reads format {FORMAT}")
    file.allow(("format", "thresholds", "conditions", "rules"))


def _add_conditions(file: Table, conditions: dict[str, Condition]) -> Vocabulary:
    given = file.table("conditions").values
    vocabulary = Vocabulary(fields.TEXTS, fields.NUMBERS, fields.VARIABLES, {*conditions, *given})
    for name in given:
        conditions[name] = parse_all(Table(given, f"{file.place}, condition {name!r}"), name, vocabulary)
    check_named(file, conditions)
    return vocabulary


def _set_thresholds(table: Table, thresholds: dict[str, float]) -> None:
    table.allow([field.name for field in dataclasses.fields(Thresholds)])
    thresholds.update({key: table.number(key) for key in table.values})
    for key in ("part", "special"):
        if thresholds[key] <= 0:
            table.refuse(f"{key!r} must be above 0")


def _rule(name: str, table: Table, earlier: dict[str, Rule], vocabulary: Vocabulary) -> Rule:
    given = _rule_keys(table, vocabulary)
    if name in earlier:
        return dataclasses.replace(earlier[name], **given)
    if missing := [key for key in _NEEDED if key not in given]:
        near = nearest(name, earlier)
        hint = f" (the nearest is {near!r})" if near else ""
        table.refuse(f"no earlier rule has this id{hint}, and a new rule needs {' and '.join(map(repr, missing))}")
    return Rule(name, **given)


def _rule_keys(table: Table, vocabulary: Vocabulary) -> dict[str, Any]:
    readers = {
        "means": table.text,
        "weight": table.number,
        "when": lambda key: parse_all(table, key, vocabulary),
        "unless": lambda key: parse_conditions(table, key, vocabulary),
        "sign_of": lambda key: table.known("sign", table.text(key), SIGNS),
        "kind": table.text,
        "enabled": table.switch,
    }
    table.allow(readers)
    return {key: readers[key](key) for key in table.values}
