"""Grouping an agency's stored files, under the rules and under people's merges and splits."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from functools import partial

from sqlalchemy import Connection

from govharvest.pipeline.grouping.editions import is_same_edition, statements_of
from govharvest.workspace import assessments, regroupings
from govharvest.workspace.links import Links
from govharvest.workspace.regroupings import DEEDS, MERGE, ORDER, Regrouping, SeenFile
from govharvest.workspace.results import Assessment
from grouping.assembly import Observer, assemble
from grouping.model import Bundle, Group, Member, Placed
from grouping.rules.ruleset import GroupingRules


class Gathering:
    def __init__(self, connection: Connection, agency_id: int) -> None:
        self._connection, self._agency_id = connection, agency_id
        self.members = {member.key: member for member in assessments.members(connection, agency_id)}
        self.links = Links(connection, agency_id)
        history = regroupings.of_agency(connection, agency_id)
        standing = regroupings.in_force(history)
        holding = {mark: each for each in self.members.values() for mark in each.marks} if standing else {}
        self.decisions = [self._followed(each, holding) for each in standing]
        undone = {each.undoes for each in history}
        merged_once = _marks_in(each for each in history if each.action == MERGE and each.id in undone)
        self.released = merged_once - _marks_in(self.decisions)  # the files of merges that were taken back

    def groups(self, rules: GroupingRules, observe: Observer | None = None) -> list[Group]:
        references = partial(self.links.references, self._connection)
        return assemble(self.members.values(), lambda page: references(page.key), rules, self._bundles(), observe)

    def assessment(self, key: str) -> Assessment:
        return assessments.assessment_of(self._connection, self._agency_id, key)

    def _bundles(self) -> list[Bundle]:
        """A file stays where the latest decision that names it put it."""
        bundles, taken = [], set[str]()
        ordered = _marks_in(each for each in self.decisions if each.action == ORDER)
        for decision in reversed(self.decisions):
            for files in decision.followed:
                present = ((member, each.file) for each in files if (member := self._unchanged(each)))
                placed = [Placed(one, file.role, file.label) for one, file in present if one.content not in taken]
                taken.update(each.member.content for each in placed)
                is_ordered = any(each.member.content in ordered for each in placed)
                bundles.append(Bundle(tuple(placed), _reason(decision), is_ordered))
        return bundles

    def _followed(self, decision: Regrouping, holding: Mapping[str, Member]) -> Regrouping:
        followed = tuple(tuple(self._as_now(each, holding) for each in files) for files in decision.followed)
        return replace(decision, followed=followed)

    def _as_now(self, seen: SeenFile, holding: Mapping[str, Member]) -> SeenFile:
        """Where it has moved to, or as it has been corrected. No one has decided on a new edition."""
        same = self._unchanged(seen) or next((holding[mark] for mark in seen.file.marks if mark in holding), None)
        if member := same or self.members.get(seen.file.key):
            now = self.assessment(member.key)
            if same or is_same_edition(seen.statements, seen.sketch, now):
                file = replace(seen.file, key=member.key, url=member.url, sha256=member.sha256, content=member.content)
                return SeenFile(file, now.sketch, statements_of(now))
        return seen

    def _unchanged(self, seen: SeenFile) -> Member | None:
        member = self.members.get(seen.file.key)
        return member if member and seen.file.is_same_as(member) else None


def _marks_in(decisions: Iterable[Regrouping]) -> set[str]:
    return {mark for each in decisions for files in each.followed for seen in files for mark in seen.file.marks}


def _reason(decision: Regrouping) -> str:
    note = f": {decision.note}" if decision.note else ""
    return f"{decision.made_by} {DEEDS[decision.action]} on {decision.made_at.date()} (decision {decision.id}){note}"
