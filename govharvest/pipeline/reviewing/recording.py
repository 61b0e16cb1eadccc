"""Recording what a person has decided about publications."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace

from sqlalchemy import Connection

from govharvest.pipeline.reviewing.choices import Choice, Decider, decision_after
from govharvest.pipeline.reviewing.standing import Standing, standing_of
from govharvest.pipeline.reviewing.teaching import lesson_of, teach
from govharvest.pipeline.scoping.finding import Finder
from govharvest.pipeline.verdicts import Matcher, open_matcher
from govharvest.workspace import publications, reviews, schema
from govharvest.workspace.agencies import StoredAgency
from govharvest.workspace.folder import Workspace
from govharvest.workspace.publications import Publication
from govharvest.workspace.reviews import UNREVIEWED, Review


@dataclass(frozen=True, slots=True)
class Decided:
    before: Standing
    review: Review
    is_new: bool  # false if the same decision stood already

    @property
    def after(self) -> Standing:
        return replace(self.before, history=[*self.before.history, self.review]) if self.is_new else self.before


@dataclass
class Act:
    """All that one action records, in one transaction. It is undone as one."""

    connection: Connection
    decider: Decider
    number: int
    matcher: Matcher
    finder: Finder
    undoes: int | None = None
    decided: list[Decided] = field(default_factory=list)
    rematched: list[Publication] = field(default_factory=list)  # those whose verdict a correction has changed
    # Those with a publication that is out of the list, and that `run.apply_decision` may now bring back.
    to_reassess: set[StoredAgency] = field(default_factory=set)

    def look_at(self, publication_id: str) -> Standing:
        found = standing_of(self.connection, publication_id)
        return replace(found, stored=self.matcher.current(found.stored, found.agency.real_name))

    def as_seen_for(self, publication_id: str, choice: Choice) -> Standing:
        """Raises Conflict if it is no longer what the choice was made on."""
        now = self.look_at(publication_id)
        now.check_version(choice.version)
        if choice.state == "accepted":
            now.check_match_was_seen(choice.version)
        return now

    def choose(self, publication_id: str, choice: Choice) -> Decided:
        now = self.as_seen_for(publication_id, choice)
        made = self.state(now, decision_after(now, choice, self.decider))
        if choice.state and not now.stored.listed:  # the same decision again brings it back
            self._teach(now, made.review)
        return made

    def state(self, now: Standing, decision: Review) -> Decided:
        if now.decision and decision == now.decision:
            self.decided.append(Decided(now, now.decision, is_new=False))
            return self.decided[-1]
        added = reviews.add(self.connection, replace(decision, act=self.number, undoes=self.undoes))
        self.decided.append(made := Decided(now, added, is_new=True))
        if not now.decision or lesson_of(now.decision) != lesson_of(added):
            self._teach(now, added)
        if now.decision and now.decision.run and not added.run:
            self._release_issues(now)
        return made

    def _teach(self, now: Standing, decision: Review) -> None:
        if teach(self.connection, self.finder, now, decision) and not now.stored.listed:
            self.to_reassess.add(now.agency)

    def _release_issues(self, serial: Standing) -> None:
        ids = serial.stored.id, *serial.former_ids
        for each in list(reviews.selected(self.connection, schema.review.c.covered_by.in_(ids))):
            issue = self.look_at(each.present_id)
            if issue.decision and issue.decision.covered_by in ids:
                self.state(issue, decision_after(issue, Choice(UNREVIEWED), self.decider))


@contextmanager
def acting(workspace: Workspace, decider: Decider) -> Iterator[Act]:
    """All of it is recorded, or none."""
    agencies = workspace.agencies()
    with open_matcher(workspace) as matcher, workspace.database.writing() as connection:
        finder = Finder(connection, agencies, workspace.settings)
        yield (act := Act(connection, decider, reviews.latest_id(connection) + 1, matcher, finder))
    act.rematched = _match_again(workspace, act.decided)


def record(workspace: Workspace, choices: Iterable[tuple[str, Choice]], decider: Decider) -> Act:
    """Each choice comes with the id of its publication. Raises Conflict if one was made on an earlier version."""
    with acting(workspace, decider) as act:
        for publication_id, choice in choices:
            act.choose(publication_id, choice)
    return act


def _match_again(workspace: Workspace, decided: Sequence[Decided]) -> list[Publication]:
    """A corrected title or number may lead to a record."""
    corrected = [each.before for each in decided if each.before.publication.metadata != each.after.publication.metadata]
    if not corrected:
        return []
    with open_matcher(workspace) as matcher:
        matched = [(each.stored, matcher.current(each.stored, each.agency.real_name)) for each in corrected]
    with workspace.database.writing() as connection:
        for _, now in matched:
            publications.save_verdict(connection, now)
    return [now for before, now in matched if now.verdict.verdict != before.verdict.verdict]
