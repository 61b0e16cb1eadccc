"""The editable record: its fields as a page shows them, and what a person has changed in them."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Annotated

from fastapi import Depends, Request

from engine.metadata.model import Evidence
from govharvest.pipeline.reviewing.choices import Choice
from govharvest.pipeline.reviewing.standing import Standing
from govharvest.pipeline.reviewing.typed import as_typed, one_line, values_of
from govharvest.workspace.corrections import LABELS, LISTS, fields_of

_ALWAYS_SHOWN = ("title", "subtitle", "authors", "year", "publisher", "report_numbers")
_BESIDES = ("record_as", "note")


@dataclass(frozen=True, slots=True)
class Posted:
    action: str  # "save", a state, or "rejected:" and a reason
    version: str
    changes: Mapping[str, str]  # only what differs from what the page had, so that nothing else is overwritten
    note: str | None  # as the form shows it

    def choice(self) -> Choice:
        state, _, reason = self.action.partition(":")
        fields = values_of({name: text for name, text in self.changes.items() if name in LABELS})
        record_as, note = self.changes.get("record_as"), self.note and one_line(self.note)
        if state == "save":
            return Choice(None, None, record_as, note, fields, self.version)
        return Choice(state, reason, record_as, note, fields, self.version)


async def _posted(request: Request) -> Posted:
    form = {name: value for name, value in (await request.form()).items() if isinstance(value, str)}
    given = (name for name in (*LABELS, *_BESIDES) if name in form)
    changes = {name: form[name] for name in given if one_line(form[name]) != one_line(form.get(f"was.{name}", ""))}
    return Posted(form.get("action") or "save", form.get("version", ""), changes, form.get("note"))


PostedRecord = Annotated[Posted, Depends(_posted)]


@dataclass(frozen=True, slots=True)
class ShownField:
    name: str
    label: str
    saved: str
    read: str  # by the machine
    typed: str | None  # and not saved
    evidence: Evidence | None

    @property
    def is_list(self) -> bool:
        return self.name in LISTS

    @property
    def is_prominent(self) -> bool:
        return bool(self.name in _ALWAYS_SHOWN or self.saved or self.read or self.typed)


def shown_fields(now: Standing, typed: Mapping[str, str]) -> list[ShownField]:
    saved, read = fields_of(now.publication.metadata), fields_of(now.stored.metadata)
    evidence = now.stored.metadata.evidence
    return [
        ShownField(name, label, as_typed(saved[name]), as_typed(read[name]), typed.get(name), evidence.get(name))
        for name, label in LABELS.items()
    ]
