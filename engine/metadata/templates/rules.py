"""A template's rules, and reading them from its tables."""

from collections.abc import Collection
from dataclasses import dataclass

import regex

from engine.metadata.model import Metadata
from engine.metadata.offers import FIELDS
from engine.metadata.templates.selector_parsing import SCOPES, flag, parse_selectors
from engine.metadata.templates.selectors import Selector
from engine.patterns import compile_pattern
from engine.tables import Table, hint

MOST_RULES = 100
MOST_REPETITIONS = 100
MOST_COLUMNS = 9
OTHER = "other."
_KEYS = (
    *("name", "field", "begin", "end", "from", "require", "forbid", "ignore", "boost", "filter", "value"),
    *("min", "max", "column", "columns"),
)


@dataclass(frozen=True, slots=True)
class Rule:
    name: str
    line: int
    field: str | None  # None for a marker
    begin: tuple[Selector, ...]  # the first that finds a line counts
    end: tuple[Selector, ...]  # the earliest line that any finds counts
    required: bool
    forbidden: bool
    boosts: bool
    filter: regex.Pattern[str] | None
    value: str | None  # offered in place of the block's text
    least: int
    most: int
    column: tuple[int, int] | None  # which, from 1, of how many

    @property
    def is_landmark(self) -> bool:
        """A marker without whose wording the template does not fit."""
        is_needed = self.required and self.least > 0
        return is_needed and self.field is None and all(selector.is_wording for selector in self.begin)


def parse_rules(template: Table) -> tuple[Rule, ...]:
    tables = template.tables("rule")
    if len(tables) > MOST_RULES:
        template.refuse(f"it has more than the limit of {MOST_RULES} rules")
    rules: list[Rule] = []
    for table in tables:
        rules.append(_rule(table, {rule.name for rule in rules}))
    if not any(rule.field for rule in rules):
        template.refuse("it has no rule that gives a field")
    return tuple(rules)


def _rule(table: Table, blocks: Collection[str]) -> Rule:
    table.allow(_KEYS)
    field = _field(table) if "field" in table.values else None
    name = table.text("name") if "name" in table.values else field
    if name is None or name in SCOPES:
        table.refuse("a rule needs a 'field' to give, or a 'name' other than 'document' and 'page'", "name")
    required, forbidden = flag(table, "require"), flag(table, "forbid")
    if required and forbidden:
        table.refuse("a rule cannot have both 'require' and 'forbid'", "forbid")
    return Rule(
        name,
        table.line(),
        None if flag(table, "ignore") or forbidden else field,
        *_selectors(table, blocks),
        required,
        forbidden,
        flag(table, "boost", default=name.startswith("_")),
        compile_pattern(table, "filter") if "filter" in table.values else None,
        table.text("value") if "value" in table.values else None,
        *_repetitions(table),
        _column(table),
    )


def _field(table: Table) -> str:
    given = table.text("field")
    own = given.removeprefix(OTHER)
    if own not in FIELDS and own in Metadata.__slots__:
        table.refuse(f"{own!r} is worked out from the other fields, and no rule can give it", "field")
    if own not in FIELDS and (own == given or not own.isidentifier()):
        table.refuse(f"there is no field {given[:60]!r}; {hint(own, FIELDS)}", "field")
    return own


def _selectors(table: Table, blocks: Collection[str]) -> tuple[tuple[Selector, ...], tuple[Selector, ...]]:
    if "from" not in table.values:
        return parse_selectors(table, "begin", blocks), parse_selectors(table, "end", blocks)
    if "begin" in table.values or "end" in table.values:
        table.refuse("'from' takes the place of 'begin' and 'end'", "from")
    if not blocks:
        table.refuse("'from' names an earlier rule, and this is the first", "from")
    name = table.known("earlier rule", table.text("from"), blocks, "from")
    return (Selector("chooseFieldBegin", "b+", (name,), name),), (Selector("chooseFieldEnd", "b+", (name,), name),)


def _repetitions(table: Table) -> tuple[int, int]:
    least = table.whole_number("min", 0 if table.values.get("max") == 0 else 1, 0, MOST_REPETITIONS)
    return least, table.whole_number("max", max(least, 1), least, MOST_REPETITIONS)


def _column(table: Table) -> tuple[int, int] | None:
    if ("column" in table.values) != ("columns" in table.values):
        table.refuse("'column' and 'columns' go together, as in column = 2 of columns = 3")
    if "column" not in table.values:
        return None
    count = table.whole_number("columns", 1, 1, MOST_COLUMNS)
    return table.whole_number("column", 1, 1, count), count
