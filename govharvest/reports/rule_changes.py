"""The rules in force, a trial of a draft, and the versions of the rules, as JSON values."""

from difflib import unified_diff
from itertools import islice
from typing import TYPE_CHECKING

from govharvest.pipeline.scoping.comparing import Flip
from govharvest.pipeline.scoping.previewing import Flips, Preview
from govharvest.pipeline.scoping.saving import Saved
from govharvest.reports.rule_values import flipped, rule_line
from govharvest.reports.values import Json
from govharvest.workspace.folder import Workspace
from govharvest.workspace.own_rules import OwnFile
from govharvest.workspace.rule_versions import Version, Versions
from scope_rules.loading import load_rules

if TYPE_CHECKING:
    from scope_rules.learning.course import Learned


def rules_in_force(workspace: Workspace, words: str = "") -> list[Json]:
    """The workspace's own first, and with the shipped ones that are switched off. Each has all of `words`."""
    shipped = {rule.id: rule for rule in load_rules().rules}
    in_force = {rule.id: rule for rule in load_rules(workspace.rule_files).rules}
    lines = []
    for name, rule in (shipped | in_force).items():
        origin = "own" if name not in shipped else "shipped" if in_force.get(name) == shipped[name] else "changed"
        searched = f"{name} {rule.means} {rule.kind or ''} {rule.sign_of} {origin}".casefold()
        if all(word in searched for word in words.casefold().split()):
            lines.append(rule_line(rule) | {"origin": origin, "enabled": name in in_force})
    return sorted(lines, key=lambda line: line["origin"] == "shipped")


def own_file_line(own: OwnFile) -> Json:
    return {"file": own.name, "text": own.text, "base": own.base}


def previewed(preview: Preview) -> Json:
    turns = sorted(preview.turns.items(), key=lambda each: (-each[1].count, each[0]))
    return {
        "compared": preview.compared,
        "failed": preview.failed,
        "labelled": preview.labelled,
        "flipped": sum(flips.count for _, flips in turns),
        "turns": [{"old": old, "new": new, **_flips(flips)} for (old, new), flips in turns],
        "fixed": _flips(preview.fixed),
        "regressed": _flips(preview.regressed),
        "warnings": preview.slips,
    }


def _flips(flips: Flips) -> Json:
    return {"count": flips.count, "documents": list(map(_flip, flips.first))}


def _flip(flip: Flip) -> Json:
    return flipped(flip) | {"title": flip.title, "file_id": flip.file_id, "overruled": flip.overruled}


def learned_in_words(learned: "Learned") -> str:
    told = f"What {learned.in_use.right.of:,} labelled documents teach is in the draft."
    if not learned.is_better:
        return f"{told} In cross-validation the rules did as well or better without it, so it is not worth saving."
    return f"{told} In cross-validation it gets {learned.gain:,} more of them right. Read it and try it first."


def history(workspace: Workspace, offset: int = 0, limit: int | None = None) -> tuple[list[Json], int]:
    """The latest first, and how many there are in all."""
    versions = Versions(workspace.rule_versions)
    numbers = versions.numbers()
    return [version_line(workspace, each) for each in versions.readable(numbers[offset:][:limit])], len(numbers)


def saved_line(workspace: Workspace, saved: Saved) -> Json:
    return version_line(workspace, saved.version) | {"recorded": saved.is_new}


def saved_in_words(saved: Saved) -> str:
    if saved.is_new:
        return f"{saved.version.file} is saved as version {saved.version.number}."
    return f"Nothing differs from version {saved.version.number}, which is in use, so no new version was made."


def version_line(workspace: Workspace, version: Version) -> Json:
    before = Versions(workspace.rule_versions).readable([version.previous] if version.previous else [])
    return {
        "version": version.number,
        "file": version.file,
        "origin": version.origin,
        "restores": version.restores,
        "by": version.made_by,
        "at": version.made_at,
        "note": version.note,
        "text": version.text,
        "difference": difference(next((each.text for each in before), ""), version.text),
    }


def what_happened(line: Json) -> str:
    """Of a `version_line`."""
    if line["by"]:
        return f"{line['by']} went back to version {line['restores']}" if line["restores"] else f"Saved by {line['by']}"
    return "Written by hand, and kept before it was replaced" if line["text"] else "No rules in this file"


def difference(old: str, new: str) -> list[str]:
    """The lines of a unified diff, without its two headings."""
    return list(islice(unified_diff(old.splitlines(), new.splitlines(), n=3, lineterm=""), 2, None))
