"""Trying the grouping rules on what a workspace holds, without changing it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from govharvest.errors import WrongCall
from govharvest.pipeline.grouping.gathering import Gathering
from govharvest.pipeline.scoping.finding import Finder
from govharvest.workspace.folder import Workspace
from grouping.model import Evidence, Group, Proposal
from grouping.rules.fields import NUMBERS, TEXTS, Fields
from grouping.rules.ruleset import GroupingRules, load_grouping_rules


@dataclass(frozen=True, slots=True)
class Trial:
    proposal: Proposal
    evidence: Evidence
    outcome: str

    @property
    def fields(self) -> dict[str, str | float | None]:
        """All that a rule could look at."""
        fields = Fields(self.proposal)
        return {name: fields.text(name) for name in TEXTS} | {name: fields.number(name) for name in NUMBERS}


def rules_in_force(workspace: Workspace, more: Sequence[Path] | None = None) -> GroupingRules:
    return load_grouping_rules([*workspace.grouping_rule_files, *(more or ())])


def trials_of(workspace: Workspace, given: str, agency: str | None, rules: GroupingRules) -> list[Trial]:
    """Each proposal that has one of these files, in any of its copies, or that this page makes."""
    agencies = workspace.agencies(agency)
    trials: list[Trial] = []
    with workspace.database.reading() as connection:
        files = [each for each in Finder(connection, agencies, workspace.settings).files(given) if each.rules_say]
        if not files:
            raise WrongCall(f"{given} is no publication or assessed file of this workspace; `why` tells more.")
        wanted = {each.text_digest or each.sha256 for each in files}

        def observe(proposal: Proposal, evidence: Evidence, outcome: str) -> None:
            if any(each.content in wanted for each in (*proposal.divisions, proposal.contents_page) if each):
                trials.append(Trial(proposal, evidence, outcome))

        for agency_id in sorted({each.agency_id for each in files}):
            Gathering(connection, agency_id).groups(rules, observe)
    return sorted(trials, key=lambda each: -each.evidence.total)


def differences(workspace: Workspace, agency: str | None, new: GroupingRules) -> Iterator[tuple[str, Group]]:
    """The groups that only the workspace's rules make ("old"), and those that only these make ("new")."""
    for owner in workspace.agencies(agency):
        with workspace.database.reading() as connection:
            gathering = Gathering(connection, owner.id)
            before, after = (
                {frozenset(each.member for each in group.files): group for group in gathering.groups(rules)}
                for rules in (rules_in_force(workspace), new)
            )
        changed = [("old", group) for files, group in before.items() if files not in after]
        changed += [("new", group) for files, group in after.items() if files not in before]
        yield from sorted(changed, key=lambda each: (each[1].head.address.folder, each[0] == "new", each[1].head.key))
