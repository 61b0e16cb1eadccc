"""Grouping an agency's stored files, under the rules and under people's merges and splits."""

from collections.abc import Iterator, Mapping, Sequence
from functools import partial

from sqlalchemy import Connection

from govharvest.pipeline.grouping.identity import is_same_edition, statements_of
from govharvest.workspace import assessments, regroupings
from govharvest.workspace.links import Links
from govharvest.workspace.regroupings import MERGE, Regrouping, SeenFile
from grouping.assembly import Observer, assemble
from grouping.model import Bundle, Group, Member, Placed
from grouping.rules.ruleset import GroupingRules


class Gathering:
    def __init__(self, connection: Connection, agency_id: int) -> None:
        self._connection, self._agency_id = connection, agency_id
        self.members = {member.key: member for member in assessments.members(connection, agency_id)}
        self.links = Links(connection, agency_id)

    def groups(self, rules: GroupingRules, observe: Observer | None = None) -> list[Group]:
        references = partial(self.links.references, self._connection)
        return assemble(self.members.values(), lambda page: references(page.key), rules, self._bundles(), observe)

    def _bundles(self) -> list[Bundle]:
        """A file stays where the latest decision that names it put it."""
        decisions = regroupings.in_force(regroupings.of_agency(self._connection, self._agency_id))
        members = self.members.values() if decisions else ()
        holding = {mark: member for member in members for mark in (member.sha256, member.content)}
        bundles, taken = [], set[str]()
        for decision in reversed(decisions):
            for files in decision.sets:
                placed = [each for each in self._present(files, holding) if each.member.content not in taken]
                taken.update(each.member.content for each in placed)
                bundles.append(Bundle(tuple(placed), _reason(decision)))
        return bundles

    def _present(self, files: Sequence[SeenFile], holding: Mapping[str, Member]) -> Iterator[Placed]:
        for seen in files:
            member = next((holding[mark] for mark in seen.file.marks if mark in holding), None)
            if member := member or self._corrected(seen):
                yield Placed(member, seen.file.role, seen.file.label)

    def _corrected(self, seen: SeenFile) -> Member | None:
        """What is at its address now, unless that is a new edition, on which no one has decided."""
        if seen.file.key not in self.members:
            return None
        now = assessments.assessment_of(self._connection, self._agency_id, seen.file.key)
        is_same = is_same_edition((seen.statements, seen.sketch), (statements_of(now.metadata, now.format), now.sketch))
        return self.members[seen.file.key] if is_same else None


def _reason(decision: Regrouping) -> str:
    deed = "merged these files" if decision.action == MERGE else "split this from other files"
    note = f": {decision.note}" if decision.note else ""
    return f"{decision.made_by} {deed} on {decision.made_at.date()} (decision {decision.id}){note}"
