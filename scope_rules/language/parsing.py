"""From TOML tables to conditions."""

import graphlib
import math
from collections.abc import Collection, Mapping
from dataclasses import dataclass

import regex

from engine.patterns import MOST_REPEATS, compile_pattern
from engine.tables import Table
from scope_rules.language.conditions import (
    VARIABLE,
    AllOf,
    AnyOf,
    Bounds,
    Condition,
    Named,
    NoneOf,
    Pattern,
    Phrases,
    within,
)
from scope_rules.language.words import fold

DEEPEST = 10
_USUAL_LIKENESS, _LEAST_LIKENESS = 85.0, 60
_LONGEST_FUZZY = 64  # up to here, the search takes time in proportion to the text
# The key that tells which sort of condition a table is, and the keys that may stand beside it.
_SORTS = {
    "phrases": ("field", "at_least", "fuzzy"),
    "pattern": ("field", "at_least"),
    "min": ("field", "max"),
    "max": ("field", "min"),
    "all": (),
    "any": ("at_least",),
    "none": (),
}


@dataclass(frozen=True, slots=True)
class Vocabulary:
    """The names that conditions may use."""

    texts: Collection[str]
    numbers: Collection[str]
    variables: Collection[str]
    conditions: Collection[str]


def parse_conditions(table: Table, key: str, vocabulary: Vocabulary, depth: int = 1) -> tuple[Condition, ...]:
    """The condition, or list of conditions, under `key`."""
    if depth > DEEPEST:
        table.refuse(f"conditions are nested more than {DEEPEST} deep", key)
    conditions: list[Condition] = []
    for value in table.several(key):
        if isinstance(value, str):
            conditions.append(Named(table.known("named condition", value, vocabulary.conditions, key)))
        elif isinstance(value, dict):
            conditions.append(_condition(Table(value, table.place), vocabulary, depth))
        else:
            table.refuse(
                f"{key!r} must hold conditions, each a table in curly brackets or a name in quotation marks", key
            )
    return tuple(conditions)


def parse_all(table: Table, key: str, vocabulary: Vocabulary, depth: int = 1) -> AllOf:
    """As `parse_conditions`, where there must be at least one."""
    if not (conditions := parse_conditions(table, key, vocabulary, depth)):
        table.refuse(f"{key!r} is an empty list", key)
    return AllOf(conditions)


def check_named(table: Table, named: Mapping[str, Condition]) -> None:
    """Refuse named conditions that could never be worked out."""
    uses = {name: [each.name for each in within(whole) if isinstance(each, Named)] for name, whole in named.items()}
    depths: dict[str, int] = {}
    try:
        for name in graphlib.TopologicalSorter(uses).static_order():
            depths[name] = 1 + max((depths[used] for used in uses[name]), default=0)
            if depths[name] > DEEPEST:
                table.refuse(f"the condition {name!r} rests on a chain of more than {DEEPEST} named conditions", name)
    except graphlib.CycleError as error:
        table.refuse(
            f"the condition {error.args[1][0]!r} refers to itself, directly or through others", error.args[1][0]
        )


def _condition(table: Table, vocabulary: Vocabulary, depth: int) -> Condition:
    sort = _sort(table)
    if sort in ("min", "max"):
        return _bounds(table, vocabulary)
    if sort == "phrases":
        phrases = _phrases(table, vocabulary)
        return Phrases(_text_fields(table, vocabulary), phrases, _at_least(table, len(phrases)), _likeness(table))
    if sort == "pattern":
        return Pattern(_text_fields(table, vocabulary), _pattern(table, vocabulary), _at_least(table, MOST_REPEATS))
    group = parse_all(table, sort, vocabulary, depth + 1)
    if sort == "any":
        return AnyOf(group.conditions, _at_least(table, len(group.conditions)))
    return group if sort == "all" else NoneOf(group.conditions)


def _sort(table: Table) -> str:
    table.allow({*_SORTS, "field", "at_least", "fuzzy"})
    sort = next((key for key in table.values if key in _SORTS), None)
    if sort is None:
        table.refuse(f"a condition needs one of the keys {', '.join(_SORTS)}")
    if stray := [key for key in table.values if key not in (sort, *_SORTS[sort])]:
        table.refuse(f"{stray[0]!r} cannot stand beside {sort!r} in one condition")
    if "field" in _SORTS[sort] and "field" not in table.values:
        table.refuse(f"a condition with {sort!r} needs a 'field' to look at")
    return sort


def _at_least(table: Table, possible: int) -> int:
    return table.whole_number("at_least", 1, 1, possible)


def _likeness(table: Table) -> float | None:
    given = table.values.get("fuzzy", False)
    if isinstance(given, bool):
        return _USUAL_LIKENESS if given else None
    if not _LEAST_LIKENESS <= table.number("fuzzy") <= 100:
        table.refuse(f"'fuzzy' must be true, or a percentage from {_LEAST_LIKENESS} to 100", "fuzzy")
    return table.number("fuzzy")


def _text_fields(table: Table, vocabulary: Vocabulary) -> tuple[str, ...]:
    for name in table.texts("field"):
        if table.known("field", name, [*vocabulary.texts, *vocabulary.numbers]) in vocabulary.numbers:
            table.refuse(f"the field {name!r} is a number, so it takes 'min' and 'max'")
    return table.texts("field")


def _bounds(table: Table, vocabulary: Vocabulary) -> Bounds:
    name = table.known("field", table.text("field"), [*vocabulary.texts, *vocabulary.numbers])
    if name in vocabulary.texts:
        table.refuse(f"the field {name!r} is text, so it takes 'phrases' or 'pattern'")
    least = table.number("min") if "min" in table.values else -math.inf
    most = table.number("max") if "max" in table.values else math.inf
    if least > most:
        table.refuse("'min' is greater than 'max'")
    return Bounds(name, least, most)


def _phrases(table: Table, vocabulary: Vocabulary) -> tuple[str, ...]:
    for phrase in table.texts("phrases"):
        variables = [
            table.known("variable", name, vocabulary.variables, "phrases") for name in VARIABLE.findall(phrase)
        ]
        if len(variables) > 1 or not phrase.count("{") == phrase.count("}") == len(variables):
            table.refuse(f"the phrase {phrase!r} may have curly brackets only around one variable", "phrases")
        if not fold(phrase):
            table.refuse(f"the phrase {phrase!r} has no word in it; use a pattern to find punctuation", "phrases")
        if table.values.get("fuzzy") and len(phrase) > _LONGEST_FUZZY:
            table.refuse(f"a fuzzy phrase is longer than the limit of {_LONGEST_FUZZY} characters", "phrases")
    return table.texts("phrases")


def _pattern(table: Table, vocabulary: Vocabulary) -> regex.Pattern[str]:
    if any(name in vocabulary.variables for name in VARIABLE.findall(table.text("pattern"))):
        table.refuse("a variable can stand only in a phrase, not in a pattern", "pattern")
    return compile_pattern(table, "pattern", regex.IGNORECASE | regex.MULTILINE)
