"""From the rules that fired to an outcome. This needs nothing of the file, so other weights can be tried at no cost."""

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace

from scope_rules.decision import ACCEPTED, REJECTING, Reason
from scope_rules.rule import IN_THE_TOTAL, SIGNS, Rule

KIND_SETTINGS = ("in", "out", "special", "catalog-only")
KIND_SETTING = "(kinds)"
# A state's report has all the signs of a publication, and this outweighs them.
_NOT_FEDERAL = Reason("(not federal)", -12, "So it is not a federal work", "", "federal")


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
    federal: bool | None
    catalog_only: bool  # if it is kept
    cause: str | None
    in_doubt: bool  # whatever its total
    ranked: tuple[Rule, ...]  # those that bear the outcome out come first, the weightiest at the head
    further: tuple[Reason, ...]  # those that follow from the rules
    vetoed: bool
    score: float = 0
    sure: bool = False


def weigh(fired: Sequence[Rule], thresholds: Thresholds, kinds: Mapping[str, str]) -> Outcome:
    points = _points(fired)
    vetoes = {rule.sign_of for rule in fired if rule.veto}
    federal = False if "federal" in vetoes else _federal(points["federal"], thresholds)
    further = (_NOT_FEDERAL,) if federal is False and "federal" not in vetoes else ()
    total = round(sum(points[sign] for sign in IN_THE_TOTAL) + sum(reason.weight for reason in further), 6)
    vetoed = not vetoes.isdisjoint(REJECTING)
    scope = "out" if vetoed else _scope(total, points, "part" not in vetoes, thresholds)
    ranked = _ranked(fired, scope)
    outcome = Outcome(
        scope,
        _kind(ranked, scope),
        total,
        federal,
        catalog_only=points["catalog-only"] >= thresholds.catalog_only,
        cause=(ranked[0].cause or ranked[0].kind or ranked[0].means) if scope == "special" else None,
        in_doubt=points["doubt"] > 0 or (scope in ACCEPTED and federal is False),
        ranked=ranked,
        further=further,
        vetoed=vetoed,
    )
    if vetoed:
        return replace(outcome, sure=not outcome.in_doubt)
    if federal is not False and (kind := _kind_with_a_setting(fired, scope, outcome.kind, kinds)):
        outcome = _with_setting(outcome, kind, kinds[kind], total - thresholds.accept)
    score = 0.5 + math.tanh((outcome.total - thresholds.accept) / thresholds.spread / 2) / 2
    sure = not outcome.in_doubt and _sure(outcome.scope, outcome.total, points["special"], thresholds)
    return replace(outcome, score=score, sure=sure)


def _points(fired: Iterable[Rule]) -> dict[str, float]:
    points = dict.fromkeys(SIGNS, 0.0)
    for rule in fired:
        points[rule.sign_of] += rule.weight
    struck = {rule.sign_of for rule in fired if rule.veto}.difference(IN_THE_TOTAL)
    # Rounded, so that weights such as 0.1 add up to a threshold as they do on paper.
    return {sign: 0 if sign in struck else round(each, 6) for sign, each in points.items()}


def _scope(total: float, points: Mapping[str, float], may_be_part: bool, thresholds: Thresholds) -> str:
    if points["special"] >= thresholds.special:
        return "special"
    if total < thresholds.accept:
        return "out"
    return "part" if may_be_part and points["part"] >= thresholds.part else "in"


def _federal(points: float, thresholds: Thresholds) -> bool | None:
    return False if points <= thresholds.not_federal else True if points >= thresholds.federal else None


def _sure(scope: str, total: float, special: float, thresholds: Thresholds) -> bool:
    if scope == "out":
        return total <= thresholds.sure_out
    return scope != "special" and special <= 0 and total >= thresholds.sure_in


def _bears_out(rule: Rule, scope: str) -> bool:
    if scope == "out":
        return rule.sign_of in REJECTING if rule.veto else rule.sign_of in IN_THE_TOTAL and rule.weight < 0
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


def _with_setting(outcome: Outcome, kind: str, setting: str, margin: float) -> Outcome:
    """The setting's weight puts the file as far on the other side of `accept` as it was on this one."""
    turns = setting != "special" and (outcome.scope == "out") != (setting == "out")
    weight = round(-2 * margin or -0.5, 6) if turns else 0.0
    scope = setting if setting in ("out", "special") else "in" if turns else outcome.scope
    return replace(
        outcome,
        scope=scope,
        kind=kind,
        total=outcome.total + weight,
        catalog_only=setting == "catalog-only" or outcome.catalog_only,
        cause=kind if scope == "special" else None,
        in_doubt=outcome.in_doubt or (turns and scope == "in" and not outcome.federal),
        further=(Reason(KIND_SETTING, weight, f'The setting for the kind "{kind}" is "{setting}"', ""),),
    )
