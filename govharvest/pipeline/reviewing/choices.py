"""What a person can say of a publication, and the decision that this makes of the one before."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from govharvest.errors import WrongCall
from govharvest.pipeline.reviewing.standing import Standing
from govharvest.pipeline.reviewing.typed import MOST_IN_A_FIELD
from govharvest.workspace.corrections import fields_of
from govharvest.workspace.reviews import COVERED, DUPLICATE, UNREVIEWED, Review, has_same_files

STATES = ("accepted", "rejected", "catalogued", UNREVIEWED)
RECORD_KINDS = ("monograph", "multipart", "serial", "integrating", "map", "video")
REASONS = {
    "not-a-publication": "Not a publication",
    "not-federal": "Not a federal publication",
    DUPLICATE: "A duplicate of another entry",
    "superseded": "Superseded, or a draft",
    "restricted": "Not for public release",
    "not-wanted": "Not wanted for this collection",
}
OUT_OF_SCOPE = ("not-a-publication", "not-federal")


@dataclass(frozen=True, slots=True)
class Decider:
    name: str
    origin: str  # the command or page


@dataclass(frozen=True, slots=True)
class Choice:
    """Whatever is None stays as it was, and an empty text clears it."""

    state: str | None = None
    reason: str | None = None
    record_as: str | None = None
    note: str | None = None
    fields: Mapping[str, Any] = field(default_factory=dict)  # as `typed.values_of` gives them
    version: str | None = None  # of the publication as it was shown; None asks for no check

    def __post_init__(self) -> None:
        for given, known, what in (
            (self.state, STATES, "decision"),
            (self.reason, REASONS, "reason"),
            (self.record_as, RECORD_KINDS, "kind of record"),
        ):
            if given and given not in known:
                raise WrongCall(f'"{given[:80]}" is no {what}; use one of {", ".join(known)}.')
        if self.reason and self.state != "rejected":
            raise WrongCall(f'The reason "{self.reason}" goes only with the decision "rejected".')
        if len(self.note or "") > 10 * MOST_IN_A_FIELD:
            raise WrongCall(f"The note is longer than the limit of {10 * MOST_IN_A_FIELD:,} characters.")


def decision_after(now: Standing, choice: Choice, decider: Decider) -> Review:
    before, state = now.decision, choice.state or now.state
    fresh = Review(state, None, None, now.seen, decider.origin, decider.name)
    kept = before if before and choice.state != UNREVIEWED else fresh
    same = kept if kept.state == state else fresh
    record_as = _either(choice.record_as, kept.record_as)
    corrections = _corrections(now, choice)
    return replace(
        fresh,
        # A correction is no new look at the catalog's verdict, which an acceptance is held against.
        seen=now.seen if choice.state or not before else replace(now.seen, **_verdict_of(before)),
        record_as=record_as,
        note=_either(choice.note, same.note),
        reason=_either(choice.reason, same.reason),
        corrections=corrections,
        confirmed=_confirmed(now, corrections, choice) if state == "accepted" else {},
        run=kept.run if record_as == "serial" else None,
        covered_by=same.covered_by if state == COVERED else None,
    )


def _either(given: str | None, before: str | None) -> str | None:
    return (before if given is None else given) or None


def _verdict_of(decision: Review) -> dict[str, Any]:
    return {"verdict": decision.seen.verdict, "records": decision.seen.records}


def _corrections(now: Standing, choice: Choice) -> dict[str, Any]:
    """A field that is set back to what was read is no longer corrected."""
    earlier = now.decision.corrections if now.decision else {}
    others = {name: value for name, value in earlier.items() if name not in choice.fields}
    read = fields_of(now.stored.metadata)
    return others | {name: value for name, value in choice.fields.items() if value != read[name]}


def _confirmed(now: Standing, corrections: dict[str, Any], choice: Choice) -> dict[str, Any]:
    before = now.decision
    earlier = before.confirmed if before and has_same_files(now.stored, before.seen) else {}
    shown = fields_of(now.stored.metadata) | earlier | dict(choice.fields)
    return {name: value for name, value in shown.items() if name not in corrections}
