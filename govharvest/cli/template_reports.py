"""What the `templates` commands print."""

from collections.abc import Sequence
from dataclasses import asdict
from typing import TYPE_CHECKING

from engine.runner import Failure
from govharvest.cli.printing import print_json, say
from govharvest.reports.plurals import counted
from govharvest.reports.template_values import listed

if TYPE_CHECKING:
    from engine.metadata.templates import Template
    from govharvest.pipeline.templating.suggesting import Suggestion
    from govharvest.pipeline.templating.testing import Record
    from govharvest.pipeline.templating.trying import RuleResult, Tried

_SAMPLES = 5


def print_templates(templates: Sequence["Template"], *, as_json: bool) -> None:
    width = max(len(template.id) for template in templates)
    for each in templates:
        line = listed(each)
        if as_json:
            print_json(line | {"file": str(each.file)})
        else:
            say(f"{each.id:{width}}  {line['origin'] if each.enabled else 'off':9}  {each.about}".rstrip())


def print_unread(unread: Sequence[tuple[str, str]], *, as_json: bool) -> None:
    for file, reason in unread:
        print_json({"file": file, "error": reason}) if as_json else say(f"{file} was not read: {reason}.")


def print_tried(file: str, tried: "Tried | Failure", *, with_lines: bool, as_json: bool) -> None:
    if isinstance(tried, Failure):
        print_unread([(file, tried.reason)], as_json=as_json)
    elif as_json:
        print_json({"file": file} | {key: each for key, each in asdict(tried).items() if with_lines or key != "lines"})
    else:
        verdict = f"fits, with strength {tried.strength:g}" if tried.fits else f"does not fit: {tried.failure}"
        say(f"{file}: {tried.template} {verdict}.")
        for line in tried.lines if with_lines else ():
            say(f"  p.{line.page} {line.depth:4.2f} {line.size:5.1f} {'bold' if line.bold else '':4}  {line.text}")
        for rule in tried.rules:
            _print_rule(rule)
        for field, value in tried.values.items():
            say(f"  = {field}: {_shown(value)}")


def _print_rule(rule: "RuleResult") -> None:
    found = [f"p.{block.page}  {' / '.join(block.text.splitlines())}" for block in rule.blocks]
    for text in found or [f"nothing: {rule.miss or 'it asks for none'}"]:
        say(f"  line {rule.line:<4}{rule.rule:16} {text}")


def print_records(records: Sequence["Record"], documents: int, *, as_json: bool) -> None:
    if as_json:
        for record in records:
            print_json({**asdict(record), "greedy": record.is_greedy})
        return
    active = [record for record in records if record.fits or record.misses or record.too_slow]
    width = max(len(name) for name in ("template", *(record.template for record in active)))
    say(f"{'template':{width}}   fits   wins  right  wrong")
    for each in active:
        say(f"{each.template:{width}}{each.fits:7}{each.wins:7}{each.right:7}{each.wrong:7}")
    say(f"{counted(documents, 'document')} replayed; {counted(len(records) - len(active), 'other template')} fit none.")
    for record in active:
        _print_faults(record)


def _print_faults(record: "Record") -> None:
    for theft in record.steals:
        say(f"{record.template} steals {theft.file}, which belongs to {theft.owner}.")
    for each in record.mistakes:
        harm = "spoils" if each.spoils else "is wrong about"
        values = f"{_shown(each.offered)!r}, not {_shown(each.expected or 'none')!r}"
        say(f"{record.template} {harm} the {each.field} of {each.file}: {values}.")
    for file in record.misses:
        say(f"{record.template} does not fit {file}, which is labelled as its own.")
    for file in record.too_slow:
        say(f"{record.template} was stopped on {file}, because a pattern is too slow.")


def print_suggestions(suggestions: Sequence["Suggestion"], *, as_json: bool) -> None:
    for number, each in enumerate(suggestions, 1):
        if as_json:
            print_json({"cluster": number, **asdict(each)})
            continue
        fitting = f"; {each.template} fits most" if each.template else ""
        say(f"{number}. {each.documents:,} documents, {each.untrusted:,} untrusted, {each.likeness:.0%} alike{fitting}")
        for line in each.wording:
            say(f"   wording  {line}")
        for file in each.files[:_SAMPLES]:
            say(f"   sample   {file}")


def _shown(value: object) -> str:
    return "; ".join(value) if isinstance(value, tuple) else str(value)
