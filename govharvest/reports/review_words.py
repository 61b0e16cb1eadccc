"""Decisions on publications, in sentences."""

from collections.abc import Iterator, Sequence

from sqlalchemy import Connection

from govharvest.pipeline.reviewing.choices import REASONS
from govharvest.pipeline.reviewing.recording import Act
from govharvest.reports.entries import CANDIDATE_VERDICTS
from govharvest.workspace import reviews
from govharvest.workspace.corrections import LABELS
from govharvest.workspace.reviews import COVERED, UNREVIEWED, Review


def cautions_on(act: Act) -> Iterator[str]:
    """What has followed from it, and may come as a surprise."""
    for each in act.decided:
        seen = each.review.seen
        if each.review.state == "accepted" != each.before.state and seen.verdict not in CANDIDATE_VERDICTS:
            matched = f"{seen.id} matches record {', '.join(seen.records)}"
            yield f"{matched}; accepting it holds that match to be false, and marking it unreviewed takes that back."
        if each.review.run and each.review.state == "rejected" != each.before.state:
            yield f"{seen.id} is the record of a serial. Its issues stay covered, now and later, unless it is reopened."
    for now in act.rematched:
        records = f" (record {', '.join(now.verdict.records)})" if now.verdict.records else ""
        fate = "" if now.verdict.verdict in CANDIDATE_VERDICTS else ", so it is no candidate"
        yield f"With its fields as they are now, {now.id} has the verdict {now.verdict.verdict}{records}{fate}."


def deed(now: Review, before: Review | None) -> str:
    """What one decision changed of the one before it, such as "accepted; corrected title"."""
    earlier = before.corrections if before else {}
    touched = [
        label.lower()
        for name, label in LABELS.items()
        if (name in now.corrections, now.corrections.get(name)) != (name in earlier, earlier.get(name))
    ]
    changes = []
    if (now.state, now.reason) != ((before.state, before.reason) if before else (UNREVIEWED, None)):
        state = {COVERED: "covered by a serial", "catalogued": "marked catalogued", UNREVIEWED: "reopened"}
        changes.append(state.get(now.state, now.state) + (f" ({REASONS[now.reason].lower()})" if now.reason else ""))
    if now.run and now.run != (before and before.run):
        changes.append("made the record of its serial")
    elif now.record_as != (before and before.record_as):
        changes.append(f"to be recorded as {now.record_as or 'the machine suggests'}")
    if touched:
        changes.append(f"{'restored' if now.undoes else 'corrected'} {', '.join(touched)}")
    if now.note and now.note != (before and before.note):
        changes.append(f"noted “{now.note}”")
    return "; ".join(changes) or "confirmed"


def deeds(history: Sequence[Review]) -> list[tuple[Review, str]]:
    return [(each, deed(each, reviews.in_force(history[:position]))) for position, each in enumerate(history)]


def deed_in(connection: Connection, decision: Review) -> str:
    earlier = [each for each in reviews.history(connection, decision.present_id) if each.id < decision.id]
    return deed(decision, reviews.in_force(earlier))
