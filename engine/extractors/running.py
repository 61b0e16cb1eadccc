"""Running a plan on one file in the capped workers, and going on after an extractor that hangs or dies."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

import psutil

from engine.confinement import OUT_OF_MEMORY, end_group
from engine.extractors.journal import Journal, Start
from engine.extractors.outcomes import Outcome
from engine.extractors.plan import Choice, Plan, Step
from engine.extractors.working import SECONDS_TO_LOAD, Job, Opener, describe, work
from engine.runner import Failure, Workers, overdue

_SECONDS_AROUND_THE_STEPS = 120  # to unpack the file and the results that it has


def loaded(workers: Workers[None], choices: Sequence[Choice]) -> list[tuple[Choice, Step | str]]:
    """Each with its step, or with a clause that says why it has none. The workers share the importing."""

    def described(choice: Choice) -> tuple[Choice, Step | str]:
        step = workers.call(describe, choice, SECONDS_TO_LOAD)
        return choice, _cause(step) if isinstance(step, Failure) else step

    with threads_for(workers) as threads:
        return list(threads.map(described, choices))


@contextmanager
def threads_for(workers: Workers[None]) -> Iterator[ThreadPoolExecutor]:
    """One more than there are workers, so that none idles while a result is stored. An error ends the workers."""
    with ThreadPoolExecutor(workers.count + 1) as threads:
        try:
            yield threads
        except BaseException:
            threads.shutdown(wait=False, cancel_futures=True)
            workers.close()
            raise


def run_plan(
    workers: Workers[None],
    plan: Plan,
    opened: Opener,
    charset: str | None,
    known: Mapping[str, Outcome],
    *,
    is_ending: Callable[[], bool],
) -> Iterator[dict[str, Outcome]]:
    """The new outcomes: all at once, unless a worker dies. `known` needs the results that waiting steps build on.

    While the command `is_ending`, what ends a worker may be the same signal, so no extractor is blamed for it.
    """
    known, excused = plan.settled(known), set[str]()
    while any(plan.waiting(known)):
        new, failure, start = _one_task(workers, plan, opened, charset, known)
        if failure and (culprit := next(plan.waiting(known | new), None)):
            if is_ending() and not (start and start.is_overdue):
                yield new
                return
            if failure.exit_status == OUT_OF_MEMORY and culprit.name not in excused:
                excused.add(culprit.name)  # another may have filled the worker, which is now replaced
            else:
                reason = overdue(start.limit).reason if start and start.is_overdue else _cause(failure)
                new[culprit.name] = Outcome("failed", reason, start.seconds if start else 0, lasting=False)
        yield new
        known = plan.settled(known | new)


def _one_task(
    workers: Workers[None], plan: Plan, opened: Opener, charset: str | None, known: dict[str, Outcome]
) -> tuple[dict[str, Outcome], Failure | None, Start | None]:
    wanted = plan.wanted(known)
    light = {
        name: replace(each, files={}, packed=each.packed if name in wanted else None) for name, each in known.items()
    }
    seconds = sum(step.seconds + SECONDS_TO_LOAD for step in plan.waiting(known)) + _SECONDS_AROUND_THE_STEPS
    with TemporaryDirectory(prefix="govharvest-", ignore_cleanup_errors=True) as folder:
        failure = workers.call(work, Job(plan, opened, charset, light, journal := Journal(Path(folder))), seconds)
        start = journal.last_start() if failure else None
        if start and not psutil.pid_exists(start.worker):
            end_group(start.worker)
        return journal.outcomes(), failure, start


def _cause(failure: Failure) -> str:
    is_unexplained = failure.exit_status not in (None, OUT_OF_MEMORY)
    return f"its process died (exit status {failure.exit_status})" if is_unexplained else failure.reason
