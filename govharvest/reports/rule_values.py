"""Rules, and how they did on the regression set, as JSON values."""

from dataclasses import replace
from typing import TYPE_CHECKING

from govharvest.pipeline.scoping.comparing import Flip
from govharvest.reports.values import Json, decided
from govharvest.workspace.examples import Baseline
from scope_rules.measuring.figures import Figures
from scope_rules.measuring.regression import Report, Trial, Worth
from scope_rules.measuring.shares import Share
from scope_rules.rule import Rule

if TYPE_CHECKING:
    from scope_rules.learning.course import Learned

SHARES = (
    *("precision", "recall", "rejected_right", "others_rejected", "marked_sure", "sure_right"),
    *("special_found", "borderline_agreed", "right"),
)


def rule_line(rule: Rule) -> Json:
    return {
        "rule": rule.id,
        "weight": rule.weight,
        "veto": rule.veto,
        "sign_of": rule.sign_of,
        "kind": rule.kind,
        "cause": rule.cause,
        "text": rule.means,
    }


def share(given: Share) -> Json:
    value = None if given.value is None else round(given.value, 6)
    return {
        "count": given.count,
        "of": given.of,
        "value": value,
        "low": round(given.low, 6),
        "high": round(given.high, 6),
    }


def figures(given: Figures) -> Json:
    bands = [
        {"least": band.least, "score": round(band.score, 3), "publications": share(band.publications)}
        for band in given.calibration
    ]
    log_loss = None if given.log_loss is None else round(given.log_loss, 4)
    return {name: share(getattr(given, name)) for name in SHARES} | {"log_loss": log_loss, "calibration": bands}


def tested(report: Report, baseline: Baseline | None) -> Json:
    return {
        "documents": len(report.trials),
        "baseline": baseline and {"at": baseline.made_at.isoformat(timespec="seconds"), "by": baseline.made_by},
        **figures(report.figures),
        **{state: list(map(_trial, report.having(state))) for state in ("regressed", "fixed", "wrong")},
        "rules": list(map(_worth, report.rules)),
    }


def _trial(trial: Trial) -> Json:
    return {
        "url": trial.url,
        "label": trial.label,
        "borderline": trial.borderline,
        "before": trial.before,
        "now": trial.answer.scope,
        "scope_decision": trial.decision and decided(trial.decision),
        "error": trial.problem,
    }


def _worth(worth: Worth) -> Json:
    without = {"breaks": list(worth.breaks), "fixes": list(worth.fixes)}
    precision = worth.precision and share(worth.precision)
    return rule_line(worth.rule) | {"hits": worth.hits, "precision": precision, "if_removed": without}


def flipped(flip: Flip) -> Json:
    old, new = ({each.rule: each for each in decision.reasons} for decision in (flip.old, flip.new))
    changed = [
        {
            "rule": name,
            "old": old[name].weight if name in old else None,
            "new": new[name].weight if name in new else None,
        }
        | {"veto": (new.get(name) or old[name]).veto}
        for name in new | old
        if name not in old or name not in new or replace(old[name], found="") != replace(new[name], found="")
    ]
    line = {"url": flip.url, "agency": flip.agency, "label": flip.label}
    return line | {"old": decided(flip.old), "new": decided(flip.new), "changes": changed}


def learned(result: "Learned", grouped_by: str) -> Json:
    pairs = zip(result.before.rules, result.reweighted.rules, strict=True)
    return {
        "documents": result.in_use.right.of,
        "grouped_by": grouped_by,
        "groups": result.groups,
        "in_use": figures(result.in_use),
        "with_weights": figures(result.with_weights),
        "with_phrases": result.with_phrases and figures(result.with_phrases),
        "gain": result.gain,
        "thresholds": {name: getattr(result.reweighted.thresholds, name) for name in ("sure_in", "sure_out", "spread")},
        "weights": [{"rule": old.id, "old": old.weight, "new": new.weight} for old, new in pairs if old != new],
        "phrases": [
            rule_line(each.rule) | {"mends": each.mends, "breaks": each.breaks, "enabled": result.phrases_help}
            for each in result.proposals
        ],
    }
