"""`crawls list`, `crawls report` and `changes`."""

from collections import Counter
from typing import Annotated

import typer

from crawler.obstacles import Obstacle
from govharvest.cli.options import JsonOption, OnlyAgencyOption, WorkspaceOption
from govharvest.cli.printing import command, note, print_json, say, warn

app = typer.Typer(help="List the crawls, and see what each could not look at.", no_args_is_help=True)


@app.command("list")
def list_crawls(workspace: WorkspaceOption, agency: OnlyAgencyOption = None, as_json: JsonOption = False) -> None:
    """List the crawls and imports, the earliest first."""
    from govharvest.cli.crawl_words import crawl_heading
    from govharvest.reports import crawls
    from govharvest.workspace.folder import open_workspace

    with open_workspace(workspace) as opened, opened.database.reading() as connection:
        for owner, crawl in crawls.all_crawls(opened, agency):
            line = crawls.crawl_line(connection, owner, crawl)
            print_json(line) if as_json else say(crawl_heading(line))


@app.command()
def report(
    workspace: WorkspaceOption,
    number: Annotated[int | None, typer.Argument(metavar="[CRAWL]", help="Its number; by default the latest.")] = None,
    obstacle: Annotated[
        Obstacle | None, typer.Option(case_sensitive=False, help="List every address that met this, and nothing else.")
    ] = None,
    agency: OnlyAgencyOption = None,
    as_json: JsonOption = False,
) -> None:
    """Tell where a crawl looked and found nothing, and where it could not look, with what to try."""
    from govharvest.cli.crawl_words import print_report
    from govharvest.reports import crawls
    from govharvest.workspace.folder import open_workspace

    with open_workspace(workspace) as opened, opened.database.reading() as connection:
        owner, crawl = crawls.chosen_crawl(opened, agency, number)
        if obstacle:
            line = None
            for line in crawls.hindered_lines(connection, crawl, obstacle):
                print_json(line) if as_json else say(f"{line['url']}: {line['reason']}")
            if line is None:
                warn(f"No address of crawl {crawl.harvest.id} met the obstacle {obstacle}.")
        elif as_json:
            print_json(crawls.report(connection, owner, crawl))
        else:
            more = command("crawls", "report", str(crawl.harvest.id), "--workspace", workspace, "--obstacle")
            print_report(crawls.report(connection, owner, crawl), more)


def changes(
    workspace: WorkspaceOption,
    since: Annotated[
        int | None, typer.Option("--from", metavar="CRAWL", help="By default the last complete crawl before --to.")
    ] = None,
    until: Annotated[int | None, typer.Option("--to", metavar="CRAWL", help="By default the latest crawl.")] = None,
    publications: Annotated[bool, typer.Option("--publications", help="Only the files of publications.")] = False,
    with_same: Annotated[bool, typer.Option("--all", help="Also the files that are the same.")] = False,
    agency: OnlyAgencyOption = None,
    as_json: JsonOption = False,
) -> None:
    """List the files that are new, revised, moved or vanished between two crawls."""
    from govharvest.cli.crawl_words import print_change
    from govharvest.pipeline.harvesting.changing import Comparison
    from govharvest.reports import crawls
    from govharvest.workspace.folder import open_workspace

    with open_workspace(workspace) as opened, opened.database.reading() as connection:
        owner, later = crawls.chosen_crawl(opened, agency, until)
        earlier = crawls.crawl_before(opened, owner, later, since)
        counts: Counter[str] = Counter()
        for change in Comparison(connection, earlier, later).changes(with_same=with_same):
            if change.publication_id or not publications:
                counts[change.change] += 1
                (print_json if as_json else print_change)(crawls.change_line(change))
    told = ", ".join(f"{count:,} {name}" for name, count in sorted(counts.items())) or "no change"
    note(f"{owner.name}, from crawl {earlier.harvest.id} to crawl {later.harvest.id}: {told}.")
    if later.ending != "complete":
        warn(f"Crawl {later.harvest.id} is not complete, so nothing is said to have vanished.")
    if earlier.ending != "complete":
        warn(f"Crawl {earlier.harvest.id} is not complete, so what is new may only not have been reached by it.")
