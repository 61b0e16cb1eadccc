"""Taking a sheet back: all that was changed in it, as one act, or nothing."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import islice

from sqlalchemy import Connection

from govharvest.errors import BadInput, Conflict, GovharvestError, WrongCall
from govharvest.pipeline.reviewing import recording
from govharvest.pipeline.reviewing.choices import Choice, Decider
from govharvest.pipeline.reviewing.recording import Act
from govharvest.pipeline.reviewing.sheets.cells import Cells, mark_of
from govharvest.pipeline.reviewing.sheets.comparing import Comparison
from govharvest.pipeline.reviewing.sheets.reading import ReturnedSheet, Row
from govharvest.pipeline.reviewing.standing import standings_of
from govharvest.workspace.folder import Workspace

MOST_CHANGED, MOST_FAULTS = 1000, 100
_AT_A_TIME = 250


@dataclass(frozen=True, slots=True)
class Change:
    line: int
    id: str
    title: str | None
    cells: Cells
    choice: Choice


@dataclass(frozen=True, slots=True)
class Fault:
    line: int
    id: str
    sentence: str
    is_conflict: bool = False


@dataclass
class Findings:
    sheet: ReturnedSheet
    rows: int = 0
    changes: dict[str, Change] = field(default_factory=dict)  # by id
    standing: int = 0  # changed rows that are recorded already
    mangled: list[tuple[int, str]] = field(default_factory=list)  # line and column
    faults: list[Fault] = field(default_factory=list)

    def refusal(self) -> GovharvestError | None:
        if not (faults := self.faults):
            return None
        lines = ", ".join(str(each.line) for each in faults[:10]) + (" and more" if faults[10:] else "")
        start = f"Nothing was recorded from {self.sheet.name}, because of line{'s' * (len(faults) > 1)} {lines}"
        if all(each.is_conflict for each in faults):
            return Conflict(f"{start}; delete such rows, import the rest, and decide on them in a new sheet.")
        return BadInput(f"{start}; mend the sheet, and import it again.")


def examine(workspace: Workspace, sheet: ReturnedSheet, by: str) -> Findings:
    """Nothing is written. It stops at `MOST_FAULTS`."""
    found = Findings(sheet)
    rows = _touched(found)
    with workspace.database.reading() as connection:
        while len(found.faults) < MOST_FAULTS and (some := list(islice(rows, _AT_A_TIME))):
            _examine_rows(connection, some, found, by)
            if len(found.changes) > MOST_CHANGED:
                raise BadInput(
                    f"{sheet.name} changes more than {MOST_CHANGED:,} publications, which is the limit for one "
                    "import; import it in parts."
                )
    del found.faults[MOST_FAULTS:]
    return found


def record(workspace: Workspace, found: Findings, by: str) -> Act:
    if refusal := found.refusal():
        raise refusal
    return recording.record(workspace, [(id, each.choice) for id, each in found.changes.items()], Decider(by, "sheet"))


def _touched(found: Findings) -> Iterator[Row]:
    """A row that has all its marks need not be looked up."""
    for row in found.sheet.rows():
        found.rows += 1
        if row.fault or not row.marks or any(mark_of(cell) != row.marks[name] for name, cell in row.cells.items()):
            yield row


def _examine_rows(connection: Connection, rows: list[Row], found: Findings, by: str) -> None:
    known = {each.stored.id: each for each in standings_of(connection, {row.id for row in rows})}
    for row in rows:
        try:
            if row.fault or row.id not in known:
                raise WrongCall(f"The row {row.fault or 'is of no publication of this workspace'}.")
            _enter(Comparison(row, known[row.id], found.sheet.is_unicode), found, by)
        except (WrongCall, Conflict) as error:
            found.faults.append(Fault(row.line, row.id, str(error), isinstance(error, Conflict)))


def _enter(compared: Comparison, found: Findings, by: str) -> None:
    row = compared.row
    found.mangled += [(row.line, name) for name in compared.mangled]
    if not compared.pending:
        found.standing += bool(compared.edits)
        return
    change = Change(row.line, row.id, compared.now.publication.metadata.title, compared.pending, compared.choice(by))
    if (first := found.changes.setdefault(row.id, change)).cells != change.cells:
        raise WrongCall(f"Line {first.line} changes the same publication in another way; delete one of the two.")
