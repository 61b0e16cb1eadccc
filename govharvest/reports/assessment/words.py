"""An assessment in plain sentences, and the names of its figures."""

from collections.abc import Iterator

from govharvest.pipeline.surveying.records import REASONS
from govharvest.reports.plurals import counted
from govharvest.reports.values import Json

NAMES = {
    "funnel": {
        "addresses": "Addresses tried",
        "files": "Files fetched",
        "in_scope": "Files in scope",
        "publications": "Publications",
        "candidates": "Candidates",
        "reviewed": "Reviewed by a person",
    },
    "verdicts": {
        "unreported": "Not in the catalog",
        "tangible": "Only in print, microform or disc",
        "possible": "Perhaps catalogued",
        "unchecked": "Not looked up",
        "online": "Catalogued online",
        "serial": "In a catalogued serial",
    },
    "changes": {"new": "New", "revised": "Revised", "moved": "Moved", "vanished": "Vanished", "same": "Unchanged"},
    "files": {
        "in": "In scope",
        "part": "In scope, as a part",
        "special": "Held for a person",
        "out": "Out of scope",
        "skipped": "Skipped",
        "failed": "Could not be read",
        "unsupported": "In a format that is not read",
        "unfetched": "Not fetched, or a dead link",
        "waiting": "Not assessed yet",
    },
    "unseen": {
        "queued": "Addresses not tried yet",
        "failed": "Files that could not be read",
        "unsupported": "Files in a format that is not read",
        "needs_ocr": "Files with scanned pages that need OCR",
        "waiting": "Files not assessed yet",
    },
    "audit": {
        "accuracy": "Share of files that the rules judged rightly",
        "recall": "Share of what is in scope that they kept",
        "missed_publications": "Publications wrongly rejected",
        "missed_parts": "Parts wrongly rejected",
    },
    "missing": {reason: words[0].upper() + words[1:] for reason, words in REASONS.items()},
}


def summary(found: Json) -> list[str]:
    if not found["agencies"]:
        return ["Nothing has been harvested yet."]
    parts = _finds, _catalogued, _review, _changes, _unseen, _records, _audit
    return [sentence for part in parts for sentence in part(found)]


def _finds(found: Json) -> Iterator[str]:
    funnel = found["funnel"]
    if not funnel["files"]:
        yield "No file has been fetched, so it is not known what has been published."
        return
    so_far = " so far" if any(not each["finished"] for each in found["crawls"]) else ""
    among = counted(funnel["files"], "file")
    yield f"The harvest has found {counted(funnel['publications'], 'publication')} among {among}{so_far}."
    if held := found["files"]["special"]:
        yield f"The rules leave {counted(held, 'file')} for a person to judge."


def _catalogued(found: Json) -> Iterator[str]:
    verdicts, total = found["verdicts"], found["funnel"]["publications"]
    if verdicts["unchecked"]:
        yield f"It is not known whether the catalog has {counted(verdicts['unchecked'], 'publication')}."
    if checked := total - verdicts["unchecked"]:
        lacks = f"{verdicts['unreported']:,} of {counted(checked, 'publication')}"
        tangible = f", and has {verdicts['tangible']:,} only in print, microform or disc" * bool(verdicts["tangible"])
        unsure = f" For {verdicts['possible']:,} more, a person must compare the records." * bool(verdicts["possible"])
        yield f"The catalog lacks {lacks} ({verdicts['unreported'] / checked:.0%}){tangible}.{unsure}"


def _review(found: Json) -> Iterator[str]:
    waiting, reviewed = found["review"]["waiting"], found["funnel"]["reviewed"]
    if waiting or reviewed:
        done = f"{counted(reviewed, 'publication has', 'publications have')} been" if reviewed else "none has been"
        yield f"{counted(waiting, 'candidate waits', 'candidates wait')} for a cataloguer, and {done} reviewed."
    decided = found["review"]["decided"]
    needless = {"catalogued": "marked {:,} as already catalogued", "covered": "covered {:,} by a new serial record"}
    if told := [words.format(decided[state]) for state, words in needless.items() if decided.get(state)]:
        yield f"Cataloguers have {' and '.join(told)}; the figures on the catalog go by its records alone."


def _changes(found: Json) -> Iterator[str]:
    changes = found["changes"]
    told = [f"{changes[name]:,} {name}" for name in ("new", "revised", "moved", "vanished") if changes[name]]
    if told and changes["new"] < found["funnel"]["publications"]:
        yield f"Changes among the publications, as last seen: {', '.join(told)}."


def _unseen(found: Json) -> Iterator[str]:
    unseen = found["could_not_look"]
    counts = (
        (unseen["addresses"], "address that the crawl could not get at", "addresses that the crawl could not get at"),
        (unseen["queued"], "address not tried yet", "addresses not tried yet"),
        (unseen["failed"] + unseen["unsupported"], "file that could not be read", "files that could not be read"),
        (unseen["needs_ocr"], "scan that needs OCR", "scans that need OCR"),
        (unseen["waiting"], "file not assessed yet", "files not assessed yet"),
    )
    if told := [counted(*each) for each in counts if each[0]]:
        yield f"There may be more publications in what could not be looked at: {', '.join(told)}."


def _records(found: Json) -> Iterator[str]:
    for each in found["coverage"] if found["coverage"] and found["agency"] else ():
        if (online := each["records"]["online"])["share"] is not None:
            held = f'The catalog "{each["catalog"]}" has {counted(online["total"], "online record")} of the agency'
            yield f"{held}, and the harvest found {online['found']:,} ({online['share']:.0%})."


def _audit(found: Json) -> Iterator[str]:
    if (audit := found["audit"]) and (missed := audit["missed_publications"]):
        yield (
            f"By an audit of {audit['drawn_at'][:10]}, the rules wrongly rejected about "
            f"{counted(missed['value'], 'publication')} (between {missed['low']:,} and {missed['high']:,}, with "
            f"{audit['confidence']:.0%} confidence)."
        )
