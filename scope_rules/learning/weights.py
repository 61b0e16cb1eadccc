"""Logistic regression that starts from the weights in use, and moves each only as far as the labels bear out."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray
from sklearn.linear_model import LogisticRegression

from scope_rules.learning.lessons import Lesson, folds_of
from scope_rules.rule import Rule
from scope_rules.ruleset import RuleSet
from scope_rules.weighing import KIND_SETTING, Thresholds

Floats = NDArray[np.float64]
_FREEDOMS = (0.01, 0.03, 0.1, 0.3, 1.0, 3.0)  # scikit-learn's C: the higher, the further weights may move
_DECREE = 50  # a weight as large as this was meant to settle the matter, and is left alone
_WIDEST_MARGIN = 30
_LEAST_WEIGHT, _WEIGHT_AFRESH = 0.3, 2
_LEAST_SURE_LOGIT, _MOST_SURE_LOGIT = 2.2, 4  # scores of 0.9 and 0.98
_BORDERLINE_COUNTS = 0.5
_SPREADS = np.geomspace(0.5, 20, 150)


@dataclass(frozen=True, slots=True)
class _Table:
    fired: Floats  # a row for each document, and a column for each rule
    margins: Floats  # by how much each total is above `accept`
    truths: Floats
    counts: Floats
    folds: NDArray[np.int64]

    def only(self, rows: NDArray[np.bool]) -> "_Table":
        return _Table(self.fired[rows], self.margins[rows], self.truths[rows], self.counts[rows], self.folds[rows])


def _is_learnable(rule: Rule) -> bool:
    """The other signs have sums and thresholds of their own, which a label of in or out says nothing about."""
    return rule.sign_of == "publication" and not rule.veto and 0 < abs(rule.weight) < _DECREE


def refitted(rules: RuleSet, lessons: Sequence[Lesson], *, afresh: bool = False) -> RuleSet:
    """The same rules with new weights, and the thresholds that go with them. No weight changes its sign.

    `afresh` starts from the signs alone.
    """
    free = [rule for rule in rules.rules if _is_learnable(rule)]
    whole = _table(rules, free, lessons)
    if not free or len(set(whole.truths)) < 2:
        return rules
    priors = in_use = np.array([rule.weight for rule in free])
    margins_in_use = whole.margins
    if afresh:
        priors = np.sign(in_use) * _WEIGHT_AFRESH
        whole = replace(whole, margins=whole.margins + whole.fired @ (priors - in_use))

    def held_out_fit(freedom: float) -> tuple[float, float, float]:
        margins = whole.margins.copy()
        for held in (whole.folds == fold for fold in set(whole.folds)):
            margins[held] += whole.fired[held] @ (_fit(whole.only(~held), priors, freedom) - priors)
        loss, spread = _calibrated(margins, whole.truths, whole.counts)
        mistakes = float(whole.counts @ ((margins >= 0) != whole.truths))
        return loss + mistakes, spread, freedom

    # Both come from documents that the weights had not seen, or the score would claim too much.
    _, spread, freedom = min(map(held_out_fit, _FREEDOMS))
    fitted = _fit(whole, priors, freedom)
    weights = dict(zip((rule.id for rule in free), fitted.tolist(), strict=True))
    margins = whole.margins + whole.fired @ (fitted - priors)
    return replace(
        rules,
        rules=tuple(replace(rule, weight=weights.get(rule.id, rule.weight)) for rule in rules.rules),
        thresholds=_rescaled(rules.thresholds, margins_in_use, margins, spread),
    )


def _rescaled(thresholds: Thresholds, before: Floats, after: Floats, spread: float) -> Thresholds:
    """New weights shift the scale, so each bound of `sure` moves to leave the same share of its side in doubt."""

    def reach(side: int, old: float) -> float:
        then, now = (side * margins[side * margins >= 0] for margins in (before, after))
        same = np.quantile(now, np.mean(then < old)) if len(then) and len(now) else old
        return float(np.clip(same, _LEAST_SURE_LOGIT * spread, max(old, _MOST_SURE_LOGIT * spread)))

    accept = thresholds.accept
    sure_in, sure_out = accept + reach(1, thresholds.sure_in - accept), accept - reach(-1, accept - thresholds.sure_out)
    return replace(thresholds, spread=round(spread, 2), sure_in=round(sure_in, 1), sure_out=round(sure_out, 1))


def _table(rules: RuleSet, free: Sequence[Rule], lessons: Sequence[Lesson]) -> _Table:
    rows, fold_of = [], folds_of(lessons)
    for lesson in lessons:
        outcome = rules.weigh(lesson.fired)
        is_turned = any(reason.rule == KIND_SETTING and reason.weight for reason in outcome.further)
        if lesson.label != "special" and not (outcome.vetoed or is_turned):
            rows.append((lesson, outcome.total - rules.thresholds.accept))
    return _Table(
        np.array([[rule.id in lesson.fired for rule in free] for lesson, _ in rows], float).reshape(
            len(rows), len(free)
        ),
        np.array([margin for _, margin in rows], float),
        np.array([lesson.is_publication for lesson, _ in rows], float),
        np.array([_BORDERLINE_COUNTS if lesson.borderline else 1 for lesson, _ in rows], float),
        np.array([fold_of[lesson.group] for lesson, _ in rows], np.int64),
    )


def _fit(table: _Table, priors: Floats, freedom: float) -> Floats:
    """The present total is a feature beside the rules, so the penalty pulls towards the present weights, not to 0."""
    if len(set(table.truths)) < 2:
        return priors
    model = LogisticRegression(C=freedom, fit_intercept=False, solver="liblinear", tol=1e-6, random_state=0)
    model.fit(np.column_stack([_bounded(table.margins), table.fired]), table.truths, sample_weight=table.counts)
    slope, *moves = model.coef_[0]
    weights = priors + np.array(moves) / max(slope, 0.25)  # in points, and bounded where the totals tell nothing
    kept: Floats = np.sign(priors) * np.maximum(np.sign(priors) * weights, np.minimum(_LEAST_WEIGHT, abs(priors)))
    return np.where(abs(kept - priors) < 0.05, priors, np.round(kept, 1))


def _bounded(margins: Floats) -> Floats:
    return np.clip(margins, -_WIDEST_MARGIN, _WIDEST_MARGIN)


def _calibrated(margins: Floats, truths: Floats, counts: Floats) -> tuple[float, float]:
    """The least loss, and the spread that gives it. The targets are Platt's, which allow for the set's small size."""
    publications, others = counts @ truths, counts @ (1 - truths)
    targets = np.where(truths == 1, (publications + 1) / (publications + 2), 1 / (others + 2))

    def loss(spread: float) -> float:
        logits = _bounded(margins) / spread
        return float(counts @ (np.logaddexp(0, logits) - targets * logits))

    return min((loss(spread), float(spread)) for spread in _SPREADS)
