"""What a worker does with extractors. Their code is imported and run here alone, so that it cannot end the command."""

import hashlib
import inspect
import json
import time
import traceback
from collections.abc import Callable, Mapping
from contextlib import AbstractContextManager
from dataclasses import dataclass, replace
from pathlib import Path
from pkgutil import resolve_name

from engine.confinement import lead_a_group
from engine.errors import TryAgain, Unreadable
from engine.extractors.interface import Extractor, Filter, Ruling, Source
from engine.extractors.journal import Journal
from engine.extractors.outcomes import MOST_BYTES, Outcome, Status, pack, unpack
from engine.extractors.plan import Choice, Plan, Step
from engine.plain import from_plain
from engine.reading.cleaning import clean

Opener = Callable[[], AbstractContextManager[Path]]  # gives the file
MOST_SECONDS = 86_400
SECONDS_TO_LOAD = 120  # for its import and its `__init__`, which may load a model
_LONGEST_REASON = 500
_instances: dict[str, Extractor] = {}


@dataclass(frozen=True, slots=True)
class Job:
    plan: Plan
    opened: Opener
    charset: str | None
    known: dict[str, Outcome]
    journal: Journal


def describe(_: object, choice: Choice) -> Step | str:
    """Or a clause that says why it cannot be used."""
    try:
        extractor = _instance(choice)
        if choice.own_name not in (None, called := getattr(extractor, "name", None)):
            raise ValueError(f'its `name` is {called!r}, and must be "{choice.own_name}", as its entry point is called')
        if slip := next((each for each in ("need", "use") if isinstance(getattr(extractor, each, None), tuple)), None):
            raise ValueError(f"it has `{slip}`, which is spelled `{slip}s`")
        needs, uses = (_names(getattr(extractor, each), each) for each in ("needs", "uses"))
        seconds = choice.seconds or extractor.seconds
        if not (isinstance(seconds, int | float) and 0 < seconds <= MOST_SECONDS):
            raise ValueError(f"its `seconds` must be a number above 0, up to {MOST_SECONDS:,}")
        needs, version = tuple(dict.fromkeys(needs + choice.needs)), _said(str(extractor.version))
        code = _module_digest(extractor) if choice.own_name else ""
        return Step(choice, version, needs, uses, seconds, isinstance(extractor, Filter), code)
    except (Exception, SystemExit) as error:
        return _said(str(error)) if type(error) is ValueError else _named(error)


def _module_digest(extractor: Extractor) -> str:
    """So that one who is writing a plug-in need not raise its version after every change."""
    try:
        return hashlib.sha256(Path(inspect.getfile(type(extractor))).read_bytes()).hexdigest()
    except (OSError, TypeError):
        return ""


def _names(given: object, attribute: str) -> tuple[str, ...]:
    names = (given,) if isinstance(given, str) else given  # a tuple that has lost its comma
    if not (isinstance(names, tuple | list) and all(isinstance(name, str) for name in names)):
        raise ValueError(f"its `{attribute}` must be a tuple of names")
    return tuple(names)


def _instance(choice: Choice) -> Extractor:
    options = choice.options | choice.surroundings
    if (key := json.dumps([choice.name, choice.target, options])) not in _instances:
        kind = resolve_name(choice.target)
        if not (isinstance(kind, type) and issubclass(kind, Extractor)):
            raise ValueError(f"{choice.target} is not a subclass of govharvest.Extractor or govharvest.Filter")
        _instances[key] = kind(options)
    return _instances[key]


def work(_: object, job: Job) -> None:
    """Each outcome goes into the journal at once, since the next extractor may end the process."""
    lead_a_group()
    known, results = dict(job.known), dict[str, object]()
    with job.opened() as path:
        while step := next(job.plan.waiting(known), None):
            settled = job.plan.settled(known)
            given = [name for name in job.plan.inputs(step) if settled[name].packed]
            results |= {name: _restored(job.plan.steps[name], known[name]) for name in given if name not in results}
            source = Source(path, {name: results[name] for name in given}, charset=job.charset)
            with job.journal.timing(SECONDS_TO_LOAD):
                extractor = _instance(step.choice)
            started = time.perf_counter()
            with job.journal.timing(step.seconds):
                outcome = _attempt(extractor, step, source, results)
            lasting = outcome.lasting and _all_last(job.plan.inputs(step), settled)
            outcome = replace(outcome, seconds=time.perf_counter() - started, lasting=lasting)
            job.journal.add(step.name, outcome)
            known = settled | {step.name: outcome}


def _all_last(names: list[str], settled: Mapping[str, Outcome]) -> bool:
    """A result that did without a server that was down is made again with it."""
    return all(settled[name].lasting for name in names)


def _restored(step: Step, outcome: Outcome) -> object:
    plain = unpack(outcome.packed or b"")
    return from_plain(step.choice.shape, plain) if step.choice.shape else plain


def _attempt(extractor: Extractor, step: Step, source: Source, results: dict[str, object]) -> Outcome:
    try:
        result = extractor.extract(source)
    except (Unreadable, TryAgain) as error:
        return Outcome("failed", _said(str(error)), lasting=isinstance(error, Unreadable))
    except MemoryError:
        raise  # the runner knows the limit
    except (Exception, SystemExit) as error:
        return Outcome("failed", f"it raised {_named(error)}{_place(error, extractor)}", lasting=False)
    try:
        result = _in_shape(result, step.choice)
        packed = pack(result)
        if sum(map(len, source.attached.values())) > MOST_BYTES:
            raise ValueError(f"its files are larger than the limit of {MOST_BYTES // 1_000_000} MB")
    except (TypeError, ValueError, RecursionError) as error:
        return Outcome("failed", f"its result cannot be used: {_said(str(error))}", lasting=False)
    if step.choice.shape:
        results[step.name] = result
    status: Status = "filtered" if isinstance(result, Ruling) and not result.passed else "done"
    if result is None:
        source.note("it returned nothing")
    notes = _said("; ".join(map(str, source.notes))) or None
    return Outcome(status, notes, packed=packed, files=source.attached)


def _in_shape(result: object, choice: Choice) -> object:
    """What takes a built-in extractor's place must give what its dependants, the search and the pages expect."""
    if choice.is_ours or not choice.shape:
        return result
    from pydantic import TypeAdapter, ValidationError

    try:
        return TypeAdapter(choice.shape).validate_python(unpack(pack(result)), extra="forbid")
    except ValidationError as error:
        fault = error.errors()[0]
        place = "".join(f"[{part!r}]" for part in fault["loc"])
        raise ValueError(f'it is not in the form of "{choice.name}" (result{place}: {fault["msg"]})') from None


def _place(error: BaseException, extractor: Extractor) -> str:
    """The innermost line of the extractor's own package."""
    package = type(extractor).__module__.partition(".")[0]
    frames = ((frame, line) for frame, line in traceback.walk_tb(error.__traceback__) if line)
    own = [(frame, line) for frame, line in frames if frame.f_globals.get("__name__", "").partition(".")[0] == package]
    return f" ({Path(own[-1][0].f_code.co_filename).name}, line {own[-1][1]})" if own else ""


def _named(error: BaseException) -> str:
    return _said(f"{type(error).__name__}: {error}".removesuffix(": "))


def _said(text: str) -> str:
    return clean(text[:_LONGEST_REASON].encode(errors="replace").decode()).rstrip(".")
