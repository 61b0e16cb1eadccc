"""Small changes to a draft, for a person who writes no TOML. Its comments and layout stay."""

import re
import tomllib
from collections.abc import Mapping
from dataclasses import replace
from itertools import count
from typing import Any

import tomlkit
from tomlkit.exceptions import TOMLKitError

from engine.tables import LARGEST_NUMBER, nearest
from govharvest.errors import BadInput
from govharvest.pipeline.scoping.drafts import Draft, rules_with
from govharvest.workspace.folder import Workspace
from scope_rules.language.words import fold
from scope_rules.loading import load_rules
from scope_rules.rule import Rule

# The fields that a simple rule may look in, in plain words.
PHRASE_FIELDS = {
    "title": "The title",
    "top": "The first 40 words",
    "first_page": "The first page",
    "text": "The text that was read",
    "headings": "A heading",
    "publisher": "The publisher",
    "series": "The series",
    "url": "The address",
    "file_name": "The file's name",
    "link_text": "The text of a link to it",
    "breadcrumbs": "The page's trail",
}
_LONGEST_PHRASE = 200


def set_weight(workspace: Workspace, draft: Draft, rule_id: str, weight: str) -> Draft:
    rule = _known(workspace, draft, rule_id)
    if rule and rule.veto:
        raise BadInput(f"The rule {rule_id!r} is a veto, so no weight counts for it; it can be turned off.")
    # Some shipped rules cease to be a sign of `federal` when they are given a weight alone.
    sign = {"sign_of": rule.sign_of} if rule and rule.sign_of == "federal" else {}
    return merged(draft, {"rules": {rule_id: {"weight": _number(weight), **sign}}})


def switch(workspace: Workspace, draft: Draft, rule_id: str, *, on: bool) -> Draft:
    _known(workspace, draft, rule_id)
    return merged(draft, {"rules": {rule_id: {"enabled": on}}})


def add_phrase_rule(workspace: Workspace, draft: Draft, field: str, phrase: str, weight: str) -> Draft:
    taken, phrase = _rules_of(workspace, draft), " ".join(phrase.split())
    if field not in PHRASE_FIELDS:
        raise BadInput(f"Choose where to look for the phrase: {', '.join(PHRASE_FIELDS)}.")
    if len(phrase) > _LONGEST_PHRASE or not fold(phrase) or re.search("[{}]", phrase) or not phrase.isprintable():
        raise BadInput(f"The phrase needs a word, at most {_LONGEST_PHRASE} characters, and no curly brackets.")
    stem = "-".join(["local", *fold(phrase)[:4]])[:60]
    rule_id = next(name for n in count(1) if (name := f"{stem}-{n}" if n > 1 else stem) not in taken)
    when = {"field": field, "phrases": phrase}
    rule = {"means": f"“{phrase}” is in {PHRASE_FIELDS[field].lower()}", "weight": _number(weight), "when": when}
    return merged(draft, {"rules": {rule_id: rule}})


def merged(draft: Draft, changes: Mapping[str, Any]) -> Draft:
    """The draft is valid TOML. `changes` has the `rules` and `thresholds` of a file that is read after it."""
    try:
        document = tomlkit.parse(draft.text)
        _merge(document, changes)
        text = document.as_string()
        if tomllib.loads(text) == document.unwrap():
            return replace(draft, text=text)
    except (TOMLKitError, ValueError):
        pass
    raise BadInput("The draft is laid out in a way that this form cannot change; make the change in its text.")


def _merge(document: tomlkit.TOMLDocument, changes: Mapping[str, Mapping[str, Any]]) -> None:
    if thresholds := changes.get("thresholds"):
        document.setdefault("thresholds", tomlkit.table()).update(thresholds)
    for rule_id, keys in changes.get("rules", {}).items():
        rules = document.setdefault("rules", tomlkit.table(is_super_table=True))
        written = {key: _on_one_line(value) for key, value in keys.items()}
        if rule_id in rules:
            rules[rule_id].update(written)
        else:
            rules[rule_id] = written


def _on_one_line(value: object) -> object:
    if not isinstance(value, dict):
        return value
    table = tomlkit.inline_table()
    table.update(value)
    return table


def _rules_of(workspace: Workspace, draft: Draft) -> dict[str, Rule | None]:
    """None for one of the draft's own that is switched off."""
    rules = (*load_rules().rules, *rules_with(workspace, draft).rules)
    return dict.fromkeys(tomllib.loads(draft.text).get("rules", ())) | {rule.id: rule for rule in rules}


def _known(workspace: Workspace, draft: Draft, rule_id: str) -> Rule | None:
    if rule_id not in (rules := _rules_of(workspace, draft)):
        hint = f"the nearest is {near!r}" if (near := nearest(rule_id, rules)) else "choose one from the list"
        raise BadInput(f"There is no rule {rule_id[:60]!r}; {hint}." if rule_id else "Choose the rule to change.")
    return rules[rule_id]


def _number(typed: str) -> float:
    plain = typed.strip().replace("\N{MINUS SIGN}", "-")
    if not re.fullmatch(r"[+-]?([0-9]+\.?[0-9]*|\.[0-9]+)", plain) or abs(weight := float(plain)) > LARGEST_NUMBER:
        raise BadInput("The weight must be a number, such as 3 or -1.5.")
    return int(weight) if weight.is_integer() else weight
