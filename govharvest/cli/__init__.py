"""The command line. Commands import what they need when they run, so that `--help` loads no large library."""

import gc
import sys
from typing import Annotated

import typer

from engine.garbage import collect_less_often
from govharvest import __version__
from govharvest.cli import (
    agencies,
    audit,
    backups,
    batches,
    catalog,
    comparing,
    crawls,
    deciding,
    decisions,
    documents,
    entities,
    exporting,
    fleet,
    groups,
    harvest,
    leads,
    logs,
    monitoring,
    packaging,
    pruning,
    queueing,
    reading,
    reporting,
    results,
    reviewing,
    rules,
    scheduling,
    searching,
    serving,
    templates,
    training,
    users,
    verifying,
    web_archives,
    workers,
)
from govharvest.cli.failing import run_to_status

app = typer.Typer(
    help="Find the publications on a federal agency's site that are missing from the catalog, and draft MARC records.",
    add_completion=False,
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["--help", "-h"]},
)
app.command()(harvest.demo)
app.command()(harvest.init)
app.command()(harvest.run)
app.command()(serving.serve)
app.command()(exporting.export)
app.command()(reporting.report)
app.command()(web_archives.wacz)
app.command()(packaging.package)
app.command()(verifying.verify)
app.command()(results.files)
app.command()(crawls.changes)
app.command()(queueing.queue)
app.command()(reviewing.why)
app.command()(reviewing.decide)
app.command()(deciding.overrule)
app.command()(deciding.add)
app.command()(reading.read)
app.command()(documents.extract)
app.command()(documents.scope)
app.command()(documents.match)
app.command()(comparing.compare)
app.command()(entities.entities)
app.command()(entities.extractors)
app.command()(searching.search)
app.command()(leads.leads)
app.command()(training.train)
for each in (scheduling, monitoring, backups, pruning, fleet, workers):
    each.register(app)
app.add_typer(agencies.app, name="agencies")
app.add_typer(crawls.app, name="crawls")
app.add_typer(decisions.app, name="decisions")
app.add_typer(groups.app, name="groups")
app.add_typer(batches.app, name="batches")
app.add_typer(catalog.app, name="catalog")
app.add_typer(rules.app, name="rules")
app.add_typer(audit.app, name="audit")
app.add_typer(templates.app, name="templates")
app.add_typer(users.app, name="users")


def _print_version(wanted: bool) -> None:
    if wanted:
        print(f"govharvest {__version__}")
        raise typer.Exit


@app.callback()
def _options(
    context: typer.Context,
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, is_eager=True, help="Print the version.")
    ] = False,
    log: Annotated[
        str | None,
        typer.Option(
            metavar="FORMAT", callback=logs.choose, help="Of standard error: text, or json for a log collector."
        ),
    ] = None,
) -> None:
    logs.bind(command=context.invoked_subcommand)


def main() -> None:
    collect_less_often()
    # For child processes. After Ctrl-C, this one removes the killed workers' semaphores, and would call them leaked.
    sys.warnoptions.append("ignore::UserWarning:multiprocessing.resource_tracker")
    status = run_to_status(lambda: app(prog_name="govharvest", standalone_mode=False))
    gc.freeze()  # or the way out would comb through every library's objects
    sys.exit(status)
