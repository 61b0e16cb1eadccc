"""From the rules that fired to an outcome. This needs nothing of the file, so other weights can be tried at no cost."""

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

from scope_rules.decision import ACCEPTED, Reason
from scope_rules.rule import IN_THE_TOTAL, SIGNS, Rule

KIND_SETTINGS = ("in", "out", "special", "catalog-only")
NOT_FEDERAL, KIND_SETTING = "(not federal)", "(kinds)"
_COST_OF_NOT_FEDERAL = -12.0  # a state's report has all the signs of a publication, and this outweighs them


@dataclass(frozen=True, slots=True)
class Thresholds:
    accept: float
    sure_in: float
    sure_out: float
    part: float
    special: float
    federal: float
    not_federal: float
    catalog_only: float
    spread: float  # the points by which the odds of a publication grow e-fold


@dataclass(frozen=True, slots=True)
class Outcome:
    scope: str
    kind: str | None
    total: float
    score: float
    sure: bool
    federal: bool | None
    catalog_only: bool
    cause: str | None
    ranked: tuple[Rule, ...]  # those that bear the outcome out come first, the weightiest at the head
    further: tuple[Reason, ...]  # those that follow from the rules


def weigh(fired: Sequence[Rule], thresholds: Thresholds, kinds: Mapping[str, str]) -> Outcome:
    # Rounded, so that weights such as 0.1 add up to a threshold as they do on paper.
    points = {sign: round(sum(rule.weight for rule in fired if rule.sign_of == sign), 6) for sign in SIGNS}
    vetoed = {rule.sign_of for rule in fired if rule.veto}
    points |= dict.fromkeys(vetoed.difference(IN_THE_TOTAL), 0)
    federal = False if "federal" in vetoed else _federal(points["federal"], thresholds)
    further = []
    if federal is False and "federal" not in vetoed:
        further.append(Reason(NOT_FEDERAL, _COST_OF_NOT_FEDERAL, "So it is not a federal work", "", "federal"))
    total = round(sum(points[sign] for sign in IN_THE_TOTAL) + sum(reason.weight for reason in further), 6)
    if vetoed & {"publication", "federal"}:
        ranked = _ranked(fired, "out")
        sure = points["doubt"] <= 0
        return Outcome("out", _kind(ranked, "out"), total, 0, sure, federal, False, None, ranked, tuple(further))

    is_part = points["part"] >= thresholds.part and "part" not in vetoed
    scope = "out" if total < thresholds.accept else "part" if is_part else "in"
    scope = "special" if points["special"] >= thresholds.special else scope
    ranked = _ranked(fired, scope)
    kind = _kind(ranked, scope)
    cause = next((rule.cause or rule.kind or rule.means for rule in ranked), None) if scope == "special" else None
    catalog_only = points["catalog-only"] >= thresholds.catalog_only
    if federal is not False and (set_kind := _kind_with_a_setting(fired, scope, kind, kinds)):
        kind, setting = set_kind, kinds[set_kind]
        further.append(reason := _setting_applied(kind, setting, scope, total - thresholds.accept))
        total += reason.weight
        catalog_only |= setting == "catalog-only"
        cause = kind if setting == "special" else None
        scope = setting if setting in ("out", "special") else scope if scope in ACCEPTED else "in"
        points["doubt"] += scope == "in" and not federal  # the rules for its kind never had to ask whose it is
    score = 0.5 + math.tanh((total - thresholds.accept) / thresholds.spread / 2) / 2
    sure = (
        points["doubt"] <= 0
        and _sure(scope, total, points["special"], thresholds)
        and (federal is not False or scope == "out")
    )
    return Outcome(
        scope, kind, total, score, sure, federal, catalog_only and scope != "out", cause, ranked, tuple(further)
    )


def _federal(points: float, thresholds: Thresholds) -> bool | None:
    return False if points <= thresholds.not_federal else True if points >= thresholds.federal else None


def _sure(scope: str, total: float, special: float, thresholds: Thresholds) -> bool:
    if scope == "out":
        return total <= thresholds.sure_out
    return scope != "special" and special <= 0 and total >= thresholds.sure_in


def _bears_out(rule: Rule, scope: str) -> bool:
    if scope == "out":
        return rule.sign_of in IN_THE_TOTAL and (rule.weight < 0 or (rule.veto and rule.sign_of != "part"))
    return rule.weight >= 0 and not rule.veto and rule.sign_of == ("publication" if scope == "in" else scope)


def _ranked(fired: Iterable[Rule], scope: str) -> tuple[Rule, ...]:
    return tuple(sorted(fired, key=lambda rule: (not _bears_out(rule, scope), not rule.veto, -abs(rule.weight))))


def _kind(ranked: Iterable[Rule], scope: str) -> str | None:
    return next((rule.kind for rule in ranked if rule.kind and _bears_out(rule, scope)), None)


def _kind_with_a_setting(fired: Sequence[Rule], scope: str, kind: str | None, kinds: Mapping[str, str]) -> str | None:
    """A rejected file is of the one kind that weighed most. An accepted one may be both a report and a draft."""
    if scope == "out":
        return kind if kinds.get(kind or "", "out") != "out" else None
    if scope == "special":
        return None
    own = [rule.kind for rule in fired if rule.kind and rule.weight >= 0 and rule.sign_of in IN_THE_TOTAL]
    return next((each for setting in KIND_SETTINGS[1:] for each in own if kinds.get(each) == setting), None)


def _setting_applied(kind: str, setting: str, scope: str, margin: float) -> Reason:
    """Its weight puts the file as far on the other side of `accept` as it was on this one."""
    turns = setting != "special" and (scope == "out") != (setting == "out")
    weight = round(-2 * margin or -0.5, 6) if turns else 0.0
    return Reason(KIND_SETTING, weight, f'The setting for the kind "{kind}" is "{setting}"', "")
