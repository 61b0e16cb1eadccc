"""What `catalog load` and `catalog fetch` print."""

from collections import Counter
from dataclasses import asdict
from typing import TYPE_CHECKING

from govharvest.cli.printing import print_json, say
from govharvest.reports.plurals import counted

if TYPE_CHECKING:
    from govharvest.pipeline.fetching import CatalogUpdate

_MOST_VERDICTS_SHOWN = 10


def print_update(update: "CatalogUpdate", as_json: bool) -> None:
    report = update.report
    if as_json:
        print_json(
            {
                "loaded": report.loaded,
                "unreadable": report.unreadable,
                "deleted": report.deleted,
                "total": report.total,
                "damage": report.problems,
                "catalog": update.catalog,
                "skipped": list(map(asdict, update.skipped)),
                "rematched": list(map(asdict, update.rematched)),
            }
        )
        return
    if report.loaded or report.unreadable or report.deleted:
        say(f"{counted(report.loaded, 'record')} loaded, {report.unreadable:,} unreadable, {report.deleted:,} deleted.")
    else:
        say("Nothing new.")
    say(f'The catalog "{update.catalog}" holds {counted(report.total, "record")}.')
    if update.rematched:
        changes = Counter(f"from {each.was} to {each.now}" for each in update.rematched)
        counts = ", ".join(f"{count:,} {change}" for change, count in changes.most_common())
        say(f"{counted(len(update.rematched), 'verdict')} changed: {counts}.")
    for each in update.rematched[:_MOST_VERDICTS_SHOWN]:
        say(f"  {each.id}  now {each.now}  {each.title or ''}")
    if more := update.rematched[_MOST_VERDICTS_SHOWN:]:
        say(f"  and {len(more):,} more")
