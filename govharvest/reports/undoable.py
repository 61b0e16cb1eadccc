"""The latest thing that a person did and can take back: a decision, or a merge, split or new order."""

from dataclasses import dataclass

from sqlalchemy import Connection

from govharvest.pipeline.reviewing.undoing import last_to_undo
from govharvest.reports.review_words import deed_in
from govharvest.workspace import regroupings, reviews
from govharvest.workspace.regroupings import DEEDS


@dataclass(frozen=True, slots=True)
class Undoable:
    kind: str  # "decision" or "grouping"
    number: int
    words: str


def undoable(connection: Connection, name: str) -> Undoable | None:
    decision, regrouping = last_to_undo(connection, name), regroupings.last_standing(connection, name)
    if regrouping and not (decision and decision.made_at > regrouping.made_at):
        head = regrouping.sets[0][0].file.url.rpartition("/")[2]
        return Undoable("grouping", regrouping.id, f"{DEEDS[regrouping.action]}: {head}")
    if not (decision and decision.act):
        return None
    others = reviews.size_of_act(connection, decision.act) - 1
    title = f"“{decision.seen.title or decision.seen.id}”" + (f" and {others:,} more" if others else "")
    return Undoable("decision", decision.act, f"{deed_in(connection, decision)}: {title}")
