"""The page of the rules. The draft travels in its form, so every answer carries it back."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

from pydantic import BaseModel

from engine.errors import FaultyFile
from govharvest.errors import Conflict, GovharvestError
from govharvest.pipeline.faults import EXPECTED, translated
from govharvest.pipeline.scoping.drafts import Draft, FaultyDraft
from govharvest.pipeline.scoping.editing import PHRASE_FIELDS
from govharvest.reports.rule_changes import difference, rules_in_force
from govharvest.review.answers import Page
from govharvest.workspace.folder import Workspace
from govharvest.workspace.own_rules import own_file, own_names


class Typed(BaseModel):
    text: str = ""
    file: str = ""
    base: str = ""
    later_base: str = ""  # ticked by a person who has seen what was saved meanwhile, and replaces it
    restores: str = ""  # the version that the draft was begun from
    note: str = ""
    q: str = ""
    rule: str = ""
    weight: str = ""
    phrase: str = ""
    field: str = "title"
    phrase_weight: str = ""

    @property
    def draft(self) -> Draft:
        return Draft(self.text, self.file, self.later_base or self.base)

    def with_draft(self, draft: Draft) -> "Typed":
        """The small forms are emptied."""
        return Typed(text=draft.text, file=self.file, base=self.base, note=self.note, q=self.q)


def editor(workspace: Workspace, typed: Typed, **found: Any) -> Page:
    own, names = own_file(workspace, typed.file), own_names(workspace)
    try:
        rules, unusable = rules_in_force(workspace), None
    except FaultyFile as error:
        rules, unusable = [], str(error)
    context = {
        "typed": typed,
        "own": own,
        "other_files": [name for name in names if name != own.name],
        "files_elsewhere": len(set(workspace.rule_files)) - len(names),
        "is_last": own.name == own_file(workspace).name or not own.is_named,
        "changes": difference(own.text, typed.draft.text),
        "rules": rules,
        "unusable": unusable,
        "fields": PHRASE_FIELDS,
    }
    return Page("rules.html", context | dict.fromkeys(("fault", "line", "done", "trial", "worth")) | found)


def or_refused(workspace: Workspace, typed: Typed, work: Callable[[], Page]) -> Page:
    try:
        return work()
    except (GovharvestError, *EXPECTED) as error:
        return refused(workspace, typed, error)


def refused(workspace: Workspace, typed: Typed, error: Exception) -> Page:
    line = error.line if isinstance(error, FaultyDraft) else None
    page = editor(workspace, typed, fault=str(translated(error)), line=line)
    return replace(page, status=409 if isinstance(error, Conflict) else 422)
