"""Reading validation.toml."""

import math
from collections.abc import Callable
from functools import cache
from itertools import pairwise
from pathlib import Path

from engine.metadata.offers import FIELDS, METHODS
from engine.metadata.validation import checks
from engine.metadata.validation.checks import Check
from engine.metadata.validation.reference import KINDS
from engine.metadata.validation.scoring import Combination, Rule, Validation
from engine.metadata.vocabulary import words
from engine.patterns import compile_pattern
from engine.tables import Table, read_table

SHIPPED = Path(__file__).with_name("validation.toml")
MOST_LEVELS = 6
MOST_CHECKS = 50  # for a field
_COMBINATIONS = ("min", "max", "average", "sum", "product")


def load_validation(path: Path | None = None) -> Validation:
    """Each field in the file replaces the shipped specification of that field. Raises FaultyFile."""
    files = [_shipped(), *([read_table(path)] if path else [])]
    rules = {field: rule for file in files for field, rule in _rules(file).items()}
    agreement = {name: weight for file in files for name, weight in _agreement(file.table("agreement")).items()}
    return Validation({field: rule for field, rule in rules.items() if rule}, agreement)


@cache
def _shipped() -> Table:
    return read_table(SHIPPED)


def _agreement(table: Table) -> dict[str, float]:
    table.allow((*METHODS, "most"))
    for name in table.values:
        if not 0 <= table.number(name) <= 5:
            table.refuse(f"{name!r} must be from 0 to 5", name)
    return {name: table.number(name) for name in table.values}


def _rules(file: Table) -> dict[str, Rule | None]:
    """The fields that Metadata lacks stand under `other`, so that a misspelt field can be told from a new one."""
    for name in file.values:
        file.known("field", name, (*FIELDS, "other", "agreement"), name)
    other = file.table("other")
    tables = {name: other.table(name) for name in other.values}
    tables |= {name: file.table(name) for name in file.values if name in FIELDS}
    return {name: _field(table) if table.values else None for name, table in tables.items()}


def _field(table: Table) -> Rule:
    if _size(table, 1) > MOST_CHECKS:
        table.refuse(f"the field has more than the limit of {MOST_CHECKS} checks")
    return _rule(table, ())


def _size(table: Table, level: int) -> int:
    if level > MOST_LEVELS:
        table.refuse(f"the checks are nested more deeply than the limit of {MOST_LEVELS} levels")
    return sum(_size(each, level + 1) for each in table.tables("of")) or 1


def _rule(table: Table, granted: tuple[str, ...]) -> Rule:
    """`granted` are the keys that the combination around it gives a meaning."""
    name = table.known("check", table.text("check").lower(), (*_CHECKS, *_COMBINATIONS), "check")
    check: Check | Combination
    if name in _COMBINATIONS:
        table.allow(("check", "rescale", "name", "of", *granted))
        check = _combination(table, name)
    else:
        keys, read = _CHECKS[name]
        table.allow(("check", "rescale", "name", *keys, *granted))
        check = read(table)
    if (weight := _number(table, "weight", 1)) <= 0:
        table.refuse("'weight' must be more than 0", "weight")
    shown = table.text("name") if "name" in table.values else None if name in _COMBINATIONS else name
    return Rule(shown, check, weight, _points(table))


def _combination(table: Table, how: str) -> Combination:
    if not (parts := table.tables("of")):
        table.refuse(f"{how!r} needs 'of', a list of the checks to combine")
    return Combination(how, tuple(_rule(part, ("weight",) if how in ("average", "sum") else ()) for part in parts))


def _points(table: Table) -> tuple[tuple[float, float], ...]:
    if "rescale" not in table.values:
        return ()
    points = table.several("rescale")
    if len(points) < 2 or not all(map(_is_point, points)):
        table.refuse("'rescale' must be two or more pairs of numbers from 0 to 1, as [[0, 0.5], [1, 1]]", "rescale")
    if any(left[0] >= right[0] for left, right in pairwise(points)):
        table.refuse("the first numbers of the pairs in 'rescale' must rise", "rescale")
    return tuple((float(score), float(new)) for score, new in points)


def _is_point(point: object) -> bool:
    return isinstance(point, list) and len(point) == 2 and all(type(x) in (int, float) and 0 <= x <= 1 for x in point)


def _number(table: Table, key: str, default: float) -> float:
    return table.number(key) if key in table.values else default


def _range(table: Table, low: str, high: str) -> tuple[float, float]:
    least, most = _number(table, low, 0), _number(table, high, math.inf)
    if least > most:
        table.refuse(f"{low!r} is more than {high!r}", low)
    return least, most


def _kind(table: Table) -> str:
    return table.known("kind", table.text("like").lower(), KINDS, "like")


def _length(table: Table) -> Check:
    if ("like" in table.values) == ("least" in table.values or "most" in table.values):
        table.refuse("a length check needs either 'like', or one or both of 'least' and 'most'")
    if "like" in table.values:
        return checks.UsualLength(_kind(table))
    return checks.LengthWithin(*_range(table, "least", "most"))


def _dictionary(table: Table) -> Check:
    more = words(" ".join(table.texts("words"))) if "words" in table.values else ()
    return checks.Dictionary(_kind(table) if "like" in table.values else None, frozenset(more))


def _phrases(table: Table) -> Check:
    if (length := _number(table, "length", 1)) not in (1, 2):
        table.refuse("the 'length' of a phrase must be 1 or 2", "length")
    return checks.Phrases(_kind(table), int(length))


def _likeness(table: Table) -> Check:
    kinds = dict.fromkeys(table.known("kind", kind.lower(), KINDS, "like") for kind in table.texts("like"))
    return checks.Likeness(tuple(kinds))


def _pattern(table: Table) -> Check:
    if ("has" in table.values) == ("lacks" in table.values):
        table.refuse("a pattern check needs either 'has' or 'lacks'")
    wanted = "has" in table.values
    return checks.Pattern(compile_pattern(table, "has" if wanted else "lacks"), wanted)


_CHECKS: dict[str, tuple[tuple[str, ...], Callable[[Table], Check]]] = {
    "not-empty": ((), lambda _: checks.not_empty),
    "length": (("like", "least", "most"), _length),
    "dictionary": (("like", "words"), _dictionary),
    "phrases": (("like", "length"), _phrases),
    "likeness": (("like",), _likeness),
    "edges": ((), lambda _: checks.title_edges),
    "pattern": (("has", "lacks"), _pattern),
    "date": (("earliest", "latest"), lambda table: checks.DateShape(*_range(table, "earliest", "latest"))),
    "name": ((), lambda _: checks.name_shape),
    "number": ((), lambda _: checks.number_like),
}
