"""What `extract`, `scope` and `match` share: printing one answer for each input."""

from collections.abc import Callable, Iterable, Iterator
from typing import TypeVar

from engine.metadata.model import Metadata
from engine.reading import ocr
from engine.runner import Failure
from govharvest.cli.printing import TESSERACT_REMEDY, print_json, warn
from govharvest.cli.showing import show_answer
from govharvest.pipeline.examining import Examined, Scoped
from govharvest.pipeline.inputs import Input
from govharvest.pipeline.opinions import MISSED
from govharvest.reports.values import Json

Found = TypeVar("Found", Examined, Scoped)
Results = Iterable[tuple[Input, Found | Failure]]


def answer(
    results: Results[Found],
    for_file: Callable[[Found, Input], Json],
    for_citation: Callable[[Metadata, Input], Json] | None = None,
    *,
    as_json: bool,
    show: Callable[[str, Json], None] = show_answer,
) -> None:
    for given, result in _with_advice(results):
        if given.citation and for_citation:
            line = for_citation(given.citation, given)
        else:
            line = {"error": _reason(given, result)} if isinstance(result, Failure) else for_file(result, given)
        print_json(given.name | line) if as_json else show(given.label, line)


def described(results: Results[Examined]) -> Iterator[tuple[Input, Examined]]:
    """For the formats that have no way to say that a file failed."""
    for given, result in _with_advice(results):
        if isinstance(result, Failure):
            warn(f"{given.label} is left out: {_reason(given, result)}.")
        else:
            yield given, result


def _reason(given: Input, failure: Failure) -> str:
    return f"{failure.reason}, and only `match` takes citations" if given.citation else failure.reason


def _with_advice(results: Results[Found]) -> Results[Found]:
    needing_ocr = False
    for given, result in results:
        if isinstance(result, Failure):
            needing_ocr |= result.reason == ocr.MISSING
        elif result.unread_pages:
            needing_ocr = True
            warn(f"{given.path}: scanned pages were not read.")
        if isinstance(result, Examined) and (missed := result.metadata.other.get(MISSED)):
            warn(f"{given.path} was described without GROBID, since {missed}.")
        yield given, result
    if needing_ocr:
        warn(TESSERACT_REMEDY)
