"""`export` and `files`."""

import sys
from collections.abc import Iterator
from contextlib import nullcontext
from enum import StrEnum
from typing import Annotated

import typer

from govharvest.cli.options import JsonOption, OnlyAgencyOption, OutputOption, WorkspaceOption, check_output
from govharvest.cli.printing import counted, print_json, say, warn
from govharvest.errors import WrongCall
from govharvest.workspace.outcomes import Outcome


class Format(StrEnum):
    jsonl = "jsonl"
    csv = "csv"
    marc = "marc"
    marcxml = "marcxml"
    mrk = "mrk"


class Status(StrEnum):
    candidates = "candidates"
    all = "all"


def export(
    workspace: WorkspaceOption,
    form: Annotated[Format, typer.Option("--format", case_sensitive=False, help="The last three are MARC records.")],
    status: Annotated[
        Status, typer.Option(case_sensitive=False, help="With 'all', the catalogued publications too.")
    ] = Status.candidates,
    agency: OnlyAgencyOption = None,
    output: OutputOption = None,
) -> None:
    """Write the candidates: the publications that are unreported, tangible, possible or unchecked."""
    from govharvest.reports import cautions
    from govharvest.reports.entries import CANDIDATE_VERDICTS, VERDICTS, Entry, entries
    from govharvest.reports.export import write
    from govharvest.workspace.folder import open_workspace
    from govharvest.workspace.saving import replacing

    check_output(output)
    written = 0

    def counting(found: Iterator[Entry]) -> Iterator[Entry]:
        nonlocal written
        for entry in found:
            written += 1
            yield entry

    with open_workspace(workspace) as opened:
        if output and opened.owns(output):
            raise WrongCall(f"{output} belongs to the workspace; name another file.")
        agencies = opened.agencies(agency)
        warn(*cautions.unfinished_crawls(opened, agencies))
        warn(*cautions.missing_catalog(opened), *cautions.missing_archives(opened))
        found = entries(opened, agencies, VERDICTS if status is Status.all else CANDIDATE_VERDICTS)
        with replacing(output) if output else nullcontext(sys.stdout.buffer) as out:
            write(counting(found), form, out, opened.settings.records.organization_code)
    if output or not written:
        what = counted(written, "publication" if status is Status.all else "candidate")
        warn(f"Wrote {what} to {output or 'standard output'}.")


def files(
    workspace: WorkspaceOption,
    outcome: Annotated[
        list[Outcome] | None, typer.Option(case_sensitive=False, help="Only files with this outcome. May be repeated.")
    ] = None,
    agency: OnlyAgencyOption = None,
    as_json: JsonOption = False,
) -> None:
    """List the harvested files, each with what was made of it and why."""
    from govharvest.reports.summary import file_line
    from govharvest.workspace import assessments
    from govharvest.workspace.folder import open_workspace

    with open_workspace(workspace) as opened, opened.database.reading() as connection:
        for stored in opened.agencies(agency):
            for each in assessments.outcomes(connection, stored.id, outcome or list(Outcome)):
                if as_json:
                    print_json(file_line(each, stored.real_name))
                    continue
                say(f"{each.outcome:12} {each.url}")
                reasons = each.assessment.decision.reasons[:3] if each.assessment else ()
                rules = (f"{reason.text} ({reason.weight:+g})" for reason in reasons)
                if why := each.problem or "; ".join(rules):
                    say(f"{'':12} {why}")
