"""A publication as a line of the queue, and how early it comes."""

from collections.abc import Callable
from typing import NamedTuple

from govharvest.pipeline.reviewing.standing import Standing
from govharvest.reports.entries import is_candidate
from govharvest.reports.values import Json
from govharvest.workspace.publications import Publication
from govharvest.workspace.reviews import UNREVIEWED

OPEN, MATCHED = "open", "matched"
VIEWS = (OPEN, "accepted", "rejected", "catalogued", "covered", MATCHED)
_PAGES_OF_A_REPORT = 20


class Signal(NamedTuple):
    points: int
    kind: str  # "doubt", "worth", or "verdict" where that says it already
    applies: Callable[[Publication], object]


SIGNALS = {
    "may be catalogued": Signal(4, "verdict", lambda each: each.verdict.verdict == "possible"),
    "scope unsure": Signal(2, "doubt", lambda each: not each.scope_decision.sure),
    "fields unsure": Signal(2, "doubt", lambda each: not each.metadata.trusted),
    "incomplete": Signal(2, "doubt", lambda each: each.grouping.missing or each.is_fragment),
    "altered": Signal(3, "doubt", lambda each: any(one.is_suspicious for one in each.lineage.transitions)),
    "gone from the site": Signal(6, "worth", lambda each: each.change == "vanished"),
    "in no catalog": Signal(3, "verdict", lambda each: each.verdict.verdict == "unreported"),
    "numbered report": Signal(2, "worth", lambda each: each.metadata.report_numbers or each.metadata.series),
    "substantial": Signal(
        2, "worth", lambda each: each.has_parts or (each.metadata.page_count or 0) >= _PAGES_OF_A_REPORT
    ),
}


def signals_of(publication: Publication) -> list[str]:
    return [name for name, signal in SIGNALS.items() if signal.applies(publication)]


def view_of(now: Standing) -> str | None:
    """None for what is no longer a publication, unless a person has decided on it."""
    verdict = now.stored.verdict
    if now.stored.merged_into or now.state != UNREVIEWED:
        return None if now.stored.merged_into else now.state
    if not now.stored.listed:
        return None
    return OPEN if is_candidate(verdict.verdict, verdict.records, now.decision) else MATCHED


def line_of(now: Standing) -> Json:
    publication, metadata, decision = now.stored, now.publication.metadata, now.decision
    signals = signals_of(publication)
    return {
        "id": publication.id,
        "version": now.version,
        "view": view_of(now),
        "priority": sum(SIGNALS[name].points for name in signals),
        "signals": signals,
        "title": metadata.title,
        "subtitle": metadata.subtitle,
        "authors": list(metadata.authors),
        "year": metadata.year,
        "report_numbers": list(metadata.report_numbers),
        "head": publication.head.url,
        "file_count": len(publication.files),
        "format": publication.format,
        "kind": publication.scope_decision.kind,
        "verdict": publication.verdict.verdict,
        "change": publication.change,
        "first_seen": publication.first_seen.date().isoformat(),
        "review": now.state,
        "reason": decision and decision.reason,
        "by": decision and decision.made_by,
    }
