"""What a draft changes in each description, and whether people would call that better or worse."""

from collections.abc import Sequence
from dataclasses import dataclass

from engine.metadata.judging import same_value
from engine.metadata.model import Metadata
from engine.metadata.offers import FIELDS, Value
from govharvest.pipeline.labelled import Labelled
from govharvest.pipeline.templating.drafts import Outcome
from govharvest.pipeline.templating.heads import Head

_COMPARED = ("title", *(field for field in FIELDS if field not in ("title", "authority")))


@dataclass(frozen=True, slots=True)
class Change:
    field: str
    before: Value | None
    after: Value | None
    judged: str | None  # "mends" or "spoils", on an accepted publication


@dataclass(frozen=True, slots=True)
class Effect:
    publication: str
    url: str
    outcome: Outcome
    changes: tuple[Change, ...]

    @property
    def spoils(self) -> bool:
        return any(change.judged == "spoils" for change in self.changes)

    @property
    def taken_from(self) -> str | None:
        """The template that it was described by, if the draft now wins it."""
        draft, before, after = self.outcome.tried.template, self.outcome.before, self.outcome.after
        return before.template if before and after and after.template == draft != before.template else None


@dataclass(frozen=True, slots=True)
class Effects:
    sample: Effect | None
    similar: Sequence[Effect]
    others: Sequence[Effect]  # they look unlike the sample, and yet it fits them
    accepted: Sequence[Effect]

    @property
    def spoiled(self) -> list[Effect]:
        return [each for each in self.accepted if each.spoils]


def effect_on(head: Head, outcome: Outcome, accepted: Labelled | None) -> Effect:
    before, after = outcome.before or Metadata(), outcome.after or Metadata()
    changes = (
        Change(field, getattr(before, field), getattr(after, field), _judged(field, before, after, accepted))
        for field in _COMPARED
        if getattr(before, field) != getattr(after, field)
    )
    return Effect(head.publication, head.url, outcome, tuple(changes))


def _judged(field: str, before: Metadata, after: Metadata, accepted: Labelled | None) -> str | None:
    if accepted is None or field not in accepted.keys:
        return None
    was_right, is_right = (same_value(field, accepted.expected, each) for each in (before, after))
    return None if was_right == is_right else "mends" if is_right else "spoils"
