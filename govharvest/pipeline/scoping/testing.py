"""The regression set at work: testing rules on it, storing the baseline, and learning from it."""

from collections.abc import Callable
from typing import TYPE_CHECKING
from urllib.parse import urlsplit

from engine.runner import Failure
from govharvest.errors import BadInput
from govharvest.pipeline.scoping.examiner import Examiner
from govharvest.workspace import examples, labels
from govharvest.workspace.examples import Baseline
from govharvest.workspace.labels import Label
from scope_rules.learning.lessons import FOLDS, Lesson
from scope_rules.learning.phrases import phrases_in
from scope_rules.measuring.regression import Report, Trial, report_on
from scope_rules.subject import Subject

if TYPE_CHECKING:
    from scope_rules.learning.course import Learned

# From the widest likeness to none. Cross-validation takes the first that gives enough groups.
_GROUPINGS: dict[str, Callable[[Label], str]] = {
    "source": lambda label: label.source or urlsplit(label.url).netloc,
    "folder": lambda label: f"{label.source} {label.url.partition('?')[0].rstrip('/').rpartition('/')[0]}",
    "document": lambda label: label.sha256,
}


def try_rules(examiner: Examiner) -> tuple[Report, Baseline | None]:
    trials, baseline = _trials(examiner)
    return report_on(examiner.equipment.rules, list(trials.values())), baseline


def accept_rules(examiner: Examiner, made_by: str) -> tuple[Report, Baseline | None]:
    """The report is against the baseline that this replaces."""
    trials, replaced = _trials(examiner)
    for trial in trials.values():
        if trial.problem:
            examiner.progress.note(f"{trial.url} keeps its earlier outcome, as it cannot be judged: {trial.problem}.")
    if trials:
        outcomes = {key: trial.before if trial.problem else trial.answer.scope for key, trial in trials.items()}
        with examiner.workspace.database.writing() as connection:
            examples.add_baseline(connection, made_by, examiner.equipment.rules.fingerprint, outcomes)
    return report_on(examiner.equipment.rules, list(trials.values())), replaced


def _trials(examiner: Examiner) -> tuple[dict[int, Trial], Baseline | None]:
    with examiner.workspace.database.reading() as connection:
        given, baseline = labels.in_force(connection), examples.latest_baseline(connection)
    judged = {example.id: result for example, _, result in examiner.judge(given)}
    trials = {}
    for example_id, label in given.items():
        before = (baseline.outcomes.get(example_id) if baseline else None) or label.rules_said
        result = judged[example_id]
        found = (None, result.reason) if isinstance(result, Failure) else (result.decision, None)
        trials[example_id] = Trial(label.url, label.scope or "", label.borderline, before, *found)
    return trials, baseline


def learn_rules(examiner: Examiner, *, phrases: bool, afresh: bool) -> tuple["Learned", str]:
    """With what the documents were grouped by."""
    from scope_rules.learning.course import TooFewLessons, learn

    with examiner.workspace.database.reading() as connection:
        given = labels.in_force(connection)
    enough = (name for name, group in _GROUPINGS.items() if len(set(map(group, given.values()))) >= FOLDS)
    grouping, lessons = next(enough, "document"), {}
    for example, packed, result in examiner.judge(given):
        if isinstance(result, Failure):
            examiner.progress.note(f"{example.url} is left out: {result.reason}.")
            continue
        label, subject = given[example.id], Subject.unpacked(packed)
        seen = frozenset(result.decision.fired), phrases_in(subject), subject.all_seen
        lessons[label.sha256] = Lesson(label.scope or "", label.borderline, _GROUPINGS[grouping](label), *seen)
    try:
        with examiner.progress.stage("Learning"):
            ordered = [lessons[each] for each in sorted(lessons)]
            return learn(examiner.equipment.rules, ordered, phrases=phrases, afresh=afresh), grouping
    except TooFewLessons as error:
        raise BadInput(f"The regression set is too small to learn from: {error}; `rules import` adds labels.") from None
