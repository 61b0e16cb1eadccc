"""`agencies import` and `agencies list`."""

from collections.abc import Sequence
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from govharvest.cli.options import JsonOption, WorkspaceOption
from govharvest.cli.printing import note, print_json, say, warn
from govharvest.reports.plurals import counted

if TYPE_CHECKING:
    from govharvest.pipeline.domain_lists.entries import Proposal
    from govharvest.pipeline.domain_lists.importing import Imported

app = typer.Typer(help="The agencies in the settings.", no_args_is_help=True, rich_markup_mode=None)
_MOST_SHOWN = 4


class Grouping(StrEnum):
    agency = "agency"
    organization = "organization"


Only = Annotated[
    list[str] | None, typer.Option(metavar="NAME", help="An agency's name, abbreviation or domain. May be repeated.")
]
Types = Annotated[
    list[str] | None,
    typer.Option(
        "--type", metavar="TYPE", help='Such as judicial, tribal or "all"; by default federal. May be repeated.'
    ),
]
GroupBy = Annotated[
    Grouping, typer.Option(case_sensitive=False, help="By organization, bureaus get their own entries.")
]
Every = Annotated[str | None, typer.Option(metavar="INTERVAL", help='How often `due` crawls each, such as "30 days".')]


@app.command("import")
def import_agencies(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="current-federal.csv or current-full.csv.")],
    workspace: WorkspaceOption,
    only: Only = None,
    types: Types = None,
    group_by: GroupBy = Grouping.agency,
    every: Every = None,
    no_subdomains: Annotated[bool, typer.Option("--no-subdomains", help="Keep to each domain and its www.")] = False,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Say what would be added, and write nothing.")] = False,
    as_json: JsonOption = False,
) -> None:
    """Add agencies to the settings from the public list of .gov domains."""
    from govharvest.pipeline.domain_lists.importing import Choice, import_domains

    choice = Choice(only or (), types or (), group_by == Grouping.organization, not no_subdomains, every)
    imported = import_domains(file, workspace, choice, dry_run=dry_run)
    for each in imported.proposals:
        (_print_proposal if as_json else _say_proposal)(each)
    for row in imported.skipped:
        if as_json:
            print_json({"result": "skipped", "line": row.line, "domain": row.domain, "reason": row.reason})
        warn(f'Line {row.line}: "{_shortened(row.domain)}" is skipped, since {row.reason}.')
    note(_closing_words(imported, dry_run=dry_run))


@app.command("list")
def list_agencies(workspace: WorkspaceOption, as_json: JsonOption = False) -> None:
    """List the agencies in the settings, with their hosts and intervals."""
    from govharvest.reports.monitoring.roster import roster
    from govharvest.workspace.folder import open_workspace

    with open_workspace(workspace) as opened:
        lines = roster(opened)
    for line in lines:
        if as_json:
            print_json(line)
        else:
            aliases = f" ({', '.join(line['aliases'])})" if line["aliases"] else ""
            every = f"; every {line['every']}" if line["every"] else ""
            hosts = _some(line["hosts"]) or "no seeds" if line["configured"] else "not in the settings"
            say(f"{line['name']}{aliases}: {hosts}{every}")
    if not lines:
        note("There are no agencies; `agencies import FILE` adds many, and `run URL --agency NAME` one.")


def _print_proposal(each: "Proposal") -> None:
    left_out = [{"domain": domain, "agency": holder} for domain, holder in each.left_out.items()]
    print_json({"result": _result(each), "name": each.name, "domains": each.domains, "left_out": left_out})


def _say_proposal(each: "Proposal") -> None:
    say(f"{_result(each):8} {each.name}: {_some(each.domains) or 'none of its domains'}")
    if lacking := [domain for domain, holder in each.left_out.items() if not holder]:
        say(f"{'':8}   not among its seeds: {', '.join(lacking)}")
    for domain, holder in each.left_out.items():
        if holder:
            say(f"{'':8}   {domain} is left to {holder}")


def _result(each: "Proposal") -> str:
    return "new" if each.entry else "present"


def _closing_words(imported: "Imported", *, dry_run: bool) -> str:
    new = [each for each in imported.proposals if each.entry]
    added = (
        f"{counted(len(new), 'agency', 'agencies')} with {counted(sum(len(each.domains) for each in new), 'domain')}"
    )
    others = f"; passed over {counted(imported.of_other_types, 'domain')} of other types (--type)"
    return (
        f"{'Would add' if dry_run else 'Added'} {added} to {imported.path}; "
        f"it had {len(imported.proposals) - len(new):,} already{others if imported.of_other_types else ''}."
    )


def _some(hosts: Sequence[str]) -> str:
    more = f" and {len(hosts) - _MOST_SHOWN:,} more" if len(hosts) > _MOST_SHOWN else ""
    return ", ".join(hosts[:_MOST_SHOWN]) + more


def _shortened(text: str) -> str:
    return text if len(text) <= 80 else f"{text[:77]}..."
