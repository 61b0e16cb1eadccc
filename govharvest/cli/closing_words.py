"""A run's summary, for a person."""

from pathlib import Path

from govharvest.cli.printing import TESSERACT_REMEDY, command, say
from govharvest.reports.plurals import counted
from govharvest.reports.summary import PROBLEM_OUTCOMES
from govharvest.reports.values import Json

_OUTCOMES = {
    "in": "publications",
    "part": "parts of publications",
    "out": "out of scope",
    "special": "a person must look before these are kept",
    "failed": "could not be read",
    "unsupported": "in formats that cannot be read, and not linked",
    "skipped": "pictures, sitemaps, scripts and the like",
    "unfetched": "could not be fetched",
}
_VERDICTS = {
    "unreported": "not in the loaded records",
    "tangible": "only a print or microform record",
    "possible": "perhaps another edition; a person decides",
    "unchecked": "no catalog is loaded",
    "online": "catalogued",
    "serial": "covered by a serial or integrating record",
}
_EXAMPLES = 10


def print_summary(summary: Json, workspace: Path, *narrowing: str) -> None:
    """`narrowing` are the options that keep a suggested command to this agency."""
    place = "--workspace", str(workspace), *narrowing
    say()
    harvested = f"{counted(summary['addresses'], 'address', 'addresses')} harvested, " if summary["addresses"] else ""
    say(f"{summary['agency'] or 'No agency named'}: {harvested}{counted(summary['documents_read'], 'document')} read.")
    _print_counts("Files", summary["files"], _OUTCOMES)
    if unread := summary["described_from_links"]:
        say(f"  Judged by the links alone, as the content cannot be read: {counted(unread, 'file')}")
    records = summary["catalog_records"]
    against = f", checked against {counted(records, 'catalog record')}" if records else ""
    _print_counts(f"Publications{against}", summary["verdicts"], _VERDICTS)
    if summary["publications"]:
        say("  Changes: " + ", ".join(f"{count:,} {name}" for name, count in summary["changes"].items() if count))
    _print_suspicious(summary["suspicious"])
    for outcome in PROBLEM_OUTCOMES:
        _print_problems(summary, outcome, place)
    _print_needing_ocr(summary["needs_ocr"])
    _print_next(summary, place)


def _print_counts(heading: str, counts: dict[str, int], meanings: dict[str, str]) -> None:
    say()
    say(heading if any(counts.values()) else f"{heading}: none")
    for name, meaning in meanings.items():
        if counts[name]:
            say(f"  {counts[name]:7,}  {name:12} {meaning}")


def _print_problems(summary: Json, outcome: str, place: tuple[str, ...]) -> None:
    examples = [each for each in summary["problems"] if each["outcome"] == outcome]
    if examples:
        say()
        say(_OUTCOMES[outcome].capitalize())
    for each in examples:
        say(f"  {each['url']}: {each['reason']}")
    if (more := summary["files"][outcome] - len(examples)) > 0:
        say(f"  and {more:,} more: {command('files', *place, '--outcome', outcome)}")


def _print_suspicious(steps: list[Json]) -> None:
    if steps:
        say()
        say(f"Suspicious changes: {len(steps):,}")
    for each in steps[:_EXAMPLES]:
        say(f"  {each['url']}: {' '.join(each['reasons'])}")


def _print_needing_ocr(urls: list[str]) -> None:
    if not urls:
        return
    say()
    say(f"Scanned pages were not read in {counted(len(urls), 'document')}")
    for url in urls[:_EXAMPLES]:
        say(f"  {url}")
    if len(urls) > _EXAMPLES:
        say(f"  and {len(urls) - _EXAMPLES:,} more, which --json lists")
    say(f"  {TESSERACT_REMEDY}")


def _print_next(summary: Json, place: tuple[str, ...]) -> None:
    steps = {}
    if summary["queued"]:
        steps[f"The crawl is paused with {summary['queued']:,} queued. To go on"] = "the same command again"
    if hindered := summary["could_not_look"]:
        kinds = ", ".join(f"{count:,} {name}" for name, count in hindered.items())
        steps[f"To see where it could not look ({kinds})"] = command("crawls", "report", *place)
    if not summary["catalog_records"]:
        steps["To check against a catalog"] = command("catalog", "load", "FILE", *place[:2])
    if summary["files"]["special"]:
        steps["To see what is held for a person"] = command("files", *place, "--outcome", "special")
        steps["To release one"] = command("overrule", "URL", "--as", "in", *place[:2])
    if summary["suspicious"]:
        steps["To see the suspicious changes"] = command("groups", "list", *place, "--only", "suspicious")
    if incomplete := summary["incomplete"]:
        lacking = f"To see what is missing from {counted(incomplete, 'publication')}"
        steps[lacking] = command("groups", "list", *place, "--only", "incomplete")
    if summary["candidates"]:
        export = command("export", *place, "--format", "marc", "--output", "candidates.mrc")
        steps[f"To get records for {counted(summary['candidates'], 'candidate')}"] = export
    elif summary["publications"]:
        steps["To list the publications"] = command("export", *place, "--format", "csv", "--status", "all")
    else:
        steps["To see why each file was rejected"] = command("files", *place, "--outcome", "out")
    say()
    say("Next")
    for purpose, step in steps.items():
        say(f"  {purpose}: {step}")
