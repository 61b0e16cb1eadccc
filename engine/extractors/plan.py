"""Which extractors run, in what order, and which of them a file still waits for."""

from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from graphlib import CycleError, TopologicalSorter
from typing import Any

from engine.errors import FaultyFile
from engine.extractors.outcomes import Outcome


@dataclass(frozen=True, slots=True)
class Choice:
    """An extractor that is switched on."""

    name: str
    target: str  # its class, as an entry point names it: "module:Class"
    provider: str  # for people: "built in", "program", or the package that it came with
    options: dict[str, Any] = field(default_factory=dict)
    surroundings: dict[str, Any] = field(default_factory=dict)  # further options that results do not depend on
    revision: str = ""  # what its results depend on besides its own version
    needs: tuple[str, ...] = ()  # besides its own
    gates: tuple[str, ...] = ()  # filters that must pass a file, and whose results it does not see
    own_name: str | None = None  # that its class must have
    seconds: float | None = None  # in place of its own
    shape: Any = None  # the type of its result, if that has the name of a built-in one
    is_ours: bool = False  # its result has that type already


@dataclass(frozen=True, slots=True)
class Step:
    """A choice, with what its class says of itself."""

    choice: Choice
    version: str
    needs: tuple[str, ...]
    uses: tuple[str, ...]
    seconds: float
    is_filter: bool
    code: str = ""  # a digest of a plug-in's module

    @property
    def name(self) -> str:
        return self.choice.name

    @property
    def required(self) -> tuple[str, ...]:
        return self.choice.gates + self.needs


class Plan:
    def __init__(self, steps: Iterable[Step], only: Collection[str] = ()) -> None:
        """With `only`, just those and what they build on. Raises FaultyFile."""
        given = {step.name: step for step in steps}
        after = {name: [each for each in step.required + step.uses if each in given] for name, step in given.items()}
        wanted = _with_all_before(only or given, after)
        for name in (name for name in given if name in wanted):
            if missing := [each for each in given[name].required if each not in given]:
                raise FaultyFile(f'The extractor "{name}" needs "{missing[0]}", which is not switched on.')
        try:
            order = list(TopologicalSorter({name: after[name] for name in given if name in wanted}).static_order())
        except CycleError as error:
            raise FaultyFile(f"These extractors wait for one another: {', '.join(error.args[1][1:])}.") from None
        self.steps = {name: given[name] for name in order}

    def inputs(self, step: Step) -> list[str]:
        """Those whose results it is given."""
        return [name for name in step.needs + step.uses if name in self.steps]

    def settled(self, known: Mapping[str, Outcome]) -> dict[str, Outcome]:
        """Those of `known` that hold, since nothing that they build on is still to run; and the skips that follow."""
        settled: dict[str, Outcome] = {}
        for name, step in self.steps.items():
            if skip := _skip(step, settled):
                settled[name] = skip
            elif name in known and all(each in settled for each in self.inputs(step)):
                settled[name] = known[name]
        return settled

    def waiting(self, known: Mapping[str, Outcome]) -> Iterator[Step]:
        settled = self.settled(known)
        return (step for name, step in self.steps.items() if name not in settled)

    def wanted(self, known: Mapping[str, Outcome]) -> set[str]:
        """Those whose results the waiting ones are given."""
        return {name for step in self.waiting(known) for name in self.inputs(step)}


def _with_all_before(names: Iterable[str], after: Mapping[str, list[str]]) -> set[str]:
    found, unseen = set[str](), list(names)
    while unseen:
        if (name := unseen.pop()) not in found:
            found.add(name)
            unseen += after[name]
    return found


def _skip(step: Step, settled: Mapping[str, Outcome]) -> Outcome | None:
    for name in step.required:
        if (needed := settled.get(name)) and needed.status != "done":
            causes = {"failed": f'"{name}" failed', "filtered": f'"{name}" did not pass it'}
            return Outcome("skipped", causes.get(needed.status, needed.reason), lasting=needed.lasting)
    return None
