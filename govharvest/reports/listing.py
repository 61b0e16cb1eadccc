"""The harvested files, narrowed by outcome, rule or kind, or counted by the rule that decided."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from engine.metadata.vocabulary import folded
from engine.tables import nearest
from govharvest.errors import WrongCall
from govharvest.reports import values
from govharvest.workspace import assessments, subjects
from govharvest.workspace.assessments import FileOutcome
from govharvest.workspace.folder import Workspace
from govharvest.workspace.labels import DECIDED


@dataclass(frozen=True, slots=True)
class Wanted:
    outcomes: Sequence[str]
    rules: Sequence[str] = ()  # any of them
    kind: str | None = None
    unsure: bool = False

    def admits(self, file: FileOutcome) -> bool:
        if file.assessment is None:
            return not (self.rules or self.kind or self.unsure)
        decision = file.label.applied_to(file.assessment.decision) if file.label else file.assessment.decision
        has_rule = not self.rules or not decision.fired.keys().isdisjoint(self.rules)
        has_kind = not self.kind or folded(self.kind) == folded(decision.kind or "")
        return has_rule and has_kind and not (self.unsure and decision.sure)


def file_lines(workspace: Workspace, agency: str | None, wanted: Wanted) -> Iterator[values.Json]:
    with workspace.database.reading() as connection:
        known = subjects.rule_ids(connection)
        for name in wanted.rules:
            if known and name not in known and not name.startswith("("):
                hint = f"the nearest is {near!r}" if (near := nearest(name, known)) else "`rules list` shows them"
                raise WrongCall(f"No rule {name!r} has been applied in {workspace.root}; {hint}.")
        for stored in workspace.agencies(agency):
            files = assessments.outcomes(connection, stored.id, wanted.outcomes)
            yield from (file_line(each, stored.real_name) for each in files if wanted.admits(each))


def counted_by_rule(lines: Iterable[values.Json]) -> Iterator[values.Json]:
    counts = Counter((line["outcome"], *_weightiest(line)) for line in lines if line["scope_decision"])
    for (outcome, rule, text), count in counts.most_common():
        yield {"outcome": outcome, "rule": rule, "text": text, "files": count}


def _weightiest(line: values.Json) -> tuple[str | None, str | None]:
    if line["decided"]:
        return DECIDED, "A person decided"
    return next(((each["rule"], each["text"]) for each in line["scope_decision"]["reasons"]), (None, None))


def file_line(file: FileOutcome, agency: str | None) -> values.Json:
    return {
        "url": file.url,
        "agency": agency,
        "sha256": file.sha256,
        "outcome": file.outcome,
        "reason": file.problem,
        "title": file.assessment and file.assessment.metadata.title,
        "scope_decision": file.assessment and values.decided(file.assessment.decision),
        "decided": file.label and values.labelled(file.label),
    }
