"""Putting stored subjects before the rules, in the workers, with no file read and no rule tried twice."""

from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import TypeVar

from engine.errors import TryAgain
from engine.runner import Failure
from govharvest.errors import BadInput
from govharvest.pipeline.examining import Equipment, judge
from govharvest.pipeline.pools import Pool
from govharvest.workspace.results import Case, Judged
from scope_rules.decision import Earlier
from scope_rules.rule import TIMED_OUT
from scope_rules.subject import Subject

Task = TypeVar("Task")
Result = TypeVar("Result")
_CASES_A_TASK = 100
_MOST_TIMEOUTS, _MOST_SHARE_OF_TIMEOUTS = 5, 0.01


def judge_cases(
    workers: Pool[Equipment], equipment: Equipment, cases: Iterable[Case]
) -> Iterator[tuple[Case, Judged | Failure]]:
    """In no set order. Where a rule may have whole files read, each has a task, and so the time limit, to itself."""
    may_read = any(rules and rules.reads_full_text for rules in (equipment.rules, equipment.former_rules))
    return watched(_answers(workers, iter(cases), 1 if may_read else _CASES_A_TASK))


def watched(results: Iterable[tuple[Task, Result | Failure]]) -> Iterator[tuple[Task, Result | Failure]]:
    """A pattern that runs out of time costs one file a second. One that does so again and again would cost days."""
    timeouts = Counter[str]()
    for count, (task, result) in enumerate(results, 1):
        if isinstance(result, Failure) and result.reason.startswith(TIMED_OUT):
            timeouts[result.reason] += 1
            if (times := timeouts[result.reason]) >= max(_MOST_TIMEOUTS, count * _MOST_SHARE_OF_TIMEOUTS):
                raise BadInput(f"On {times} files {result.reason}; simplify the pattern, and give the command again.")
        yield task, result


def _answers(workers: Pool[Equipment], cases: Iterator[Case], size: int) -> Iterator[tuple[Case, Judged | Failure]]:
    batches = iter(lambda: list(islice(cases, size)), [])
    for batch, results in workers.map(_judge_batch, batches):
        if isinstance(results, Failure):
            yield from ((case, results) for case in batch)
        else:
            yield from zip(batch, results, strict=False)
            yield from _answers(workers, iter(batch[len(results) :]), size)


def _judge_batch(equipment: Equipment, batch: list[Case]) -> list[Judged | Failure]:
    """It ends early after a few timeouts, so that `watched` hears of them soon."""
    results: list[Judged | Failure] = []
    timeouts = 0
    for case in batch:
        try:
            results.append(_judge_case(equipment, case))
        except TryAgain as error:
            results.append(Failure(str(error)))
            if (timeouts := timeouts + 1) >= _MOST_TIMEOUTS:
                break
    return results


def _judge_case(equipment: Equipment, case: Case) -> Judged:
    subject = stored = Subject.unpacked(case.subject)
    earlier, former = case.earlier, None
    if rules := equipment.former_rules:
        former, subject = judge(equipment, rules, subject, case.content, earlier)
        earlier = Earlier(rules.signatures, former.fired)
    decision, subject = judge(equipment, equipment.rules, subject, case.content, earlier)
    return Judged(decision, former, None if subject is stored else subject.packed())
