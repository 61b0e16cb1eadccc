"""Results as JSON values. Keys are named here one by one, so that no private field becomes public by accident."""

from typing import Any

from catalog_match.verdict import Verdict
from engine.metadata.model import Metadata
from scope_rules.decision import Decision

Json = dict[str, Any]


def described(metadata: Metadata) -> Json:
    return {
        "title": metadata.title,
        "subtitle": metadata.subtitle,
        "authors": list(metadata.authors),
        "year": metadata.year,
        "report_numbers": list(metadata.report_numbers),
        "publisher": metadata.publisher,
        "abstract": metadata.abstract,
        "language": metadata.language,
        "edition": metadata.edition,
        "doi": metadata.doi,
        "page_count": metadata.page_count,
        "issued": metadata.issued,
        "place": metadata.place,
        "responsibility": metadata.responsibility,
        "authority": metadata.authority,
        "distribution": metadata.distribution,
        "series": metadata.series,
        "isbns": list(metadata.isbns),
        "issn": metadata.issn,
        "contract_numbers": list(metadata.contract_numbers),
        "keywords": list(metadata.keywords),
        "degree": metadata.degree,
        "program": metadata.program,
        "institution": metadata.institution,
        "advisor": metadata.advisor,
        "other": metadata.other,
        "form": metadata.form,
        "template": metadata.template,
        "method": metadata.method,
        "trusted": metadata.trusted,
        "evidence": {
            name: {"source": each.source, "text": each.text, "page": each.page, "box": each.box}
            for name, each in metadata.evidence.items()
        },
    }


def decided(decision: Decision) -> Json:
    return {
        "scope": decision.scope,
        "kind": decision.kind,
        "sure": decision.sure,
        "score": decision.score,
        "reasons": [
            {"rule": each.rule, "weight": each.weight, "text": each.text, "found": each.found}
            for each in decision.reasons
        ],
    }


def matched(verdict: Verdict) -> Json:
    return {
        "verdict": verdict.verdict,
        "records": list(verdict.records),
        "near": list(verdict.near),
        "reasons": list(verdict.reasons),
    }
