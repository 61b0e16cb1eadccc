"""Decisions on publications, in sentences."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from sqlalchemy import Connection

from engine.metadata.names.parts import names_a_thing
from govharvest.pipeline.names import short_name
from govharvest.pipeline.reviewing.choices import REASONS
from govharvest.pipeline.reviewing.recording import Act
from govharvest.pipeline.reviewing.standing import Standing
from govharvest.pipeline.reviewing.typed import as_typed
from govharvest.reports.entries import CANDIDATE_VERDICTS
from govharvest.workspace import reviews
from govharvest.workspace.corrections import LABELS, fields_of
from govharvest.workspace.reviews import COVERED, UNREVIEWED, Review

_MOST_NAMED = 10


def cautions_on(act: Act) -> Iterator[str]:
    """What has followed from it, and may come as a surprise."""
    for each in act.decided:
        seen = each.review.seen
        if each.review.state == "accepted" != each.before.state and seen.verdict not in CANDIDATE_VERDICTS:
            matched = f"{seen.id} matches record {', '.join(seen.records)}"
            yield f"{matched}; accepting it holds that match to be false, and marking it unreviewed takes that back."
        authors = each.review.corrections.get("authors", ())
        for name in (one for one in authors if one not in each.before.publication.metadata.authors):
            if names_a_thing(name.split()):
                yield f"“{name}” is entered as a person. If it is a body, move it from Authors to Publisher."
        if each.review.run and each.review.state == "rejected" != each.before.state:
            yield f"{seen.id} is the record of a serial. Its issues stay covered, now and later, unless it is reopened."
    covered = [each.review.seen for each in act.decided if each.review.state == COVERED != each.before.state]
    if covered:
        names = ", ".join(short_name(each.files[0].url) for each in covered[:_MOST_NAMED])
        yield f"The serial's record now covers {names}{' and more' * (len(covered) > _MOST_NAMED)}."
    for now in act.rematched:
        records = f" (record {', '.join(now.verdict.records)})" if now.verdict.records else ""
        fate = "" if now.verdict.verdict in CANDIDATE_VERDICTS else ", so it is no candidate"
        yield f"With its fields as they are now, {now.id} has the verdict {now.verdict.verdict}{records}{fate}."


def deed(now: Review, before: Review | None) -> str:
    """What one decision changed of the one before it, such as "accepted; corrected title"."""
    touched = [LABELS[name].lower() for name in reviews.corrected_between(before, now)]
    changes = []
    if (now.state, now.reason) != ((before.state, before.reason) if before else (UNREVIEWED, None)):
        state = {COVERED: "covered by a serial", "catalogued": "marked catalogued", UNREVIEWED: "reopened"}
        changes.append(state.get(now.state, now.state) + (f" ({REASONS[now.reason].lower()})" if now.reason else ""))
    if now.run and now.run != (before and before.run):
        changes.append("made the record of its serial")
    elif now.record_as != (before and before.record_as):
        changes.append(f"set the kind of record to {now.record_as or 'automatic'}")
    if touched:
        changes.append(f"{'restored' if now.undoes else 'corrected'} {', '.join(touched)}")
    if now.note and now.note != (before and before.note):
        changes.append(f"noted “{now.note}”")
    return "; ".join(changes) or "confirmed"


def deeds(history: Sequence[Review]) -> list[tuple[Review, str]]:
    return [(each, deed(each, _before(each, history))) for each in history]


def deed_in(connection: Connection, decision: Review) -> str:
    return deed(decision, _before(decision, reviews.history(connection, decision.present_id)))


def _before(decision: Review, history: Sequence[Review]) -> Review | None:
    """As it stood then, before any later merge."""
    seen = decision.seen
    earlier = (each for each in history if each.id < decision.id and each.seen.id in (seen.id, *seen.former_ids))
    return reviews.in_force([replace(each, present_id=seen.id) for each in earlier])


def dropped_in_merging(whole: Standing) -> Iterator[str]:
    latest = {each.seen.id: each for each in whole.history if each.seen.id != whole.stored.id}
    now = fields_of(whole.publication.metadata)
    for each in latest.values():
        typed = each.corrections.items()
        lost = [f"{LABELS[name].lower()} “{as_typed(value)}”" for name, value in typed if value and value != now[name]]
        if lost:
            yield f"These corrections of the other entry do not apply to the whole: {', '.join(lost)}."
