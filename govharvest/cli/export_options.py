"""The choices and options that `export`, `package`, `batches` and `decide` share."""

from datetime import date
from enum import StrEnum
from typing import Annotated

import typer

from govharvest.errors import WrongCall


class Format(StrEnum):
    jsonl = "jsonl"
    csv = "csv"
    xlsx = "xlsx"
    gpo = "gpo"
    gpo_xlsx = "gpo-xlsx"
    marc = "marc"
    marcxml = "marcxml"
    mrk = "mrk"


class Encoding(StrEnum):
    utf8 = "utf8"
    marc8 = "marc8"


class State(StrEnum):
    accepted = "accepted"
    rejected = "rejected"
    catalogued = "catalogued"
    unreviewed = "unreviewed"


class AnyState(StrEnum):
    accepted = "accepted"
    rejected = "rejected"
    catalogued = "catalogued"
    covered = "covered"
    unreviewed = "unreviewed"


class Status(StrEnum):
    candidates = "candidates"
    all = "all"


class Verdict(StrEnum):
    unreported = "unreported"
    tangible = "tangible"
    possible = "possible"
    unchecked = "unchecked"
    online = "online"
    serial = "serial"


def _day(given: str) -> date:
    try:
        return date.fromisoformat(given.strip())
    except ValueError:
        raise typer.BadParameter(f'"{given}" is no date such as 2026-03-31') from None


def tidy_batch_name(name: str | None) -> str | None:
    from govharvest.reports.batching import checked_name

    try:
        return None if name is None else checked_name(name)
    except WrongCall as error:
        raise typer.BadParameter(str(error)) from None


EncodingOption = Annotated[
    Encoding | None, typer.Option(case_sensitive=False, help="Of --format marc; by default utf8.")
]
SplitOption = Annotated[
    int | None, typer.Option(min=1, max=10**9, metavar="N", help="Write numbered files of up to N publications.")
]
StatusOption = Annotated[
    Status, typer.Option(case_sensitive=False, help="With 'all', the catalogued and rejected publications too.")
]
VerdictOption = Annotated[
    list[Verdict] | None, typer.Option(case_sensitive=False, help="Only this verdict. May be repeated.")
]
ReviewOption = Annotated[
    list[AnyState] | None, typer.Option(case_sensitive=False, help="Only this review state. May be repeated.")
]
SinceOption = Annotated[
    date | None, typer.Option(parser=_day, metavar="YYYY-MM-DD", help="First seen on this day or later.")
]
UntilOption = Annotated[
    date | None, typer.Option(parser=_day, metavar="YYYY-MM-DD", help="First seen on this day or earlier.")
]
FromYearOption = Annotated[
    int | None, typer.Option(min=1000, max=9999, metavar="YEAR", help="Published in this year or later.")
]
ToYearOption = Annotated[
    int | None, typer.Option(min=1000, max=9999, metavar="YEAR", help="Published in this year or earlier.")
]
