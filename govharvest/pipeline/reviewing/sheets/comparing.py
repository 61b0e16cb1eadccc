"""One row beside its publication: what the person has changed, and whether that may be recorded."""

from dataclasses import dataclass, replace
from functools import cached_property

from govharvest.errors import Conflict, WrongCall
from govharvest.pipeline.reviewing.choices import REASONS, Choice
from govharvest.pipeline.reviewing.sheets.cells import Cells, cells_of, mark_of
from govharvest.pipeline.reviewing.sheets.mangling import damage_to, is_mangled
from govharvest.pipeline.reviewing.sheets.reading import Row
from govharvest.pipeline.reviewing.sheets.wording import spelled
from govharvest.pipeline.reviewing.standing import Standing
from govharvest.pipeline.reviewing.typed import values_of
from govharvest.workspace.corrections import LABELS
from govharvest.workspace.reviews import COVERED, UNREVIEWED


@dataclass(frozen=True)
class Comparison:
    row: Row
    now: Standing
    is_unicode: bool  # the sheet was saved so

    @cached_property
    def mangled(self) -> list[str]:
        """The columns that differ only as a spreadsheet makes them differ."""
        cells = self._differing.items()
        return [name for name, cell in cells if is_mangled(self._written[name], cell, is_unicode=self.is_unicode)]

    @cached_property
    def edits(self) -> Cells:
        """Raises WrongCall."""
        typed = {name: self._read(name, cell) for name, cell in self._differing.items() if name not in self.mangled}
        edits = {name: text for name, text in typed.items() if not self._was(name, text)}
        if (words := edits.get("reason")) and words not in REASONS:
            note = self.row.cells.get("note", self._written["note"])
            edits |= {"reason": "", "note": "; ".join(filter(None, (note, words)))}
        return edits

    @cached_property
    def pending(self) -> Cells:
        """The edits that do not stand already."""
        return {name: text for name, text in self.edits.items() if text != self._present[name]}

    def choice(self, by: str) -> Choice:
        """Raises WrongCall or Conflict."""
        self._check_is_current(by)
        pending = self.pending
        state = pending["decision"] or UNREVIEWED if "decision" in pending else None
        # A new decision starts with no reason and no note, so it is given those that were typed, and the row's note.
        given = {"note": self._present["note"], **self.edits} if state else pending
        if state == COVERED:
            raise WrongCall("An issue is covered by making a serial record, which a sheet cannot do.")
        if given.get("reason") and not state:
            state = self.now.state
        if state == "accepted":
            self.now.check_match_was_seen(self.row.version)
        fields = values_of({name: text for name, text in pending.items() if name in LABELS})
        return Choice(state, given.get("reason"), given.get("record_as"), given.get("note"), fields, self.now.version)

    def _check_is_current(self, by: str) -> None:
        """A person may go on with a row that they have imported before, in cells that have not changed since."""
        if whole := self.now.stored.merged_into:
            raise Conflict(f"It has been merged into {whole} since the sheet was written.")
        moved = {name for name, text in self._present.items() if text != self._written[name]}
        is_own = all(each.made_by == by for each in self.now.history[len(self._then.history) :])
        if self._then.change_since(self.row.version) or (moved and not (is_own and moved.isdisjoint(self.pending))):
            self.now.check_version(self.row.version)

    def _read(self, name: str, cell: str) -> str:
        if name in LABELS and (damage := damage_to(self._written[name], cell, is_unicode=self.is_unicode)):
            raise WrongCall(f"Under {name}, {damage}.")
        return spelled(name, cell)

    def _was(self, name: str, text: str) -> bool:
        return mark_of(text) == self.row.marks[name] if self.row.marks else text == self._written[name]

    @cached_property
    def _differing(self) -> Cells:
        return {name: cell for name, cell in self.row.cells.items() if not self._was(name, cell)}

    @cached_property
    def _then(self) -> Standing:
        return replace(self.now, history=[each for each in self.now.history if each.id <= self.row.latest_decision])

    @cached_property
    def _written(self) -> Cells:
        """As they went out, but for what a run has changed since; of that, only the marks are left."""
        return cells_of(self._then)

    @cached_property
    def _present(self) -> Cells:
        return cells_of(self.now)
