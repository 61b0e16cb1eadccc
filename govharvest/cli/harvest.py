"""`run`, `init` and `demo`."""

from pathlib import Path
from typing import Annotated

import typer

from govharvest.cli.options import JsonOption, WorkersOption, WorkspaceOption, agency_option
from govharvest.cli.printing import command, say
from govharvest.errors import WrongCall


def _repeated(metavar: str, explanation: str) -> typer.models.OptionInfo:
    option: typer.models.OptionInfo = typer.Option(metavar=metavar, help=f"{explanation} May be repeated.")
    return option


def run(
    workspace: WorkspaceOption,
    sources: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="[SOURCE]...", help="Start addresses, folders, WARC or WACZ files; by default the agency's seeds."
        ),
    ] = None,
    agency: Annotated[str | None, agency_option("The site's owner, such as 'Environmental Protection Agency'.")] = None,
    catalog: Annotated[
        list[str] | None,
        typer.Option(metavar="FILE", help="MARC records to load first: a file, folder or URL. May be repeated."),
    ] = None,
    delay: Annotated[
        float | None,
        typer.Option(min=0, max=3600, metavar="SECONDS", help="Pause between requests (1). Crawl-delay always holds."),
    ] = None,
    workers: WorkersOption = None,
    max_pages: Annotated[
        int | None, typer.Option(min=1, metavar="N", help="Pause the crawl after N addresses; the next run goes on.")
    ] = None,
    max_hours: Annotated[
        float | None, typer.Option(min=0.0001, metavar="H", help="Pause the crawl after H hours; the next run goes on.")
    ] = None,
    host: Annotated[list[str] | None, _repeated("HOST", "Crawl this host too.")] = None,
    subdomains: Annotated[bool, typer.Option("--subdomains", help="Crawl every host under the named ones.")] = False,
    path: Annotated[list[str] | None, _repeated("PATH", "Fetch only what starts so, such as /pubs/.")] = None,
    exclude: Annotated[list[str] | None, _repeated("PATH", "Do not fetch what starts so, such as /news/.")] = None,
    document_hops: Annotated[
        int | None, typer.Option(min=0, max=5, metavar="N", help="Follow up to N links to documents on other hosts.")
    ] = None,
    javascript: Annotated[bool, typer.Option("--javascript", help="Show pages that need it in a browser.")] = False,
    skip_out_of_scope: Annotated[
        bool, typer.Option("--skip-out-of-scope", help="Do not ask again for files that are known to be out of scope.")
    ] = False,
    refetch: Annotated[
        bool, typer.Option("--refetch", help="Fetch files whole, even if said to be unchanged.")
    ] = False,
    restart: Annotated[bool, typer.Option("--restart", help="Begin a new crawl in place of resuming one.")] = False,
    survey: Annotated[
        bool, typer.Option("--survey", help="Only sample the site, and estimate a crawl's time and disk by section.")
    ] = False,
    no_fetch: Annotated[
        bool, typer.Option("--no-fetch", help="Only assess what the workspace holds, as after a change of rules.")
    ] = False,
    as_json: JsonOption = False,
) -> None:
    """Harvest a site, folder or archive, and find its publications that the catalog lacks."""
    from govharvest.cli import running
    from govharvest.pipeline.catalog_sources import parse_catalog_sources
    from govharvest.pipeline.harvesting.planning import CrawlOptions
    from govharvest.pipeline.run import Request
    from govharvest.pipeline.sources import parse_sources
    from govharvest.workspace.folder import open_workspace
    from govharvest.workspace.settings import FILE_NAME

    if no_fetch and (sources or survey):
        raise WrongCall("--no-fetch takes no source and makes no survey: it assesses what the workspace already holds.")
    options = CrawlOptions(
        max_pages=max_pages,
        max_hours=max_hours,
        hosts=tuple(host or ()),
        subdomains=subdomains,
        paths=tuple(path or ()),
        exclude=tuple(exclude or ()),
        document_hops=document_hops,
        javascript=javascript,
        skip_out_of_scope=skip_out_of_scope,
        refetch=refetch,
        restart=restart,
    )
    request = Request(parse_sources(sources or []), agency, parse_catalog_sources(catalog or []), options)
    with open_workspace(workspace, create=bool(sources) or (workspace / FILE_NAME).is_file()) as opened:
        opened.settings = opened.settings.overridden(delay=delay, workers=workers)
        if survey:
            running.survey(opened, request, as_json=as_json)
        else:
            running.run(opened, request, no_fetch=no_fetch, as_json=as_json)


def init(workspace: WorkspaceOption) -> None:
    """Make a workspace, so that its settings can be edited before the first run."""
    from govharvest.workspace.folder import open_workspace

    with open_workspace(workspace, create=True) as opened:
        say(f"The settings are in {opened.settings_path}; put your contact address there. Then:")
    say("  " + command("run", "URL", "--workspace", workspace, "--agency", "NAME", "--catalog", "FILE"))


def demo(
    workspace: Annotated[
        Path, typer.Option("--workspace", "-w", metavar="DIR", help="Where to leave the results.")
    ] = Path("govharvest-demo"),
) -> None:
    """Serve a small invented agency site on this machine, and do a real run on it."""
    from govharvest.cli.bars import Bars
    from govharvest.cli.export_options import Format
    from govharvest.cli.exporting import export
    from govharvest.demo import extracting, staging
    from govharvest.demo.site import AGENCY

    with staging.staged(workspace) as (url, catalog):
        say(f"Serving the site of the {AGENCY}, an invented agency, at {url}. This is:")
        say(
            "  "
            + command("run", url, "--workspace", workspace, "--agency", AGENCY, "--catalog", catalog, "--delay", "0")
        )
        run(workspace, [url], AGENCY, [str(catalog)], delay=0)
    extracting.extract_the_manual(workspace, url, Bars())
    say()
    export(workspace, Format.marc, output=workspace / "candidates.mrc")
    export(workspace, Format.mrk, output=workspace / "candidates.mrk")
    say(f"The records are in {workspace / 'candidates.mrc'}; to read them, open {workspace / 'candidates.mrk'}.")
    say("To review them in your browser, give this command, and open the address that it prints:")
    say("  " + command("serve", "--workspace", workspace))
