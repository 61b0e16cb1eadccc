"""`leads`."""

from collections.abc import Iterable, Iterator
from enum import StrEnum
from functools import partial
from typing import TYPE_CHECKING, Annotated, BinaryIO

import typer

from govharvest.cli.options import JsonOption, OutputOption, WorkspaceOption, agency_option, check_writable
from govharvest.cli.printing import printable, warn
from govharvest.cli.searching import document_name, warn_of_gaps
from govharvest.errors import WrongCall
from govharvest.reports.plurals import counted

if TYPE_CHECKING:
    from govharvest.reports.values import Json

_CITERS_SHOWN = 5


class Format(StrEnum):
    text = "text"
    csv = "csv"


def leads(
    workspace: WorkspaceOption,
    agency: Annotated[str | None, agency_option("Only what this agency's documents cite.")] = None,
    everything: Annotated[bool, typer.Option("--all", help="Also those that are catalogued or harvested.")] = False,
    format: Annotated[Format | None, typer.Option(case_sensitive=False, help="`match --list` reads the CSV.")] = None,
    output: OutputOption = None,
    as_json: JsonOption = False,
) -> None:
    """List the federal reports that documents cite, and that are in neither the catalog nor the harvest."""
    from govharvest.cli.bars import Bars
    from govharvest.cli.delivering import check_extension, deliver
    from govharvest.reports.leads import filling, listing, words
    from govharvest.workspace.folder import open_workspace
    from govharvest.workspace.holders import owners_named

    if as_json and format is Format.csv:
        raise WrongCall("Give --json or --format csv, and not both.")
    format = format or (Format.csv if output and output.suffix.lower() == ".csv" else Format.text)
    write = _write_json if as_json else listing.write_csv if format is Format.csv else _write_text
    with open_workspace(workspace) as opened:
        check_writable(output, opened)
        check_extension(output, "jsonl" if as_json else format.value)
        owners_named(opened, agency)  # a wrong name waits for no matching
        filling.catch_up(opened, Bars())
        with listing.open_leads(opened, agency, everything=everything) as found:
            deliver([partial(write, found.every_line())], output, None, opened)
            warn(words.summary(found.standings), *words.cautions_on(opened))
            warn_of_gaps(found.coverage(), workspace)
        if filling.behind_by(opened):
            warn("The workspace has changed meanwhile, so the list may not be complete.")


def _write_json(lines: Iterable["Json"], out: BinaryIO) -> None:
    import json

    out.writelines(json.dumps(line).encode() + b"\n" for line in lines)


def _write_text(lines: Iterable["Json"], out: BinaryIO) -> None:
    out.writelines(printable(text).encode() + b"\n" for line in lines for text in _told(line))


def _told(line: "Json") -> Iterator[str]:
    from govharvest.reports.leads.words import standing_of

    citation = line["citation"]
    yield citation["title"] or citation["text"]
    facts = "; ".join(citation["authors"]), citation["issuer"], citation["year"], *citation["report_numbers"]
    rows = [
        ("citation", "; ".join(map(str, filter(None, facts)))),
        ("address", citation["url"] or (citation["doi"] and f"https://doi.org/{citation['doi']}")),
        *(("federal", each["text"]) for each in line["why"]),
        (line["standing"], standing_of(line)),
        *(("record", f"{each['record']}  {each['title']}") for each in line["compared"]),
        ("cited by", counted(line["cited_by_count"], "document")),
    ]
    yield from (f"  {name:11} {value}" for name, value in rows if value)
    for each in line["cited_by"][:_CITERS_SHOWN]:
        yield f"    {document_name(each['document'])}" + (f" (listed on page {each['page']})" if each["page"] else "")
        for mention in each["mentions"][:2]:
            yield "      " + (f"page {mention['page']}: " if mention["page"] else "") + mention["sentence"]
    yield ""
