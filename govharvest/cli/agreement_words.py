"""Agreement between extraction and the catalog, for a person."""

from catalog_match.assessing.agreement import FIELDS
from govharvest.cli.printing import say
from govharvest.reports.plurals import counted
from govharvest.reports.values import Json

_HEADINGS = f"  {'':16}{'agreed':>7}{'wrong':>7}{'missing':>8}   {'share (95% interval)':30}proved by something else"


def show_figures(line: Json) -> None:
    matches = counted(line["matches"], "sure match", "sure matches")
    proofs = ", ".join(f"{count:,} by {proof}" for proof, count in line["proofs"].items())
    say(f'{line["agency"]} and the catalog "{line["catalog"]}": {matches}' + (f" ({proofs})" if proofs else ""))
    if not line["matches"]:
        say("Nothing can be measured without one.")
        return
    if line["covered"]:
        say(f"Serial and integrating records, which speak for only a few fields, make {line['covered']:,} of them.")
    for heading, name in (("All", "fields"), ("Trusted", "trusted"), ("Not trusted", "untrusted")):
        _show_table(heading, line[name])
    _show_groups("Template", line["by_template"])
    _show_groups("Method", line["by_method"])
    say()
    say("These figures flatter. A match that was made on a field cannot disagree on it, so the last column leaves")
    say("those out. Even so, a badly read publication is seldom surely matched, and is then not counted at all;")
    say(f"{line['possible']:,} more matched only possibly. --misses lists what was wrong or missing.")
    say()


def show_miss(line: Json) -> None:
    say(f"{line['field']} {line['outcome']} in {line['url']}")
    if line["extracted"]:
        say(f"  extracted ({line['method']}): {line['extracted']}")
    say(f"  record {line['record']}: {line['catalogued']}")


def _show_table(heading: str, fields: Json) -> None:
    if rows := {field: each for field, each in fields.items() if each["share"]["of"]}:
        say()
        say(heading)
        say(_HEADINGS)
    for field, each in rows.items():
        counts = f"{each['agreed']:7,}{each['wrong']:7,}{each['missing']:8,}"
        say(f"  {field:16}{counts}   {_share(each['share']):30}{_share(each['independent']['share'])}")


def _show_groups(heading: str, groups: Json) -> None:
    """Agreed of compared. The intervals would not fit, and are in the JSON."""
    shares = {
        name: {field: it["share"] for field, it in fields.items() if it["share"]["of"]}
        for name, fields in groups.items()
    }
    fields = [field for field in FIELDS if any(field in row for row in shares.values())]
    widths = {
        field: max(len(field), *(len(_fraction(row.get(field))) for row in shares.values())) + 2 for field in fields
    }
    say()
    say(f"{heading + ' (agreed/of)':26}" + "".join(field.rjust(width) for field, width in widths.items()))
    for name, row in shares.items():
        if row:
            say(f"  {name:24}" + "".join(_fraction(row.get(field)).rjust(width) for field, width in widths.items()))


def _fraction(share: Json | None) -> str:
    return f"{share['count']}/{share['of']}" if share else "-"


def _share(share: Json) -> str:
    if not share["of"]:
        return "   -"
    return f"{share['value']:4.0%} of {share['of']:,} ({share['low']:.0%} to {share['high']:.0%})"
