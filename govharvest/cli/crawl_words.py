"""Crawl reports, changes and surveys, for a person."""

from govharvest.cli.printing import say
from govharvest.reports.plurals import counted
from govharvest.reports.values import Json

_PAUSES = {"pages": "by --max-pages", "time": "by --max-hours", "disk": "for want of disk", "outage": "by an outage"}


def crawl_heading(line: Json) -> str:
    state = f"paused {_PAUSES[line['paused_by']]}" if line["paused_by"] else line["state"]
    queued = f", {line['queued']:,} queued" if line["queued"] else ""
    owner, began = line["agency"] or "No agency named", line["started"][:16].replace("T", " ")
    counts = counted(line["addresses"], "address", "addresses") + queued
    return f"Crawl {line['crawl']}: {owner}, {' '.join(line['sources'])}, begun {began} UTC, {state}; {counts}"


def print_report(report: Json, listing_command: str) -> None:
    say(crawl_heading(report))
    files, requisites = report["files"], report["requisites"]
    say()
    say(f"Looked at {counted(sum(files.values()), 'file')}; all that was fetched is {size(report['bytes'])}")
    _print_count(
        sum(files.get(each, 0) for each in ("in", "part", "special")), "Publications, their parts, or held for a person"
    )
    _print_count(files.get("failed", 0) + files.get("unsupported", 0), "Fetched, and could not be read")
    _print_count(files.get("waiting", 0), "Not assessed yet")
    _print_count(requisites["kept"], "Pictures, styles and scripts kept for publications")
    _print_count(requisites["missed"], "Those that could not be had")
    for name, meaning in (("paths", "Only these paths were allowed"), ("exclude", "These paths were excluded")):
        if report["bounds"] and report["bounds"][name]:
            say(f"{meaning}: {'  '.join(report['bounds'][name])}")
    say()
    say("Looked, and found nothing")
    _print_count(files.get("out", 0) + files.get("skipped", 0), "Out of scope")
    for group in report["found_nothing"]:
        _print_count(group["count"], f"{group['meaning']} ({group['obstacle']})")
    say()
    say("Could not look" + ("" if report["could_not_look"] or report["queued"] else ": nothing stood in the way"))
    _print_count(report["queued"], "Not tried yet; `run` goes on with them")
    for group in report["could_not_look"]:
        _print_group(group)
    if report["could_not_look"] or report["found_nothing"]:
        say()
        say(f"To list every address of one kind: {listing_command} KIND")


def _print_count(count: int, meaning: str) -> None:
    if count:
        say(f"  {count:7,}  {meaning}")


def _print_group(group: Json) -> None:
    _print_count(group["count"], f"{group['meaning']} ({group['obstacle']})")
    for each in group["examples"]:
        say(f"{'':11}{each['url']}: {each['reason']}" + "".join(f" (linked from {url})" for url in each["linked_from"]))
    if group["count"] > len(group["examples"]):
        say(f"{'':11}Most are in " + ", ".join(f"{each['section']} ({each['count']:,})" for each in group["sections"]))
    say(f"{'':11}To try: {group['try']}")


def print_change(line: Json) -> None:
    notes = [line["former_url"] and f"from {line['former_url']}", line["publication"], line["reason"]]
    say(f"{line['change']:10} {line['url']}" + (f"  ({told})" if (told := "; ".join(filter(None, notes))) else ""))


def print_survey(survey: Json) -> None:
    say(f"Sampled {counted(survey['sampled'], 'address', 'addresses')}. Nothing was kept.")
    say()
    say(f"{'Sampled':>8} {'Seen':>10} {'Addresses':>12} {'Documents':>10} {'Time':>12} {'Disk':>11}  Section")
    rows: list[Json] = [*survey["sections"], survey | {"section": "in all"}]
    for each in rows:
        more = "" if each["is_complete"] else ">" if each["is_open_ended"] else "~"
        figures = more + f"{each['addresses']:,}", more + duration(each["seconds"]), more + size(each["bytes"])
        counts = f"{each['sampled']:8,} {each['seen']:10,} {figures[0]:>12} {each['documents']:10,}"
        say(f"{counts} {figures[1]:>12} {figures[2]:>11}  {each['section']}")
    say()
    say("~ is an estimate. > is a lower bound: the sample was still finding new pages as fast as it read them.")
    say("Hosts are crawled side by side, so the whole takes as long as the slowest.")
    if survey["could_not_look"]:
        say("Could not look: " + ", ".join(f"{count:,} {name}" for name, count in survey["could_not_look"].items()))
    say("To leave a section out, add --exclude SECTION, or put it in the agency's `exclude` in the settings.")
    say("A host alone stands for its pages in no folder. Excluding that would leave out the whole host.")


def size(count: float) -> str:
    unit, name = next((each for each in ((1e12, "TB"), (1e9, "GB"), (1e6, "MB")) if count >= each[0]), (1e3, "kB"))
    return f"{count / unit:,.1f} {name}"


def duration(seconds: float) -> str:
    units = (86400, "days"), (3600, "hours"), (60, "min")
    unit, name = next((each for each in units if seconds >= 1.5 * each[0]), (1, "s"))
    return f"{seconds / unit:,.1f} {name}"
