"""What was learned, as an ordinary rule file."""

import tomlkit

from scope_rules.language.files import FORMAT
from scope_rules.learning.course import Learned
from scope_rules.learning.phrases import Proposal


def rule_file(learned: Learned) -> str:
    documents = learned.in_use.right.of
    lines = [
        f"# Written by `govharvest rules learn` from {documents:,} labelled documents in {learned.groups:,} groups.",
        "# It changes the rules that were in use then, so it must be read after them.",
        f"format = {FORMAT}",
        "",
        "[thresholds]",
        *(f"{name} = {getattr(learned.reweighted.thresholds, name):g}" for name in ("sure_in", "sure_out", "spread")),
    ]
    for old, new in zip(learned.before.rules, learned.reweighted.rules, strict=True):
        if old.weight != new.weight:
            lines += ["", _heading(new.id), f"weight = {new.weight:g}  # was {old.weight:g}"]
    for proposal in learned.proposals:
        lines += ["", *_proposed(proposal, enabled=learned.phrases_help)]
    return "\n".join([*lines, ""])


def _proposed(proposal: Proposal, *, enabled: bool) -> list[str]:
    field, words = map(_quoted, proposal.phrase)
    return [
        f"# Of the labelled documents it mends {proposal.mends}, and breaks {proposal.breaks}.",
        _heading(proposal.rule.id),
        f"means = {_quoted(proposal.rule.means)}",
        f"weight = {proposal.rule.weight:g}",
        f"when = {{ field = {field}, phrases = {words} }}",
        *([] if enabled else ["enabled = false  # in cross-validation, phrase rules broke more than they mended"]),
    ]


def _heading(rule_id: str) -> str:
    return f"[rules.{tomlkit.key(rule_id).as_string()}]"


def _quoted(text: str) -> str:
    return tomlkit.string(text).as_string()
