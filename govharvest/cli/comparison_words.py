"""What `compare` prints: a line for each input, or for a person the families one by one."""

from collections.abc import Sequence
from pathlib import Path

from engine.reading import ocr
from engine.runner import Failure
from govharvest.cli.printing import TESSERACT_REMEDY, print_json, say, warn
from govharvest.pipeline.comparing import Compared
from govharvest.pipeline.inputs import Input
from govharvest.reports.comparisons import values
from govharvest.reports.comparisons.page import percent
from govharvest.reports.plurals import counted
from govharvest.reports.values import Json
from grouping.integrity.model import Step
from grouping.similarity.corpus import Similarity

Results = Sequence[Compared | Failure]


def answer(inputs: Sequence[Input], results: Results, top: int | None, page: Path | None, *, as_json: bool) -> None:
    """`top` is None unless frequencies are wanted."""
    if as_json:
        for given, result in zip(inputs, results, strict=True):
            print_json(given.name | _line(result, top) | ({"report": str(page)} if page else {}))
    else:
        _show(inputs, results, top)
    if page:
        (warn if as_json else say)(f"The report is in {page}")


def advise_on_ocr(results: Results) -> None:
    if any(map(_needs_ocr, results)):
        warn(f"Scanned pages were not read. {TESSERACT_REMEDY}")


def _needs_ocr(result: Compared | Failure) -> bool:
    if isinstance(result, Failure):
        return result.reason == ocr.MISSING
    return bool(result.study.profile.measures.unread_pages if result.study else result.glimpse.unread_pages)


def _line(result: Compared | Failure, top: int | None) -> Json:
    if isinstance(result, Failure):
        return {"error": result.reason}
    if top is None:
        return values.compared(result)
    return values.compared(result) | {"frequencies": result.study and values.frequencies(result.study.profile, top)}


def _show(inputs: Sequence[Input], results: Results, top: int | None) -> None:
    families: dict[str, list[Compared]] = {}
    for result in results:
        if isinstance(result, Compared):
            families.setdefault(result.family, []).append(result)
    for name, members in families.items():
        members.sort(key=lambda each: each.place.order)
        title = members[-1].glimpse.title
        say(f"{name}, {counted(members[-1].place.order, 'version')}{f': {title}' if title else ''}")
        for each in members:
            _show_version(each, top)
        say()
    for given, result in zip(inputs, results, strict=True):
        if isinstance(result, Failure):
            say(f"{given.label} cannot be read: {result.reason}.")
    read = [each for members in families.values() for each in members]
    if len(inputs) == 2 and read and read[-1].similarity and not read[-1].previous:
        say(f"Similarity of the two: {_similarity(read[-1].similarity)}")
    flagged = sum(each.integrity.suspicious for each in read if each.integrity)
    groups = counted(len(families), "family", "families")
    say(f"{counted(len(read), 'file')} in {groups}; {counted(flagged, 'suspicious step')}.")


def _show_version(each: Compared, top: int | None) -> None:
    say(f"  {each.place.order}  {each.given.label}")
    _row("says", each.place.version.statement)
    _row("reasons", "; ".join(each.place.reasons))
    if each.previous and each.similarity:
        _row("similarity", _similarity(each.similarity))
    if each.integrity:
        _show_integrity(each.integrity)
    for note in each.notes:
        _row("note", note)
    if top is not None and each.study:
        for kind, entries in values.frequencies(each.study.profile, top).items():
            _row(kind, ", ".join(f"{entry['value']} ({entry['count']:,})" for entry in entries) or "none")


def _show_integrity(step: Step) -> None:
    passed, unjudged = sum(test.passed and test.judged for test in step.tests), sum(not t.judged for t in step.tests)
    _row("integrity", f"{passed} of {len(step.tests)} tests passed" + f", {unjudged} not judged" * bool(unjudged))
    for test in step.tests:
        if not test.passed:
            _row("  failed", f"{test.name}: {test.sentence}")
    _row("SUSPICIOUS", " ".join(step.reasons))


def _similarity(found: Similarity) -> str:
    parts = {"words": found.words, "images": found.images, "graphics": found.graphics}
    each = (
        f"{name} {percent(part.score)} x {part.weight:.2f}" for name, part in parts.items() if part.score is not None
    )
    return percent(found.total) + (f" ({details})" if (details := ", ".join(each)) else "")


def _row(name: str, value: str | None) -> None:
    if value:
        say(f"       {name:11} {value}")
