"""Rule files: the order in which they are read, and the sections that every kind of them has."""

import dataclasses
import re
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Generic

from engine.tables import Table, read_table
from scope_rules.language.conditions import Condition
from scope_rules.language.parsing import DEEPEST, Vocabulary, check_named, parse_all
from scope_rules.language.rules import Kind
from scope_rules.language.words import Phrase, phrase_of

FORMAT = 1
SECTIONS = ("format", "extends", "shipped_rules", "thresholds", "variables", "conditions", "rules")


def in_order(
    paths: Iterable[Path], sections: Collection[str], seen: set[Path], extending: tuple[Path, ...] = ()
) -> Iterator[Table]:
    """Each file after those that it extends. One that has been read is not read again for that."""
    for path in paths:
        if extending and path.resolve() in seen:
            continue
        file, chain = read_table(path), (*extending, path.resolve())
        _check_format(file)
        file.allow(sections)
        bases = [path.parent / name for name in file.texts("extends")] if "extends" in file.values else []
        for base in bases:
            _check_base(file, base, chain)
        yield from in_order(bases, sections, seen, chain)
        seen.add(path.resolve())
        yield file


def rule_tables(file: Table) -> Iterator[tuple[str, Table]]:
    rules = file.table("rules")
    return ((name, rules.table(name, f"{file.place}, rule {name!r}")) for name in rules.values)


def _check_format(file: Table) -> None:
    if "format" in file.values and (given := file.number("format")) != FORMAT:
        file.refuse(f"it is in format {given:g}, and this version of govharvest reads format {FORMAT}", "format")


def _check_base(file: Table, base: Path, chain: tuple[Path, ...]) -> None:
    if not str(base).isprintable() or not base.is_file():
        file.refuse(f"it extends {str(base)!r}, and there is no such file", "extends")
    if base.resolve() in chain:
        file.refuse(f"it extends {base}, which extends it in turn", "extends")
    if len(chain) > DEEPEST:
        file.refuse(f"files extend one another more than {DEEPEST} deep", "extends")


@dataclass
class Definitions(Generic[Kind]):
    """What the files that have been read so far define."""

    rules: dict[str, Kind] = field(default_factory=dict)
    conditions: dict[str, Condition] = field(default_factory=dict)
    variables: dict[str, tuple[Phrase, ...]] = field(default_factory=dict)
    shipped: frozenset[str] = frozenset()  # the ids of the shipped rules

    @property
    def enabled(self) -> tuple[Kind, ...]:
        return tuple(rule for rule in self.rules.values() if rule.enabled)

    def begin(self, file: Table, given: Vocabulary, sections: Collection[str]) -> Vocabulary:
        """Take in all that a file's rules rest on. Returns the names that they may use, beyond those `given`."""
        if "shipped_rules" in file.values and not file.switch("shipped_rules"):
            self.rules |= {name: dataclasses.replace(self.rules[name], enabled=False) for name in self.shipped}
        self._add_variables(file.table("variables", f"{file.place}, variables"), given.variables, sections)
        named = file.table("conditions")
        variables, conditions = (*given.variables, *self.variables), {*self.conditions, *named.values}
        vocabulary = dataclasses.replace(given, variables=variables, conditions=conditions)
        for name in named.values:
            table = Table(named.values, f"{file.place}, condition {name!r}")
            self.conditions[name] = parse_all(table, name, vocabulary)
        check_named(named, self.conditions)
        return vocabulary

    def _add_variables(self, table: Table, filled_in: Collection[str], sections: Collection[str]) -> None:
        for name in table.values:
            if name in sections:
                table.refuse(f"{name!r} belongs at the head of the file, before any table", name)
            if name in filled_in:
                table.refuse(f"{name!r} is filled in from the agency's name and aliases, and cannot be set", name)
            if not re.fullmatch("[a-z_]+", name):
                table.refuse(f"the name {name[:60]!r} may have only small letters and underscores", name)
            self.variables[name] = tuple(map(phrase_of, table.texts(name)))
