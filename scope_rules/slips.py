"""What is valid in a librarian's rule files, and yet can hardly be meant."""

from collections.abc import Iterator

from engine.tables import nearest
from scope_rules.language.conditions import Bounds, Named, within
from scope_rules.loading import load_rules
from scope_rules.ruleset import RuleSet

_SHARES = ("digit_share", "landscape_share", "link_density")


def slips_in(rules: RuleSet) -> Iterator[str]:
    shipped, used = load_rules().conditions, set()
    for rule in rules.rules:
        for part in within(rule.condition, rules.conditions):
            if isinstance(part, Named):
                used.add(part.name)
            elif isinstance(part, Bounds) and part.field in _SHARES and part.least > 1:
                yield f"The rule {rule.id!r} asks for a {part.field} of {part.least:g}, which runs from 0 to 1."
    for name in sorted(rules.conditions.keys() - used - shipped.keys()):
        hint = f"; the nearest shipped one is {near!r}" if (near := nearest(name, shipped)) else ""
        yield f"No rule uses the condition {name!r}{hint}."
    limits = rules.thresholds
    if not limits.sure_out < limits.accept < limits.sure_in:
        yield f"'accept' is {limits.accept:g}, which is not between 'sure_out' and 'sure_in'; move those with it."
