"""A weighted rule, and reading one from a table that makes it or changes it."""

import dataclasses
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any, TypeVar

from engine.tables import Table, nearest
from scope_rules.language.conditions import AllOf, AnyOf, Condition, Facts, NoneOf
from scope_rules.language.parsing import Vocabulary, parse_all, parse_conditions

_MOST_EVIDENCE = 6


@dataclass(frozen=True, slots=True)
class WeightedRule:
    id: str
    means: str
    when: Condition
    weight: float = 0
    unless: tuple[Condition, ...] = ()
    veto: bool = False
    enabled: bool = True
    place: str = field(default="", repr=False, compare=False)  # the file and line that last set its conditions

    @property
    def condition(self) -> Condition:
        return AllOf((self.when, NoneOf(self.unless)))

    def evidence(self, facts: Facts) -> str | None:
        """The words or values that fire it, which may be none; None if it does not fire. Raises TimeoutError."""
        found = self.condition.find(facts)
        return None if found is None else ", ".join(found[:_MOST_EVIDENCE])


Kind = TypeVar("Kind", bound=WeightedRule)
Readers = Mapping[str, Callable[[str], Any]]


def read_rule(
    kind: type[Kind], name: str, table: Table, earlier: Mapping[str, Kind], vocabulary: Vocabulary, own_keys: Readers
) -> Kind:
    """`own_keys` reads the keys that this kind of rule has beyond the common ones."""
    readers = {
        "means": table.text,
        "weight": table.number,
        "when": lambda key: parse_all(table, key, vocabulary),
        "also_when": lambda key: parse_all(table, key, vocabulary),
        "unless": lambda key: parse_conditions(table, key, vocabulary),
        "also_unless": lambda key: parse_conditions(table, key, vocabulary),
        "veto": table.switch,
        "enabled": table.switch,
        **own_keys,
    }
    table.allow(readers)
    given: dict[str, Any] = {key: readers[key](key) for key in table.values}
    also_when, also_unless = given.pop("also_when", None), given.pop("also_unless", ())
    if also_when or also_unless or given.keys() & {"when", "unless"}:
        given["place"] = table.file_and_line()
    if name in earlier:
        rule = dataclasses.replace(earlier[name], **given)
    else:
        _check_new(name, table, given, earlier)
        rule = kind(name, **given)
    when = AnyOf((*_alternatives(rule.when), also_when), 1) if also_when else rule.when
    return dataclasses.replace(rule, when=when, unless=rule.unless + also_unless)


def _alternatives(when: Condition) -> tuple[Condition, ...]:
    return when.conditions if isinstance(when, AnyOf) else (when,)


def _check_new(name: str, table: Table, given: dict[str, Any], earlier: Mapping[str, WeightedRule]) -> None:
    needed = ("means", "when") if given.get("veto") else ("means", "weight", "when")
    if missing := [key for key in needed if key not in given]:
        near = nearest(name, earlier)
        hint = f" (the nearest is {near!r})" if near else ""
        table.refuse(f"no earlier rule has this id{hint}, and a new rule needs {' and '.join(map(repr, missing))}")
