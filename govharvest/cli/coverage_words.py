"""A collection assessment, for a person."""

from collections.abc import Iterable
from pathlib import Path

from govharvest.cli.printing import command, say
from govharvest.pipeline.surveying.records import REASONS
from govharvest.pipeline.surveying.site import CLASSES
from govharvest.reports.plurals import counted
from govharvest.reports.values import Json

_CLASSES = {
    "online": "catalogued online, or covered by a serial or integrating record",
    "tangible": "catalogued only in print, microform or disc",
    "neither": "not in this catalog",
    "possible": "perhaps catalogued; a person decides",
}
_FOUND = {
    "online": "online records",
    "on_crawled_hosts": "  with an address on a crawled host",
    "tangible": "tangible records",
}
_LINKS = {
    "works": "answered when last tried",
    "moved": "a permanent redirect, or the publication was matched at another address",
    "dead": "404 or 410",
    "refused": "robots.txt forbids it",
    "failed": "no answer, or an error that may pass",
    "not_tried": "nothing is known of it",
}
_DUPLICATES = {
    "oclc_number": "the same OCLC number",
    "address": "the same title and address",
    "description": "the same title and year, and a number or the length",
    "wording": "worded differently",
}
_YEARS_APART = 10


def show_figures(line: Json, workspace: Path) -> None:
    newest = f", the newest of {line['newest']}" if line["newest"] else ""
    say(f'{line["agency"]} and the catalog "{line["catalog"]}" ({counted(line["catalog_records"], "record")}{newest})')
    if line["harvested"]:
        if not line["finished"]:
            say("The crawl is unfinished, so these figures will change.")
        _show_publications(line["publications"])
    else:
        say("It has not been harvested, so only the catalog's side is known.")
    _show_records(line)
    if line["records"]["total"]:
        _show_links(line["links"])
        _show_counts(
            f"Records that seem to repeat another: {line['duplicates']['total']:,}", line["duplicates"], _DUPLICATES
        )
        _show_next(line, workspace)
    say()


def show_items(items: Iterable[Json]) -> bool:
    """Whether there were any."""
    heading = None
    for item in items:
        if heading != (heading := f'{item["agency"]} in the catalog "{item["catalog"]}": {item["list"]}'):
            say(heading)
        say(f"  {item['record']}  {item['title']} ({item['carrier'].lower()}, {item['year'] or 'no date'})")
        if item["other_record"]:
            say(f"  {item['other_record']}  {item['other_title']}")
        for text in filter(None, (item["url"], item["new_url"] and f"now at {item['new_url']}", item["detail"])):
            say(f"      {text}")
    return heading is not None


def _show_publications(counts: Json) -> None:
    _show_counts(f"Publications of the site: {counts['total']:,}", counts, _CLASSES, of=counts["total"])
    if counts["total"]:
        _show_table("Year", _by_period(counts["by_year"]))
        _show_table("Kind", {row["kind"] or "unknown": row for row in counts["by_kind"]})


def _by_period(rows: list[Json]) -> dict[str, Json]:
    """The latest years one by one, and those before them by decade."""
    recent = [row["year"] for row in rows if row["year"]][-_YEARS_APART:]
    periods: dict[str, Json] = {}
    for row in rows:
        name = "unknown"
        if year := row["year"]:
            start = year // 10 * 10
            name = str(year) if year in recent else f"{start}-{min(start + 9, recent[0] - 1)}"
        periods[name] = {key: periods.get(name, {}).get(key, 0) + row[key] for key in CLASSES}
    return periods


def _show_table(heading: str, rows: dict[str, Json]) -> None:
    say()
    say(f"  {heading:24}" + "".join(f"{name:>10}" for name in CLASSES))
    for label, row in rows.items():
        say(f"  {label:24}" + "".join(f"{row[name]:10,}" for name in CLASSES))


def _show_records(line: Json) -> None:
    records = line["records"]
    say()
    hosts = f", or with an address at {', '.join(line['hosts'])}" if line["hosts"] else ""
    say(f"Records issued by the agency{hosts}: {records['total']:,}")
    if not records["total"]:
        say("  If the catalog should have some, give the name that its records use, as --agency or among the aliases.")
    for name, meaning in _FOUND.items():
        if (each := records[name])["share"] is not None:
            say(f"  {each['total']:7,}  {meaning}, of which the harvest found {each['found']:,} ({each['share']:.1%})")
        elif each["total"] and name != "on_crawled_hosts":
            say(f"  {each['total']:7,}  {meaning}")
    if line["harvested"] and any(records["missing"].values()):
        _show_counts("Why online records were not found", records["missing"], REASONS)
    if records["other_hosts"]:
        say(
            "  Those hosts, besides PURLs and repositories: "
            + ", ".join(f"{each['host']} ({each['records']:,})" for each in records["other_hosts"])
        )


def _show_links(links: Json) -> None:
    _show_counts(f"Links in those records: {links['total']:,}", links, _LINKS)
    if links["dead_but_found"]:
        say(f"  The publication was found at another address for {links['dead_but_found']:,} of the dead.")
    if links["unresolved"]:
        say(f"  Left out, and never resolved: {links['unresolved']:,} (PURLs, DOIs and links to GPO's catalog).")


def _show_counts(heading: str, counts: Json, meanings: dict[str, str], of: int = 0) -> None:
    say()
    say(heading)
    for name, meaning in meanings.items():
        if counts[name]:
            say(f"  {counts[name]:7,}  {f'{counts[name] / of:6.1%}  ' if of else ''}{name:13} {meaning}")


def _show_next(line: Json, workspace: Path) -> None:
    again = command("catalog", "coverage", "--workspace", workspace, "--agency", line["agency"])
    say()
    say("Next")
    say(f"  To see the records: {again} --list missing (or found, dead, moved, duplicates)")
    if untried := line["links"]["checkable"]:
        say(f"  To try {counted(untried, 'link')} on the agency's own hosts: {again} --check-links")
