"""Entities, and how the extractors fared, for people."""

import textwrap
from collections.abc import Iterator

from govharvest.cli.printing import TESSERACT_REMEDY, item, note, say, warn
from govharvest.pipeline.extracting.tallies import Tallies
from govharvest.reports.plurals import counted
from govharvest.reports.values import Json

_WIDTH = 110
_MOST_REASONS = 3
_STATUSES = ("done", "filtered", "skipped", "failed")


def show_entities(line: Json) -> None:
    say(" ".join(str(line[key]) for key in ("file", "id") if line.get(key)) or "?")
    if "error" in line:
        item("error", line["error"])
    else:
        _show_header(line)
        _show_lists(line)
    for name, result in line["results"].items():
        item(name, _short(str(result)))
    for name, remark in _remarks(line):
        item(name, remark)
    say()


def troubles(line: Json) -> list[str]:
    said = [f"{name}: {remark}" for name, remark in _remarks(line)]
    return [f"{line.get('file') or line.get('id')}: {each}." for each in filter(None, [line.get("error"), *said])]


def _remarks(line: Json) -> Iterator[tuple[str, str]]:
    for name, each in line["extractors"].items():
        if each["reason"] and each["reason"] != line.get("error") and each["status"] != "skipped":
            yield name, f"failed, since {each['reason']}" if each["status"] == "failed" else each["reason"]


def _show_header(line: Json) -> None:
    if line["scholarly"] is not None:
        item("scholarly", _short(f"{'yes' if line['scholarly'] else 'no'} ({'; '.join(line['scholarly_reasons'])})"))
    for name, value in line["header"].items():
        item(name, _short("; ".join(value) if isinstance(value, list) else str(value or "")))
    if skipped := [name for name, each in line["extractors"].items() if each["status"] == "skipped"]:
        item("skipped", f"{', '.join(skipped)}, since {line['extractors'][skipped[0]]['reason']}")


def _show_lists(line: Json) -> None:
    headed = [each for each in line["sections"] if each["heading"]]
    _show_list(
        "sections", ["  " * min(each["level"] - 1, 5) + _joined(each["number"], each["heading"]) for each in headed]
    )
    _show_list("references", [_reference(each) for each in line["references"]])
    for name in ("figures", "tables", "algorithms"):
        _show_list(name, [_captioned(each) for each in line[name]])


def _show_list(name: str, entries: list[str]) -> None:
    item(name, f"{len(entries):,}" if entries else None)
    for entry in entries:
        say(f"    {entry}")


def _reference(reference: Json) -> str:
    cited = f" (cited in {counted(len(reference['mentions']), 'sentence')})" if reference["mentions"] else ""
    return _short(_joined(reference["label"] and f"[{reference['label']}]", reference["text"]), len(cited)) + cited


def _captioned(entity: Json) -> str:
    cells = entity.get("cells")
    size = cells and f"{counted(len(cells), 'row')} of {len(cells[0])}"
    details = ", ".join(filter(None, (entity["page"] and f"page {entity['page']}", size)))
    return _short(_joined(entity["label"], details and f"({details})", entity["caption"]))


def _joined(*parts: str | None) -> str:
    return " ".join(filter(None, parts))


def _short(text: str, spare: int = 0) -> str:
    return (
        textwrap.shorten(text[: 3 * _WIDTH], _WIDTH - spare, placeholder=" …") if len(text) > _WIDTH - spare else text
    )


def report(tallies: Tallies, *, with_table: bool) -> None:
    """On standard error, after a batch."""
    width = max(map(len, ["extractor", *tallies.of]))
    if with_table:
        note(f"{'extractor':{width}}{''.join(f'{name:>10}' for name in (*_STATUSES, 'cached', 'seconds'))}")
        for name, tally in tallies.of.items():
            counts = "".join(f"{tally.statuses[status]:10,}" for status in _STATUSES)
            note(f"{name:{width}}{counts}{tally.cached:10,}{tally.seconds:10,.1f}")
        note(f"{counted(tallies.files, 'file')}, of which {tallies.unreadable:,} could not be read.")
    for name, tally in tallies.of.items():
        for reason, count in tally.reasons.most_common(_MOST_REASONS):
            warn(f'"{name}" failed on {counted(count, "file")}: {reason}.')
    if tallies.lacks_tesseract:
        warn(TESSERACT_REMEDY)


def show_extractors(lines: list[Json]) -> None:
    for line in lines:
        say(f"{line['name']} ({line['provider']}): {'on' if line['enabled'] else 'off'}")
        item("error", line["error"])
        item("version", line["version"])
        item("kind", "filter" if line["filter"] else None)
        item("needs", ", ".join(line["needs"]))
        item("uses", ", ".join(line["uses"]))
        item("time limit", line["time_limit"] and f"{line['time_limit']:g} s")
        if kept := [f"{line[status]:,} {status}" for status in _STATUSES if line.get(status)]:
            item("results", f"{', '.join(kept)}; {line['seconds']:,.1f} s in all")
