"""An audit's sheet for its reviewers, and its findings as JSON values."""

from collections.abc import Sequence
from typing import BinaryIO

from govharvest.pipeline.scoping.auditing import STRATA, Reviewed
from govharvest.reports.rule_values import share
from govharvest.reports.sheets import write_sheet
from govharvest.reports.values import Json
from govharvest.workspace.audits import Audit, Drawn
from govharvest.workspace.labels import Label
from scope_rules.measuring.sampling import Estimate

_COLUMNS = ("number", "url", "title", "part_of", "scope", "kind", "note", "audit")


def write_audit_sheet(audit: Audit, reviews: Sequence[tuple[Drawn, Label | None]], out: BinaryIO) -> None:
    """It does not show what the rules said, which would lead the reviewer."""
    rows = (
        {"audit": audit.id, "number": number, "url": drawn.specimen.url, "title": drawn.title, "part_of": drawn.part_of}
        | ({"scope": label.scope, "kind": label.kind, "note": label.note} if label else {})
        for number, (drawn, label) in enumerate(reviews, 1)
    )
    write_sheet(_COLUMNS, rows, out)


def drawn(audit: Audit) -> Json:
    sample = audit.sample
    return {
        "audit": audit.id,
        "drawn_at": audit.drawn_at.isoformat(timespec="seconds"),
        "agency": sample.agency,
        "seed": sample.seed,
        "confidence": sample.confidence,
        "population": sample.populations,
        "drawn": {name: sum(each.stratum == name for each in sample.drawn) for name in STRATA},
    }


def found(reviewed: Reviewed) -> Json:
    findings = reviewed.findings
    return drawn(reviewed.audit) | {
        "reviewed": {name: len(stratum.labels) for name, stratum in reviewed.strata.items()},
        "accepted_right": share(findings.accepted_right),
        "rejected_right": share(findings.rejected_right),
        "accuracy": _estimate(findings.accuracy, 4),
        "recall": _estimate(findings.recall, 4),
        "missed_publications": _estimate(findings.missed_publications),
        "missed_parts": _estimate(findings.missed_parts),
        "mistakes": [
            {"url": each.specimen.url, "was": each.stratum, "scope": scope} for each, scope in reviewed.mistakes
        ],
    }


def _estimate(given: Estimate | None, places: int | None = None) -> Json | None:
    return {name: round(getattr(given, name), places) for name in ("value", "low", "high")} if given else None
