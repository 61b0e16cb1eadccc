"""`search`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from govharvest.cli.options import JsonOption, OnlyAgencyOption, WorkspaceOption
from govharvest.cli.printing import command, note, print_json, say, warn
from govharvest.reports.plurals import counted

if TYPE_CHECKING:
    from govharvest.reports.values import Json

Words = Annotated[
    list[str],
    typer.Argument(metavar="WORDS...", help='All are wanted. "tide gauge" is a phrase, and "sedim*" has any ending.'),
]
KindsOption = Annotated[
    list[str] | None,
    typer.Option(
        "--in",
        metavar="KIND",
        help="text, header, references, figures, tables, algorithms or a plug-in's name. May be repeated.",
    ),
]
WithoutOption = Annotated[
    list[str] | None, typer.Option(metavar="WORD", help="Leave out the passages that have it. May be repeated.")
]


def search(
    words: Words,
    workspace: WorkspaceOption,
    kinds: KindsOption = None,
    without: WithoutOption = None,
    agency: OnlyAgencyOption = None,
    limit: Annotated[int, typer.Option(min=1, max=10_000, metavar="N", help="Only the best N.")] = 20,
    as_json: JsonOption = False,
) -> None:
    """Search the full text, references, figures and tables that `entities` has extracted."""
    from govharvest.cli.bars import Bars
    from govharvest.reports.search import filling, finding, terms
    from govharvest.workspace.folder import open_workspace

    terms.expression(typed := terms.from_arguments(words, without or ()))  # a wrong call waits for no indexing
    with open_workspace(workspace) as opened:
        filling.catch_up(opened, Bars())
        found = finding.search(opened, typed, kinds or (), agency, limit=limit)
    for hit in found["items"]:
        print_json(hit) if as_json else _show(hit, finding.pieces(hit))
    if found["next"]:
        note(f"These are the best {limit:,} of {counted(found['total'], 'hit')}; --limit gives more.")
    elif not found["total"]:
        note(f"Nothing that has been extracted has {typed}.")
    warn_of_gaps(found["coverage"], workspace)


def warn_of_gaps(coverage: "Json", workspace: Path) -> None:
    from govharvest.reports.following import gaps

    warn(*gaps(coverage, f"; `{command('entities', '--workspace', workspace)}` does that"))


def document_name(document: "Json") -> str:
    return str(document["path"] or f"{document['publication']}  {document['title'] or document['url']}")


def _show(hit: "Json", pieces: list[tuple[str, bool]]) -> None:
    say(document_name(hit["document"]))
    if hit["document"]["url"]:
        say(f"  {hit['document']['url']}")
    place = hit["kind"], hit["label"], hit["section"], hit["page"] and f"page {hit['page']}"
    say(f"  {'; '.join(filter(None, place))}")
    say("  " + "".join(f"*{text}*" if is_marked else text for text, is_marked in pieces))
    say()
