"""Running a plan on one file in the capped workers, and going on after an extractor that hangs or dies."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import AbstractContextManager
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

from engine.extractors.journal import Journal
from engine.extractors.outcomes import Outcome
from engine.extractors.plan import Choice, Plan, Step
from engine.extractors.working import Job, describe, work
from engine.runner import Failure, Workers, overdue

_SECONDS_TO_LOAD = 60
_SECONDS_AROUND_THE_STEPS = 120  # to unpack the file and the results that it has


def loaded(workers: Workers[None], choices: Iterable[Choice]) -> Iterator[tuple[Choice, Step | str]]:
    """Each with its step, or with a clause that says why it has none."""
    for choice in choices:
        described = workers.call(describe, choice, _SECONDS_TO_LOAD)
        yield choice, _cause(described) if isinstance(described, Failure) else described


def run_plan(
    workers: Workers[None],
    plan: Plan,
    opened: Callable[[], AbstractContextManager[Path]],
    charset: str | None,
    known: Mapping[str, Outcome],
    *,
    is_ending: Callable[[], bool],
) -> Iterator[dict[str, Outcome]]:
    """The new outcomes: all at once, unless a worker dies. `known` needs the results that waiting steps build on.

    While the command `is_ending`, what ends a worker may be the same signal, so no extractor is blamed for it.
    """
    known = plan.settled(known)
    while waiting := list(plan.waiting(known)):
        wanted = {name for step in waiting for name in step.after}
        light = {
            name: replace(each, files={}, packed=each.packed if name in wanted else None)
            for name, each in known.items()
        }
        with TemporaryDirectory(prefix="govharvest-", ignore_cleanup_errors=True) as folder:
            journal, seconds = Journal(Path(folder)), sum(step.seconds for step in waiting) + _SECONDS_AROUND_THE_STEPS
            failure = workers.call(work, Job(plan, opened, charset, light, journal), seconds)
            new = journal.outcomes()
            culprit = next(plan.waiting(known | new), None)
            if failure and culprit and is_ending() and not journal.ran_out_of_time():
                yield new
                return
            if failure and culprit:
                new[culprit.name] = _blamed(culprit, failure, journal)
        yield new
        known = plan.settled(known | new)


def _blamed(step: Step, failure: Failure, journal: Journal) -> Outcome:
    if journal.ran_out_of_time():
        return Outcome("failed", overdue(step.seconds).reason, step.seconds, lasting=False)
    return Outcome("failed", _cause(failure), min(journal.seconds_since_last_start(), step.seconds), lasting=False)


def _cause(failure: Failure) -> str:
    return failure.reason if failure.exit_status is None else f"its process died (exit status {failure.exit_status})"
