"""`extract`, `scope` and `match`: one stage at a time, on files outside any harvest."""

import sys
from enum import StrEnum
from functools import partial
from pathlib import Path
from typing import Annotated

import typer

from govharvest.cli.options import (
    AgainstOption,
    GrobidOption,
    JsonOption,
    RulesOption,
    WorkersOption,
    WorkspaceOption,
    agency_option,
)
from govharvest.cli.printing import warn
from govharvest.errors import WrongCall

Files = Annotated[
    list[str] | None, typer.Argument(metavar="[FILE]...", help="Documents, in any format that can be read.")
]
ListOption = Annotated[
    Path | None,
    typer.Option("--list", metavar="LIST", help="JSON Lines or CSV with 'file' and, where known, 'url' and 'agency'."),
]
AgencyOption = Annotated[str | None, agency_option("The site's owner, for inputs that name none.")]
SettingsOption = Annotated[
    Path | None,
    typer.Option("--workspace", "-w", metavar="DIR", help="Use this workspace's settings, rules and templates."),
]


class Description(StrEnum):
    marcxml = "marcxml"
    dc = "dc"
    cit = "cit"


def extract(
    files: Files = None,
    listing: ListOption = None,
    agency: AgencyOption = None,
    workspace: SettingsOption = None,
    explained: Annotated[
        bool, typer.Option("--explain", help="Also show what each proposer offered, and how it was scored.")
    ] = False,
    form: Annotated[
        Description | None,
        typer.Option("--format", case_sensitive=False, help="Write MARCXML, Dublin Core or .cit records."),
    ] = None,
    grobid: GrobidOption = None,
    workers: WorkersOption = None,
    as_json: JsonOption = False,
) -> None:
    """Describe each file: title, authors, year, report numbers, publisher and more."""
    from govharvest.cli import answering
    from govharvest.cli.gathering import gather
    from govharvest.pipeline.batch import set_up_bench
    from govharvest.pipeline.examining import describe_file
    from govharvest.reports import values

    if form and (as_json or explained):
        raise WrongCall("--format writes records alone, so it goes with neither --json nor --explain.")
    inputs, bench = gather(files, listing, agency), set_up_bench(workspace, workers).with_grobid(grobid)
    results = bench.each_file(partial(describe_file, explained=explained), inputs)
    if form:
        from govharvest.reports.descriptions import write_descriptions

        code = bench.settings.records.organization_code or None
        write_descriptions(form, answering.described(results), sys.stdout.buffer, code)
    else:
        answering.answer(
            results,
            lambda examined, _: (
                values.described(examined.metadata)
                | ({"contest": values.contested(examined.contests)} if explained else {})
            ),
            as_json=as_json,
        )


def scope(
    files: Files = None,
    listing: ListOption = None,
    agency: AgencyOption = None,
    workspace: SettingsOption = None,
    rules: RulesOption = None,
    explained: Annotated[
        bool, typer.Option("--explain", help="Set out the whole reckoning, with the words that fired each rule.")
    ] = False,
    workers: WorkersOption = None,
    as_json: JsonOption = False,
) -> None:
    """Decide whether each file is a publication in scope, and say why."""
    from govharvest.cli import answering
    from govharvest.cli.explaining import show_explained
    from govharvest.cli.gathering import gather
    from govharvest.cli.showing import show_answer
    from govharvest.pipeline.batch import set_up_bench
    from govharvest.pipeline.examining import scope_file
    from govharvest.reports import values
    from scope_rules.slips import slips_in

    inputs, bench = gather(files, listing, agency), set_up_bench(workspace, workers).with_rules(rules or [])
    warn(*slips_in(bench.tools.rules))
    results = bench.each_file(scope_file, inputs)
    show = partial(show_explained, thresholds=bench.tools.rules.thresholds) if explained else show_answer
    answering.answer(results, lambda scoped, _: values.decided(scoped.decision), as_json=as_json, show=show)


def match(
    workspace: WorkspaceOption,
    files: Files = None,
    listing: ListOption = None,
    agency: AgencyOption = None,
    against: AgainstOption = None,
    explained: Annotated[bool, typer.Option("--explain", help="Set each record beside it, field by field.")] = False,
    workers: WorkersOption = None,
    as_json: JsonOption = False,
) -> None:
    """Look each file up in the catalog. A line of the list may be a citation: 'id', 'title', 'year' and so on."""
    from govharvest.cli import answering
    from govharvest.cli.gathering import gather
    from govharvest.cli.showing import show_verdict
    from govharvest.pipeline.batch import bench_of
    from govharvest.pipeline.examining import describe_file
    from govharvest.pipeline.verdicts import open_matcher
    from govharvest.reports import cautions, values
    from govharvest.workspace.folder import open_workspace

    inputs = gather(files, listing, agency)
    with open_workspace(workspace) as opened, open_matcher(opened, against or ()) as matcher:
        warn(*cautions.missing_catalog(opened), *cautions.stale_catalogs(opened, matcher.catalogs))
        answering.answer(
            bench_of(opened, workers).each_file(partial(describe_file, fingerprinted=True), inputs),
            lambda file, given: values.matched(
                matcher.verdict(file.metadata, given.url, given.agency, file.fingerprint)
            ),
            lambda citation, given: values.matched(matcher.verdict(citation, given.url, given.agency)),
            as_json=as_json,
            show=partial(show_verdict, explained=explained),
        )
